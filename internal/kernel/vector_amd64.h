// The element-wise primitives: reference.go has each in Go.
//
// DI, SI, DX: the slices    CX: the first slice's length    AX: index

// BEGIN starts a walk over the first slice.
#define BEGIN \
	MOVQ first_base+0(FP), DI; \
	MOVQ first_len+8(FP), CX;  \
	XORL AX, AX

// STEP moves on by n floats, and jumps to label unless the slice has ended.
#define STEP(n, label) \
	ADDQ $(n), AX; \
	CMPQ AX, CX;   \
	JLT  label

// FOLD reduces the lanes of V0 to the first of X0.
#define FOLD(op) \
	HALVE(op);               \
	VEXTRACTF128 $1, Y0, X1; \
	op           X1, X0, X0; \
	VMOVHLPS     X0, X0, X1; \
	op           X1, X0, X0; \
	VMOVSHDUP    X0, X1;     \
	op           X1, X0, X0

// EXP_CONSTANTS fills V6-V14 for EXP.
#define EXP_CONSTANTS \
	LEAQ         ·expConstants(SB), DX; \
	VBROADCASTSS 0(DX), V6;             \
	VBROADCASTSS 4(DX), V7;             \
	VBROADCASTSS 8(DX), V8;             \
	VBROADCASTSS 12(DX), V9;            \
	VBROADCASTSS 16(DX), V10;           \
	VBROADCASTSS 20(DX), V11;           \
	VBROADCASTSS 24(DX), V12;           \
	VBROADCASTSS 28(DX), V13;           \
	VBROADCASTSS 32(DX), V14

// EXP sets V3 to e^V1, as exp.go describes. V2 holds n, V1 becomes r, and at the end n joins the exponent.
#define EXP \
	VMAXPS       V6, V1, V1;  \
	VMULPS       V7, V1, V2;  \
	VCVTPS2DQ    V2, V2;      \
	VCVTDQ2PS    V2, V3;      \
	VFNMADD231PS V8, V3, V1;  \
	VMOVAPS      V9, V3;      \
	VFMADD213PS  V10, V1, V3; \
	VFMADD213PS  V11, V1, V3; \
	VFMADD213PS  V12, V1, V3; \
	VFMADD213PS  V13, V1, V3; \
	VFMADD213PS  V14, V1, V3; \
	VFMADD213PS  V14, V1, V3; \
	VPSLLD       $23, V2, V2; \
	VPADDD       V2, V3, V3

// func(x, y []float32) float32
TEXT DOT_FUNC(SB), NOSPLIT, $0-52
	BEGIN
	MOVQ   y_base+24(FP), SI
	VXORPS V0, V0, V0

loop:
	VMOVUPS     (DI)(AX*4), V1
	VFMADD231PS (SI)(AX*4), V1, V0
	STEP(LANES, loop)
	FOLD(VADDPS)
	VMOVSS      X0, ret+48(FP)
	VZEROUPPER
	RET

// func(x []float32) float32
TEXT LARGEST_FUNC(SB), NOSPLIT, $0-28
	BEGIN
	VMOVUPS (DI), V0

loop:
	VMAXPS (DI)(AX*4), V0, V0
	STEP(LANES, loop)
	FOLD(VMAXPS)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

// func(dst, x []float32, shift float32) float32
TEXT EXP_FUNC(SB), NOSPLIT, $0-60
	BEGIN
	MOVQ         x_base+24(FP), SI
	VBROADCASTSS shift+48(FP), V5
	EXP_CONSTANTS
	VXORPS       V0, V0, V0

loop:
	VMOVUPS      (SI)(AX*4), V1
	VSUBPS       V5, V1, V1
	EXP
	VMOVUPS      V3, (DI)(AX*4)
	VADDPS       V3, V0, V0
	STEP(LANES, loop)
	FOLD(VADDPS)
	VMOVSS       X0, ret+56(FP)
	VZEROUPPER
	RET

// func(dst, x, y []float32, a, b float32)
TEXT COMBINE_FUNC(SB), NOSPLIT, $0-80
	BEGIN
	MOVQ         x_base+24(FP), SI
	MOVQ         y_base+48(FP), DX
	VBROADCASTSS a+72(FP), V1
	VBROADCASTSS b+76(FP), V2

loop:
	VMULPS      (SI)(AX*4), V1, V0
	VFMADD231PS (DX)(AX*4), V2, V0
	VMOVUPS     V0, (DI)(AX*4)
	STEP(LANES, loop)
	VZEROUPPER
	RET

// func(dst, x, y []float32, a float32)
TEXT GATE_FUNC(SB), NOSPLIT, $0-76
	BEGIN
	MOVQ         x_base+24(FP), SI
	MOVQ         y_base+48(FP), DX
	VBROADCASTSS a+72(FP), V1
	VXORPS       V2, V2, V2

loop:
	VMAXPS  (SI)(AX*4), V2, V0
	VMULPS  V1, V0, V0
	VMULPS  (DX)(AX*4), V0, V0
	VMOVUPS V0, (DI)(AX*4)
	STEP(LANES, loop)
	VZEROUPPER
	RET

// func(dst, x, y []float32)
TEXT MULADD_FUNC(SB), NOSPLIT, $0-72
	BEGIN
	MOVQ x_base+24(FP), SI
	MOVQ y_base+48(FP), DX

loop:
	VMOVUPS     (DI)(AX*4), V0
	VMOVUPS     (SI)(AX*4), V1
	VFMADD231PS (DX)(AX*4), V1, V0
	VMOVUPS     V0, (DI)(AX*4)
	STEP(LANES, loop)
	VZEROUPPER
	RET

// BEGIN_ROWS starts a walk over a table. R8: how many rows, R9: the stride, BX: which row.
#define BEGIN_ROWS \
	BEGIN;                       \
	MOVQ table_base+24(FP), SI;  \
	MOVQ rows_base+48(FP), DX;   \
	MOVQ rows_len+56(FP), R8;    \
	MOVQ stride+72(FP), R9

// ROW sets R10 to the index in the table of column AX of rows[BX].
#define ROW \
	MOVL  (DX)(BX*4), R10; \
	IMULQ R9, R10;         \
	ADDQ  AX, R10

// func(dst, table []float32, rows []int32, stride int)
TEXT GATHER_FUNC(SB), NOSPLIT, $0-80
	BEGIN_ROWS

columns:
	VXORPS V0, V0, V0
	VXORPS V1, V1, V1
	XORL   BX, BX

row:
	ROW
	VADDPS  (SI)(R10*4), V0, V0
	VADDPS  BYTES(SI)(R10*4), V1, V1
	INCQ    BX
	CMPQ    BX, R8
	JLT     row
	VMOVUPS V0, (DI)(AX*4)
	VMOVUPS V1, BYTES(DI)(AX*4)
	STEP(2*LANES, columns)
	VZEROUPPER
	RET

// func(src, table []float32, rows []int32, stride int)
TEXT SCATTER_FUNC(SB), NOSPLIT, $0-80
	BEGIN_ROWS

columns:
	VMOVUPS (DI)(AX*4), V0
	VMOVUPS BYTES(DI)(AX*4), V1
	XORL    BX, BX

row:
	ROW
	VADDPS  (SI)(R10*4), V0, V2
	VADDPS  BYTES(SI)(R10*4), V1, V3
	VMOVUPS V2, (SI)(R10*4)
	VMOVUPS V3, BYTES(SI)(R10*4)
	INCQ    BX
	CMPQ    BX, R8
	JLT     row
	STEP(2*LANES, columns)
	VZEROUPPER
	RET
