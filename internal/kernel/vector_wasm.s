//go:build go1.27

// The element-wise primitives: reference.go has each in Go.
//
// R0-R2: the slices    R3: the first slice's length in bytes    R4: offset in bytes

#include "textflag.h"
#include "macros_wasm.h"

// BEGIN starts a walk over as many floats as the number on the stack.
#define BEGIN TO_BYTES; Set R3; MOVD $0, R4
#define STEP REPEAT(R4, 16, R3)

#define HERE(slice) AT_OFFSET(slice, R4)
#define LOAD(slice) HERE(slice); V128Load $0
#define ZERO(vector) I32Const $0; I32x4Splat; Set vector

// The assembler takes the lane from the second operand, and silently reads lane 0 if there is only one.
#define LANE(i) Get V0; F32x4ExtractLane $i, $i

// FOLD leaves the lanes of V0, reduced by op, on the stack.
#define FOLD(op) LANE(0); LANE(1); op; LANE(2); LANE(3); op; op

TEXT ·dotSIMD(SB), NOSPLIT, $0-52
	MOVD x_base+0(FP), R0
	MOVD y_base+24(FP), R1
	I64Load x_len+8(FP); BEGIN
	ZERO(V0)
	Loop
		Get V0; LOAD(R0); LOAD(R1); F32x4Mul; F32x4Add; Set V0
		STEP
	End
	Get SP; FOLD(F32Add)
	F32Store ret+48(FP)
	RET

TEXT ·largestSIMD(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R0
	I64Load x_len+8(FP); BEGIN
	LOAD(R0); Set V0
	Loop
		Get V0; LOAD(R0); F32x4Pmax; Set V0
		STEP
	End
	Get SP; FOLD(F32Max)
	F32Store ret+24(FP)
	RET

#define CONSTANT(offset, vector) AT(R2); F32Load $offset; F32x4Splat; Set vector

// TERM is one step of Horner's rule in V1.
#define TERM(coefficient) Get V1; F32x4Mul; Get coefficient; F32x4Add

TEXT ·expSIMD(SB), NOSPLIT, $0-60
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	I64Load dst_len+8(FP); BEGIN
	F32Load shift+48(FP); F32x4Splat; Set V5
	MOVD $·expConstants(SB), R2
	CONSTANT(0, V6); CONSTANT(4, V7); CONSTANT(8, V8); CONSTANT(12, V9); CONSTANT(16, V10)
	CONSTANT(20, V11); CONSTANT(24, V12); CONSTANT(28, V13); CONSTANT(32, V14)

	// Adding 1.5·2^23 rounds a float to an integer, and leaves that integer in its low bits.
	I32Const $0x4B400000; I32x4Splat; Set V15
	ZERO(V0)
	Loop
		LOAD(R1); Get V5; F32x4Sub; Get V6; F32x4Pmax; Tee V1
		Get V7; F32x4Mul; Get V15; F32x4Add; Set V2                             // n
		Get V1; Get V2; Get V15; F32x4Sub; Get V8; F32x4Mul; F32x4Sub; Set V1   // r
		HERE(R0)
		Get V9; TERM(V10); TERM(V11); TERM(V12); TERM(V13); TERM(V14); TERM(V14) // e^r
		Get V2; I32Const $23; I32x4Shl; I32x4Add; Tee V3                        // n joins the exponent
		V128Store $0
		Get V0; Get V3; F32x4Add; Set V0
		STEP
	End
	Get SP; FOLD(F32Add)
	F32Store ret+56(FP)
	RET

TEXT ·combineSIMD(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	I64Load dst_len+8(FP); BEGIN
	F32Load a+72(FP); F32x4Splat; Set V1
	F32Load b+76(FP); F32x4Splat; Set V2
	Loop
		HERE(R0)
		LOAD(R1); Get V1; F32x4Mul; LOAD(R2); Get V2; F32x4Mul; F32x4Add
		V128Store $0
		STEP
	End
	RET

TEXT ·gateSIMD(SB), NOSPLIT, $0-76
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	I64Load dst_len+8(FP); BEGIN
	F32Load a+72(FP); F32x4Splat; Set V1
	ZERO(V2)
	Loop
		HERE(R0)
		LOAD(R1); Get V2; F32x4Pmax; Get V1; F32x4Mul; LOAD(R2); F32x4Mul
		V128Store $0
		STEP
	End
	RET

TEXT ·mulAddSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD y_base+48(FP), R2
	I64Load dst_len+8(FP); BEGIN
	Loop
		HERE(R0)
		LOAD(R0); LOAD(R1); LOAD(R2); F32x4Mul; F32x4Add
		V128Store $0
		STEP
	End
	RET

// R5: bytes in rows    R6: offset in rows    R7: bytes between the table's rows    R8: one of those
TEXT ·gatherSIMD(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD table_base+24(FP), R1
	MOVD rows_base+48(FP), R2
	I64Load dst_len+8(FP); BEGIN
	I64Load rows_len+56(FP); TO_BYTES; Set R5
	I64Load stride+72(FP); TO_BYTES; Set R7
	Loop
		ZERO(V0); ZERO(V1)
		MOVD $0, R6
		Loop
			AT_OFFSET(R2, R6); I64Load32U $0; Get R7; I64Mul; Get R1; I64Add; Set R8
			Get V0; HERE(R8); V128Load $0; F32x4Add; Set V0
			Get V1; HERE(R8); V128Load $16; F32x4Add; Set V1
			REPEAT(R6, 4, R5)
		End
		HERE(R0); Get V0; V128Store $0
		HERE(R0); I32Const $16; I32Add; Get V1; V128Store $0
		REPEAT(R4, 32, R3)
	End
	RET
