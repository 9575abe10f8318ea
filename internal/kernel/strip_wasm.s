//go:build go1.27

// The strips of the matrix product: see the type strip. They walk down c in tiles of four rows,
// which V0-V7 hold: a taller tile would not fit the 16 registers that browsers have on x86.
// Where fewer rows are left, the last one is computed and stored repeatedly.
//
// R0-R3: four rows of d, then of a, then of c    R4: rows done    R5: rows in all
// R6: columns of a left    R7: offset within a's rows    R8: bytes between a's columns
// R9: row of b             R10: bytes between b's rows
// R11-R13: c, a, d         R15: bytes between the rows in R0-R3

#include "textflag.h"
#include "macros_wasm.h"

// NEXT points row at the one after previous, R15 bytes on, if more than n rows are left.
#define NEXT(row, previous, n) \
	Get previous; Get R15; I64Add; Get previous;   \
	Get R5; Get R4; I64Sub; I64Const $n; I64GtS;   \
	Select; Set row

// ROWS points R0-R3 at the tile's rows of one matrix, whose stride is on the stack.
#define ROWS(base) \
	TO_BYTES; Set R15;                                \
	Get base; Get R4; Get R15; I64Mul; I64Add; Set R0; \
	NEXT(R1, R0, 1); NEXT(R2, R1, 2); NEXT(R3, R2, 3)

#define EACH_ROW(do) do(R0, V0, V1); do(R1, V2, V3); do(R2, V4, V5); do(R3, V6, V7)

#define LOAD1(row, left, right) AT(row); V128Load $0; Set left
#define LOAD2(row, left, right) LOAD1(row, left, right); AT(row); V128Load $16; Set right

// The assembler drops the offset of a V128Store, so it is added to the address.
#define STORE1(row, left, right) AT(row); Get left; V128Store $0
#define STORE2(row, left, right) STORE1(row, left, right); AT(row); I32Const $16; I32Add; Get right; V128Store $0

#define ADD_PRODUCT(sum, x) Get sum; Get V10; Get x; F32x4Mul; F32x4Add; Set sum
#define MULTIPLY1(row, left, right) AT_OFFSET(row, R7); F32Load $0; F32x4Splat; Set V10; ADD_PRODUCT(left, V8)
#define MULTIPLY2(row, left, right) MULTIPLY1(row, left, right); ADD_PRODUCT(right, V9)

#define STRIP(load, multiply, store) \
	MOVD c_base+0(FP), R11;                       \
	MOVD a_base+24(FP), R12;                      \
	MOVD d_base+72(FP), R13;                      \
	MOVD $0, R4;                                  \
	MOVD m+96(FP), R5;                            \
	I64Load aCol+128(FP); TO_BYTES; Set R8;       \
	I64Load bRow+136(FP); TO_BYTES; Set R10;      \
	Loop;                                         \
		I64Load dRow+144(FP); ROWS(R13);          \
		EACH_ROW(load);                           \
		I64Load aRow+120(FP); ROWS(R12);          \
		MOVD b_base+48(FP), R9;                   \
		MOVD k+104(FP), R6;                       \
		MOVD $0, R7;                              \
		Loop;                                     \
			load(R9, V8, V9);                     \
			EACH_ROW(multiply);                   \
			Get R7; Get R8; I64Add; Set R7;       \
			Get R9; Get R10; I64Add; Set R9;      \
			Get R6; I64Const $1; I64Sub; Tee R6;  \
			I32WrapI64; BrIf $0;                  \
		End;                                      \
		I64Load cRow+112(FP); ROWS(R11);          \
		EACH_ROW(store);                          \
		REPEAT(R4, 4, R5);                        \
	End;                                          \
	RET

TEXT ·wideSIMD(SB), NOSPLIT, $0-152
	STRIP(LOAD2, MULTIPLY2, STORE2)

TEXT ·narrowSIMD(SB), NOSPLIT, $0-152
	STRIP(LOAD1, MULTIPLY1, STORE1)
