__device__ inline float sigmoid(float x) { return 1 / (1 + expf(-x)); }

KERNEL gru_cell(int n, Matrix states, Matrix gates, Matrix recurrent, Matrix kept, Matrix before) {
	EACH_THREAD(k, n) {
		const int h = states.cols;
		float *g = gates.row(k / h) + k % h;
		const float *r = recurrent.row(k / h) + k % h, old = before[k];
		const float reset = sigmoid(g[0] + r[0]), update = sigmoid(g[h] + r[h]), candidate = tanhf(g[2 * h] + reset * r[2 * h]);
		g[0] = reset, g[h] = update, g[2 * h] = candidate;
		kept[k] = old;
		states[k] = (1 - update) * candidate + update * old;
	}
}

KERNEL gru_cell_grad(int n, Matrix gates, Matrix recurrent, Matrix dBefore, Matrix before, Matrix dStates) {
	EACH_THREAD(k, n) {
		const int h = dStates.cols;
		float *g = gates.row(k / h) + k % h, *r = recurrent.row(k / h) + k % h;
		const float reset = g[0], update = g[h], candidate = g[2 * h], dState = dStates[k];
		const float dCandidate = dState * (1 - update) * (1 - candidate * candidate);
		const float dReset = dCandidate * r[2 * h] * reset * (1 - reset);
		const float dUpdate = dState * (before[k] - candidate) * update * (1 - update);
		dBefore[k] += dState * update;
		g[0] = dReset, g[h] = dUpdate, g[2 * h] = dCandidate;
		r[0] = dReset, r[h] = dUpdate, r[2 * h] = dCandidate * reset;
	}
}

KERNEL attend_scores(int n, Matrix scores, Matrix queries, Matrix vector, Matrix keys, const Span *spans) {
	EACH_WARP(k, n) {
		const int i = k / scores.cols, key = spans[i].start + k % scores.cols;
		float score = ABSENT;
		if (key < spans[i].end) {
			float sum = 0;
			EACH_LANE(a, keys.cols) sum += vector[a] * tanhf(keys.row(key)[a] + queries.row(i)[a]);
			score = warp_sum(sum);
		}
		if (first_lane()) scores[k] = score;
	}
}

KERNEL attend_weights(int n, Matrix weights, Matrix scores) {
	EACH_WARP(i, n) {
		const float *score = scores.row(i);
		const Softmax softmax(scores.cols, [=](int j) { return score[j]; });
		EACH_LANE(j, scores.cols) weights.row(i)[j] = softmax.of(score[j]);
	}
}

KERNEL attend_context(int n, Matrix context, Matrix weights, Matrix values, const Span *spans) {
	EACH_THREAD(k, n) {
		const int i = k / context.cols, c = k % context.cols;
		const Span span = spans[i];
		float sum = 0;
#pragma unroll 16 // so that many loads are under way at once
		for (int j = span.start; j < span.end; j++) sum += weights.row(i)[j - span.start] * values.row(j)[c];
		context[k] = sum;
	}
}

// totals is the whole gradient of the scores: dScores, and what comes through the context.
KERNEL attend_scores_grad(int n, Matrix totals, Matrix dValues, Matrix dScores, Matrix dContext,
                          Matrix context, Matrix weights, Matrix values, const Span *spans) {
	EACH_WARP(k, n) {
		const int i = k / weights.cols, key = spans[i].start + k % weights.cols;
		if (key >= spans[i].end) return;
		const float weight = weights[k];
		float sum = 0;
		EACH_LANE(c, values.cols) {
			const float slope = dContext.row(i)[c];
			sum += slope * (values.row(key)[c] - context.row(i)[c]);
			dValues.row(key)[c] += weight * slope;
		}
		sum = warp_sum(sum);
		if (first_lane()) totals[k] = dScores[k] + weight * sum;
	}
}

KERNEL attend_keys_grad(int n, Matrix dQueries, Matrix dVector, Matrix dKeys, Matrix totals,
                        Matrix queries, Matrix vector, Matrix keys, const Span *spans) {
	EACH_THREAD(k, n) {
		const int a = k % keys.cols, i = k / keys.cols % queries.rows;
		const Span span = spans[i];
		const int first = span.start + k / keys.cols / queries.rows * CHUNK;
		if (first >= span.end) return;
		const float query = queries.row(i)[a], weight = vector[a];
		float dQuery = 0, dWeight = 0;
		for (int key = first; key < min(first + CHUNK, span.end); key++) {
			const float hidden = tanhf(keys.row(key)[a] + query), dScore = totals.row(i)[key - span.start];
			const float slope = dScore * weight * (1 - hidden * hidden);
			dKeys.row(key)[a] += slope;
			dQuery += slope;
			dWeight += dScore * hidden;
		}
		atomicAdd(&dQueries.row(i)[a], dQuery);
		atomicAdd(&dVector[a], dWeight);
	}
}
