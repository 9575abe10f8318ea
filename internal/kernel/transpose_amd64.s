#include "textflag.h"

// func transposeAVX2(dst, src []float32, cols, dstRow, srcRow int)
//
// Each round turns four columns of the eight rows into four rows of dst: the upper and the lower
// four rows go into the two halves of Y0-Y3, and both halves are transposed at once.
TEXT ·transposeAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ cols+48(FP), CX
	MOVQ dstRow+56(FP), R8
	MOVQ srcRow+64(FP), R10
	SHLQ $2, R8
	SHLQ $2, R10
	LEAQ (R8)(R8*2), R9
	LEAQ (R10)(R10*2), R11

round:
	LEAQ        (SI)(R10*4), DX
	VMOVUPS     (SI), X0
	VMOVUPS     (SI)(R10*1), X1
	VMOVUPS     (SI)(R10*2), X2
	VMOVUPS     (SI)(R11*1), X3
	VINSERTF128 $1, (DX), Y0, Y0
	VINSERTF128 $1, (DX)(R10*1), Y1, Y1
	VINSERTF128 $1, (DX)(R10*2), Y2, Y2
	VINSERTF128 $1, (DX)(R11*1), Y3, Y3
	VUNPCKLPS   Y1, Y0, Y4
	VUNPCKHPS   Y1, Y0, Y5
	VUNPCKLPS   Y3, Y2, Y6
	VUNPCKHPS   Y3, Y2, Y7
	VUNPCKLPD   Y6, Y4, Y0
	VUNPCKHPD   Y6, Y4, Y1
	VUNPCKLPD   Y7, Y5, Y2
	VUNPCKHPD   Y7, Y5, Y3
	VMOVUPS     Y0, (DI)
	VMOVUPS     Y1, (DI)(R8*1)
	VMOVUPS     Y2, (DI)(R8*2)
	VMOVUPS     Y3, (DI)(R9*1)
	ADDQ        $16, SI
	LEAQ        (DI)(R8*4), DI
	SUBQ        $4, CX
	JG          round
	VZEROUPPER
	RET
