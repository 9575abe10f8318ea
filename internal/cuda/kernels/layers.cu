KERNEL add_bias(int n, Matrix y, Matrix x, Matrix bias) {
	EACH_THREAD(k, n) y[k] = x[k] + bias[k % y.cols];
}

KERNEL add_rows(int n, Matrix sums, Matrix x) {
	EACH_THREAD(k, n) {
		const int first = k / x.cols * CHUNK, c = k % x.cols;
		float sum = 0;
		for (int i = first; i < min(first + CHUNK, x.rows); i++) sum += x.row(i)[c];
		atomicAdd(&sums[c], sum);
	}
}

// List i is values[starts[i]] up to values[starts[i+1]].

KERNEL gather(int n, Matrix y, Matrix table, const int *starts, const int *values) {
	EACH_THREAD(k, n) {
		const int i = k / y.cols, c = k % y.cols;
		float sum = 0;
		for (int j = starts[i]; j < starts[i + 1]; j++) sum += table.row(values[j])[c];
		y[k] = sum;
	}
}

KERNEL scatter(int n, Matrix dTable, Matrix dY, const int *starts, const int *values) {
	EACH_THREAD(k, n) {
		const int i = k / dY.cols, c = k % dY.cols;
		for (int j = starts[i]; j < starts[i + 1]; j++) atomicAdd(&dTable.row(values[j])[c], dY[k]);
	}
}

KERNEL mask(int n, Matrix y, Matrix x, Matrix sequence, const int *starts) {
	EACH_THREAD(k, n) y[k] = x[k] * sequence[starts[k / y.cols] + k % y.cols];
}

// Group i has the rows from groups[i] up to groups[i+1].
KERNEL choice_loss(int n, Matrix loss, Matrix slopes, Matrix scores, const int *groups, const int *starts, const int *values) {
	EACH_WARP(i, n) {
		const int choices = (groups[i + 1] - groups[i]) * scores.cols, rights = starts[i + 1] - starts[i];
		const int *right = values + starts[i];
		const float *score = scores.row(groups[i]);
		float *slope = slopes.row(groups[i]);
		if (rights == 0) {
			EACH_LANE(j, choices) slope[j] = 0;
			return;
		}
		const Softmax all(choices, [=](int j) { return score[j]; }), chosen(rights, [=](int j) { return score[right[j]]; });
		EACH_LANE(j, choices) slope[j] = all.of(score[j]);
		__syncwarp();
		EACH_LANE(j, rights) slope[right[j]] -= chosen.of(score[right[j]]);
		if (first_lane()) atomicAdd(&loss[0], all.log_sum() - chosen.log_sum());
	}
}
