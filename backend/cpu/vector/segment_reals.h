/* Defines the segmented loops of the four operators on reals of BITS bits. */
#define strake_acc PASTE(strake_f, BITS, )
#define strake_combine(a, b) PASTE(STRAKE_F, BITS, OPERATOR)(strake_acc, a, b)
#define STRAKE_NAMED(name) PASTE(name##_f, BITS, OPERATOR)

#define OPERATOR _ADD
#include "backend/cpu/kernels/segments.h"
#undef OPERATOR
#define OPERATOR _MULTIPLY
#include "backend/cpu/kernels/segments.h"
#undef OPERATOR
#define OPERATOR _MIN
#include "backend/cpu/kernels/segments.h"
#undef OPERATOR
#define OPERATOR _MAX
#include "backend/cpu/kernels/segments.h"
#undef OPERATOR

#undef strake_acc
#undef strake_combine
#undef STRAKE_NAMED
