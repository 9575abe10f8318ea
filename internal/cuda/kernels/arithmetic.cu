KERNEL copy(int n, Matrix dst, Matrix src) {
	EACH_THREAD(k, n) dst.row(k / dst.cols)[k % dst.cols] = src.row(k / dst.cols)[k % dst.cols];
}

KERNEL combine(int n, Matrix dst, float a, Matrix x, float b, Matrix y) {
	EACH_THREAD(k, n) dst[k] = a * x[k] + b * y[k];
}

KERNEL scale_by(int n, Matrix dst, Matrix factor, Matrix x) {
	EACH_THREAD(k, n) dst[k] = factor[0] * x[k];
}

KERNEL clip(int n, Matrix m, float limit) {
	EACH_THREAD(k, n) m[k] = m[k] > limit ? limit : m[k] < -limit ? -limit : m[k]; // NaN stays
}

KERNEL add_squares(int n, Matrix sum, Matrix m) {
	EACH_WARP(i, n) {
		const float squares = warp_dot(m.row(i), m.row(i), m.cols);
		if (first_lane()) atomicAdd(&sum[0], squares);
	}
}

KERNEL divide_by_root(int n, Matrix m, Matrix sum) {
	EACH_THREAD(k, n) m[k] /= sqrtf(sum[0]) + 1e-12f;
}

KERNEL adam(int n, Matrix weights, Matrix gradient, Matrix momentum, Matrix variance,
            float beta1, float beta2, float size, float unbias, float shrink) {
	EACH_THREAD(k, n) {
		const float g = gradient[k], m = beta1 * momentum[k] + (1 - beta1) * g, v = beta2 * variance[k] + (1 - beta2) * g * g;
		momentum[k] = m;
		variance[k] = v;
		weights[k] -= shrink * weights[k] + size * m / (sqrtf(unbias * v) + 1e-8f);
	}
}
