/* Makes NVRTC's C++ read like C with its standard headers. signature.cu closes the namespace. */
#define STRAKE_AUTO auto
// clang-format off
#define STRAKE_ZERO {}
// clang-format on

template <bool is_first, class First, class Second>
struct strake_either {
  typedef First strake_type;
};
template <class First, class Second>
struct strake_either<false, First, Second> {
  typedef Second strake_type;
};
#define STRAKE_EITHER(is_first, First, Second) strake_either<(is_first), First, Second>::strake_type

/* For layout_attributes.c. */
#define STRAKE_AT_LEAST_THAT_OF(T, ...) \
  ((__VA_ARGS__) > __alignof__(T) ? (__VA_ARGS__) : __alignof__(T))

/* For promotions.c. */
constexpr bool strake_fits_int(double x) { return x >= INT_MIN && x <= INT_MAX; }
#define STRAKE_ENUMERATOR(...)                                                              \
  ((typename STRAKE_EITHER(strake_fits_int((__VA_ARGS__)), int, decltype(+(__VA_ARGS__))))( \
      __VA_ARGS__))

#define _Static_assert static_assert
#define _Alignof alignof
#define _Alignas alignas
#define _Bool bool
#define _Noreturn
#define __bool_true_false_are_defined 1
#define restrict __restrict__
#define register
#define offsetof(T, member) ((size_t)__INTADDR__(&((T *)0)->member))

/* What headers ask of a C compiler. An #if would take each for 0. */
#ifdef STRAKE_PREPROCESSING
#define __STDC_VERSION__ 201112L
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __STDC_IEC_559__ 1
#define __CHAR_BIT__ 8
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __WORDSIZE 64
#ifndef __LP64__
#define __LP64__ 1
#endif
#endif

typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intptr_t, intmax_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef unsigned int uint32_t, uint_least32_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t,
    uintptr_t, uintmax_t;
typedef float float_t;
typedef double double_t;

#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_C(x) x
#define UINT32_C(x) x##U
#define INT64_C(x) x##L
#define UINT64_C(x) x##UL
#define INTMAX_C(x) x##L
#define UINTMAX_C(x) x##UL

#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_TRUE_MIN 0x1p-149f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_EPSILON 0x1p-52
#if __has_builtin(__builtin_bit_cast)
#define INFINITY __builtin_bit_cast(float, 0x7F800000)
#define NAN __builtin_bit_cast(float, 0x7FC00000)
#else
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
#endif
#define LDBL_MAX DBL_MAX
#define LDBL_MIN DBL_MIN
#define LDBL_EPSILON DBL_EPSILON
#define LDBL_MANT_DIG DBL_MANT_DIG
#define LDBL_DIG DBL_DIG
#define LDBL_TRUE_MIN DBL_TRUE_MIN
#define LDBL_MAX_EXP DBL_MAX_EXP
#define LDBL_MIN_EXP DBL_MIN_EXP
#define LDBL_MAX_10_EXP DBL_MAX_10_EXP
#define LDBL_MIN_10_EXP DBL_MIN_10_EXP
#define LDBL_DECIMAL_DIG DBL_DECIMAL_DIG
#define LDBL_HAS_SUBNORM 1
#define DECIMAL_DIG DBL_DECIMAL_DIG
#define FLT_ROUNDS 1
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define MB_LEN_MAX 16
#define HUGE_VALL HUGE_VAL
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) strake_differ(x, y)
#define isunordered(x, y) strake_has_nan(x, y)
inline bool strake_differ(double x, double y) { return x < y || x > y; }
inline bool strake_has_nan(double x, double y) { return x != x || y != y; }

namespace strake_c {

template <class Real>
int fpclassify(Real x) {
  if (!isfinite(x)) return isnan(x) ? FP_NAN : FP_INFINITE;
  if (x == 0) return FP_ZERO;
  return ::fabs(x) < (sizeof x == sizeof(float) ? FLT_MIN : DBL_MIN) ? FP_SUBNORMAL : FP_NORMAL;
}

/* Each hides CUDA's overloads, so that sqrt(1.0f) is a double operation, as it is in C. */
#define STRAKE_C_1(name) \
  inline decltype(::name(0.0)) name(double x) { return ::name(x); }
#define STRAKE_C_2(name, Second) \
  inline double name(double x, Second y) { return ::name(x, y); }
// clang-format off
STRAKE_C_1(acos) STRAKE_C_1(acosh) STRAKE_C_1(asin) STRAKE_C_1(asinh) STRAKE_C_1(atan)
STRAKE_C_1(atanh) STRAKE_C_1(cbrt) STRAKE_C_1(ceil) STRAKE_C_1(cos) STRAKE_C_1(cosh)
STRAKE_C_1(erf) STRAKE_C_1(erfc) STRAKE_C_1(exp) STRAKE_C_1(exp2) STRAKE_C_1(expm1)
STRAKE_C_1(fabs) STRAKE_C_1(floor) STRAKE_C_1(ilogb) STRAKE_C_1(lgamma) STRAKE_C_1(llrint)
STRAKE_C_1(llround) STRAKE_C_1(log) STRAKE_C_1(log10) STRAKE_C_1(log1p) STRAKE_C_1(log2)
STRAKE_C_1(logb) STRAKE_C_1(lrint) STRAKE_C_1(lround) STRAKE_C_1(nearbyint) STRAKE_C_1(rint)
STRAKE_C_1(round) STRAKE_C_1(sin) STRAKE_C_1(sinh) STRAKE_C_1(sqrt) STRAKE_C_1(tan)
STRAKE_C_1(tanh) STRAKE_C_1(tgamma) STRAKE_C_1(trunc)
STRAKE_C_2(atan2, double) STRAKE_C_2(copysign, double) STRAKE_C_2(fdim, double)
STRAKE_C_2(fmax, double) STRAKE_C_2(fmin, double) STRAKE_C_2(fmod, double)
STRAKE_C_2(hypot, double) STRAKE_C_2(nextafter, double) STRAKE_C_2(pow, double)
STRAKE_C_2(remainder, double) STRAKE_C_2(frexp, int *) STRAKE_C_2(ldexp, int)
STRAKE_C_2(modf, double *) STRAKE_C_2(scalbn, int) STRAKE_C_2(scalbln, long)
inline double fma(double x, double y, double z) { return ::fma(x, y, z); }
// clang-format on
inline double remquo(double x, double y, int *quotient) { return ::remquo(x, y, quotient); }
inline int abs(int x) { return ::abs(x); }
