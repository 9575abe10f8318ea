// The primitives of activation.go, on the macros of vector_amd64.h.

// func(dst, x []float32, a, b, c float32)
TEXT LOGISTIC_FUNC(SB), NOSPLIT, $0-60
	BEGIN
	MOVQ         x_base+24(FP), SI
	VBROADCASTSS a+48(FP), V4
	VBROADCASTSS b+52(FP), V5
	VBROADCASTSS c+56(FP), V15
	EXP_CONSTANTS
	VXORPS       V0, V0, V0
	VSUBPS       V6, V0, V0 // the greatest exponent

loop:
	VMULPS  (SI)(AX*4), V4, V1
	VMINPS  V0, V1, V1
	EXP
	VADDPS  V14, V3, V3
	VDIVPS  V3, V5, V3
	VADDPS  V15, V3, V3
	VMOVUPS V3, (DI)(AX*4)
	STEP(LANES, loop)
	VZEROUPPER
	RET

// func(dst, x, y []float32, a, b, c float32)
TEXT QUADRATIC_FUNC(SB), NOSPLIT, $0-84
	BEGIN
	MOVQ         x_base+24(FP), SI
	MOVQ         y_base+48(FP), DX
	VBROADCASTSS a+72(FP), V2
	VBROADCASTSS b+76(FP), V3
	VBROADCASTSS c+80(FP), V4

loop:
	VMOVUPS     (SI)(AX*4), V1
	VMOVAPS     V2, V0
	VFMADD213PS V3, V1, V0
	VFMADD213PS V4, V1, V0
	VMULPS      (DX)(AX*4), V0, V0
	VMOVUPS     V0, (DI)(AX*4)
	STEP(LANES, loop)
	VZEROUPPER
	RET
