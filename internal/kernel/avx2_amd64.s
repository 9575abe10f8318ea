// The primitives on AVX2. Their code is in the headers, written for either vector width.

#include "textflag.h"

#define BYTES 32
#define LANES 8

#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

// HALVE folds V0 into Y0, which it already is.
#define HALVE(op)

#define WIDE_FUNC ·wideAVX2
#define NARROW_FUNC ·narrowAVX2
#define DOT_FUNC ·dotAVX2
#define LARGEST_FUNC ·largestAVX2
#define EXP_FUNC ·expAVX2
#define COMBINE_FUNC ·combineAVX2
#define GATE_FUNC ·gateAVX2
#define MULADD_FUNC ·mulAddAVX2
#define GATHER_FUNC ·gatherAVX2
#define SCATTER_FUNC ·scatterAVX2
#define LOGISTIC_FUNC ·logisticAVX2
#define QUADRATIC_FUNC ·quadraticAVX2

#include "strip_amd64.h"
#include "vector_amd64.h"
#include "activation_amd64.h"
