__device__ inline float inverse_rms(const float *x, int n) { return 1 / sqrtf(warp_dot(x, x, n) / n + 1e-5f); }

KERNEL rms_norm(int n, Matrix y, Matrix x) {
	EACH_WARP(i, n) {
		const float r = inverse_rms(x.row(i), x.cols);
		EACH_LANE(c, x.cols) y.row(i)[c] = r * x.row(i)[c];
	}
}

KERNEL rms_norm_grad(int n, Matrix dX, Matrix x, Matrix dY) {
	EACH_WARP(i, n) {
		const float r = inverse_rms(x.row(i), x.cols), along = r * r * r * warp_dot(x.row(i), dY.row(i), x.cols) / x.cols;
		EACH_LANE(c, x.cols) dX.row(i)[c] = r * dY.row(i)[c] - along * x.row(i)[c];
	}
}

KERNEL gate(int n, Matrix dst, float a, Matrix x, Matrix y) {
	EACH_THREAD(k, n) dst[k] = a * fmaxf(x[k], 0.f) * y[k];
}

// windows has, for each token, the span of its window.

// near is column c of the token that is offset places from token t, or 0 if that is outside t's window.
__device__ inline float near(Matrix x, const Span *windows, int t, int offset, int c) {
	return t + offset >= windows[t].start && t + offset < windows[t].end ? x.row(t + offset)[c] : 0;
}

// With a direction of -1, convolve is its own gradient.
KERNEL convolve(int n, Matrix y, Matrix x, Matrix taps, const Span *windows, int direction) {
	EACH_THREAD(k, n) {
		const int t = k / y.cols, c = k % y.cols;
		float sum = 0;
		for (int tap = 0; tap < taps.rows; tap++) sum += taps.row(tap)[c] * near(x, windows, t, direction * (tap - taps.rows / 2), c);
		y[k] = sum;
	}
}

KERNEL add_taps_grad(int n, Matrix dTaps, Matrix x, Matrix dY, const Span *windows) {
	EACH_THREAD(k, n) {
		const int c = k % x.cols, tap = k / x.cols % dTaps.rows, first = k / x.cols / dTaps.rows * CHUNK;
		float sum = 0;
		for (int t = first; t < min(first + CHUNK, x.rows); t++) sum += dY.row(t)[c] * near(x, windows, t, tap - dTaps.rows / 2, c);
		atomicAdd(&dTaps.row(tap)[c], sum);
	}
}

KERNEL shift(int n, Matrix y, Matrix x, const Span *windows) {
	EACH_THREAD(k, n) {
		const int t = k / x.cols, c = k % x.cols;
		y.row(t)[c] = near(x, windows, t, -1, c);
		y.row(t)[x.cols + c] = near(x, windows, t, 1, c);
	}
}

KERNEL shift_grad(int n, Matrix dX, Matrix dY, const Span *windows) {
	EACH_THREAD(k, n) {
		const int t = k / dX.cols, c = k % dX.cols;
		dX[k] = near(dY, windows, t, 1, c) + near(dY, windows, t, -1, dX.cols + c);
	}
}

// Row t·heads + head of weights has that head's weight, at token t, of each token in the window.

// head_products fills such a row with scale·a[t]·b[j] over the head's columns, and returns its length.
// A lane may read back only the values that EACH_LANE gives it.
__device__ inline int head_products(Matrix products, int row, float scale, Matrix a, Matrix b, const Span *windows) {
	const int heads = products.rows / a.rows, size = a.cols / heads, t = row / heads, first = row % heads * size;
	const Span window = windows[t];
	EACH_LANE(j, window.end - window.start) {
		float sum = 0;
		for (int c = first; c < first + size; c++) sum += a.row(t)[c] * b.row(window.start + j)[c];
		products.row(row)[j] = scale * sum;
	}
	return window.end - window.start;
}

KERNEL head_weights(int n, Matrix weights, float scale, Matrix queries, Matrix keys, const Span *windows) {
	EACH_WARP(i, n) {
		const int tokens = head_products(weights, i, scale, queries, keys, windows);
		float *row = weights.row(i);
		const Softmax softmax(tokens, [=](int j) { return row[j]; });
		EACH_LANE(j, tokens) row[j] = softmax.of(row[j]);
	}
}

KERNEL head_scores_grad(int n, Matrix dScores, float scale, Matrix weights, Matrix dY, Matrix values, const Span *windows) {
	EACH_WARP(i, n) {
		const int tokens = head_products(dScores, i, scale, dY, values, windows);
		const float mean = warp_dot(weights.row(i), dScores.row(i), tokens);
		EACH_LANE(j, tokens) dScores.row(i)[j] = weights.row(i)[j] * (dScores.row(i)[j] - mean);
	}
}

// head_mix multiplies each window of x by its square of weights, or by the transpose of that.
KERNEL head_mix(int n, Matrix y, Matrix weights, Matrix x, const Span *windows, int transposed) {
	EACH_THREAD(k, n) {
		const int t = k / y.cols, c = k % y.cols, heads = weights.rows / y.rows, head = c / (y.cols / heads);
		const Span window = windows[t];
		float sum = 0;
		for (int j = window.start; j < window.end; j++) {
			const int query = transposed ? j : t, key = transposed ? t : j;
			sum += weights.row(query * heads + head)[key - window.start] * x.row(j)[c];
		}
		y.row(t)[c] = sum;
	}
}
