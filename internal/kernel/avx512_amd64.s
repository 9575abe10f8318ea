// The primitives on AVX-512. Their code is in the headers, written for either vector width.

#include "textflag.h"

#define BYTES 64
#define LANES 16

#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15

// HALVE folds V0 into Y0 with op.
#define HALVE(op) VEXTRACTF64X4 $1, Z0, Y1; op Y1, Y0, Y0

#define WIDE_FUNC ·wideAVX512
#define NARROW_FUNC ·narrowAVX512
#define DOT_FUNC ·dotAVX512
#define LARGEST_FUNC ·largestAVX512
#define EXP_FUNC ·expAVX512
#define COMBINE_FUNC ·combineAVX512
#define GATE_FUNC ·gateAVX512
#define MULADD_FUNC ·mulAddAVX512
#define GATHER_FUNC ·gatherAVX512
#define SCATTER_FUNC ·scatterAVX512
#define LOGISTIC_FUNC ·logisticAVX512
#define QUADRATIC_FUNC ·quadraticAVX512

#include "strip_amd64.h"
#include "vector_amd64.h"
#include "activation_amd64.h"
