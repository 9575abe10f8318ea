// The strips of the matrix product: see the type strip. They walk down c in tiles of six rows,
// which V0-V11 hold. Where fewer rows are left, the last one is computed and stored repeatedly,
// so that there is no code for a partial tile.
//
// DI: rows left        R8-R13: six rows of d, then of a, then of c
// CX: columns of a left    AX: offset within a's rows    DX: bytes between a's columns
// BX: row of b             SI: bytes between b's rows

// NEXT points row at the one after previous, AX bytes on, if more than n rows are left.
#define NEXT(row, previous, n) \
	LEAQ    (previous)(AX*1), row; \
	CMPQ    DI, $n;                \
	CMOVQLE previous, row

// ROWS points R8-R13 at the tile's rows of one matrix.
#define ROWS(base, stride) \
	MOVQ  stride, AX;   \
	SHLQ  $2, AX;       \
	MOVQ  m+96(FP), R8; \
	SUBQ  DI, R8;       \
	IMULQ AX, R8;       \
	ADDQ  base, R8;     \
	NEXT(R9, R8, 1);    \
	NEXT(R10, R9, 2);   \
	NEXT(R11, R10, 3);  \
	NEXT(R12, R11, 4);  \
	NEXT(R13, R12, 5)

#define EACH_ROW(do) \
	do(R8, V0, V1);  \
	do(R9, V2, V3);  \
	do(R10, V4, V5); \
	do(R11, V6, V7); \
	do(R12, V8, V9); \
	do(R13, V10, V11)

#define LOAD1(row, left, right) VMOVUPS (row), left
#define LOAD2(row, left, right) VMOVUPS (row), left; VMOVUPS BYTES(row), right

#define STORE1(row, left, right) VMOVUPS left, (row)
#define STORE2(row, left, right) VMOVUPS left, (row); VMOVUPS right, BYTES(row)

#define MULTIPLY1(row, left, right) VBROADCASTSS (row)(AX*1), V14; VFMADD231PS V12, V14, left
#define MULTIPLY2(row, left, right) MULTIPLY1(row, left, right); VFMADD231PS V13, V14, right

#define STRIP(load, multiply, store) \
	MOVQ m+96(FP), DI;                 \
	MOVQ aCol+128(FP), DX;             \
	SHLQ $2, DX;                       \
	MOVQ bRow+136(FP), SI;             \
	SHLQ $2, SI;                       \
tile:                                  \
	ROWS(d_base+72(FP), dRow+144(FP)); \
	EACH_ROW(load);                    \
	ROWS(a_base+24(FP), aRow+120(FP)); \
	MOVQ b_base+48(FP), BX;            \
	MOVQ k+104(FP), CX;                \
	XORL AX, AX;                       \
	PCALIGN $32;                       \
column:                                \
	load(BX, V12, V13);                \
	EACH_ROW(multiply);                \
	ADDQ DX, AX;                       \
	ADDQ SI, BX;                       \
	DECQ CX;                           \
	JNZ  column;                       \
	ROWS(c_base+0(FP), cRow+112(FP));  \
	EACH_ROW(store);                   \
	SUBQ $6, DI;                       \
	JG   tile;                         \
	VZEROUPPER;                        \
	RET

TEXT WIDE_FUNC(SB), NOSPLIT, $0-152
	STRIP(LOAD2, MULTIPLY2, STORE2)

TEXT NARROW_FUNC(SB), NOSPLIT, $0-152
	STRIP(LOAD1, MULTIPLY1, STORE1)
