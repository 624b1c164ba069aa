/* Strake's number rules, in the C that C++ also accepts: conversions and the built-in operators.
 * Every backend compiles this one text, which is why they agree. Its macros expand where the
 * user's names are macros too, so they use only keywords, reserved names and strake_ names. */
#ifndef STRAKE_JIT_KERNELS_NUMERIC_H
#define STRAKE_JIT_KERNELS_NUMERIC_H

#define STRAKE_INLINE static inline __attribute__((__always_inline__, __unused__))

typedef signed char strake_i8;
typedef short strake_i16;
typedef int strake_i32;
typedef long strake_i64;
typedef unsigned char strake_u8;
typedef unsigned short strake_u16;
typedef unsigned int strake_u32;
typedef unsigned long strake_u64;
typedef float strake_f32;
typedef double strake_f64;
typedef unsigned short strake_f16;
typedef unsigned short strake_bf16;

/* Min and max propagate NaN. Equal operands differ at most in the sign of a zero. */
#define STRAKE_DEFINE_REAL(name, Real, Bits)                                                       \
  typedef union {                                                                                  \
    Real real;                                                                                     \
    Bits bits;                                                                                     \
  } strake_##name##_pun;                                                                           \
  STRAKE_INLINE Bits strake_##name##_bits(Real x) {                                                \
    strake_##name##_pun pun;                                                                       \
    pun.real = x;                                                                                  \
    return pun.bits;                                                                               \
  }                                                                                                \
  STRAKE_INLINE Real strake_##name##_from_bits(Bits x) {                                           \
    strake_##name##_pun pun;                                                                       \
    pun.bits = x;                                                                                  \
    return pun.real;                                                                               \
  }                                                                                                \
  STRAKE_INLINE Real strake_##name##_min(Real a, Real b) {                                         \
    const Real tie = strake_##name##_from_bits(strake_##name##_bits(a) | strake_##name##_bits(b)); \
    return a == b ? tie : ((a < b) | (a != a)) ? a : b;                                            \
  }                                                                                                \
  STRAKE_INLINE Real strake_##name##_max(Real a, Real b) {                                         \
    const Real tie = strake_##name##_from_bits(strake_##name##_bits(a) & strake_##name##_bits(b)); \
    return a == b ? tie : ((a > b) | (a != a)) ? a : b;                                            \
  }
STRAKE_DEFINE_REAL(f32, float, strake_u32)
STRAKE_DEFINE_REAL(f64, double, strake_u64)

/* ---- Built-in operators: STRAKE_<INTEGER, F32 or F64>_<operator>(type, earlier, later). ---- */

#define STRAKE_INTEGER_ADD(T, a, b) ((T)((strake_u64)(a) + (strake_u64)(b)))
#define STRAKE_INTEGER_SUBTRACT(T, a, b) ((T)((strake_u64)(a) - (strake_u64)(b)))
#define STRAKE_INTEGER_MULTIPLY(T, a, b) ((T)((strake_u64)(a) * (strake_u64)(b)))
#define STRAKE_INTEGER_MIN(T, a, b) ((T)((a) < (b) ? (a) : (b)))
#define STRAKE_INTEGER_MAX(T, a, b) ((T)((a) > (b) ? (a) : (b)))
#define STRAKE_INTEGER_AND(T, a, b) ((T)((a) & (b)))
#define STRAKE_INTEGER_OR(T, a, b) ((T)((a) | (b)))
#define STRAKE_INTEGER_XOR(T, a, b) ((T)((a) ^ (b)))
#define STRAKE_F32_ADD(T, a, b) ((a) + (b))
#define STRAKE_F32_SUBTRACT(T, a, b) ((a) - (b))
#define STRAKE_F32_MULTIPLY(T, a, b) ((a) * (b))
#define STRAKE_F32_MIN(T, a, b) strake_f32_min(a, b)
#define STRAKE_F32_MAX(T, a, b) strake_f32_max(a, b)
#define STRAKE_F64_ADD(T, a, b) ((a) + (b))
#define STRAKE_F64_SUBTRACT(T, a, b) ((a) - (b))
#define STRAKE_F64_MULTIPLY(T, a, b) ((a) * (b))
#define STRAKE_F64_MIN(T, a, b) strake_f64_min(a, b)
#define STRAKE_F64_MAX(T, a, b) strake_f64_max(a, b)

#define STRAKE_INFINITY strake_f32_from_bits(0x7F800000u)
#define STRAKE_IDENTITY_ADD(T) ((T)0)
#define STRAKE_IDENTITY_SUBTRACT(T) ((T)0)
#define STRAKE_IDENTITY_MULTIPLY(T) ((T)1)
#define STRAKE_IDENTITY_MIN(T) STRAKE_CONVERT(T, STRAKE_INFINITY)
#define STRAKE_IDENTITY_MAX(T) STRAKE_CONVERT(T, -STRAKE_INFINITY)
#define STRAKE_IDENTITY_AND(T) ((T)-1)
#define STRAKE_IDENTITY_OR(T) ((T)0)
#define STRAKE_IDENTITY_XOR(T) ((T)0)

/* ---- Whether two keys are in one run: by their bytes, but for a real's two zeros. ---- */

#define STRAKE_SAME_INTEGER(a, b) ((a) == (b))
#define STRAKE_SAME_BITS(a, b, magnitude) (((a) == (b)) | !(((a) | (b)) & (magnitude)))
#define STRAKE_SAME_HALF(a, b) STRAKE_SAME_BITS(a, b, 0x7FFFu)
#define STRAKE_SAME_F32(a, b) STRAKE_SAME_BITS(strake_f32_bits(a), strake_f32_bits(b), ~0u >> 1)
#define STRAKE_SAME_F64(a, b) STRAKE_SAME_BITS(strake_f64_bits(a), strake_f64_bits(b), ~0ul >> 1)
#define STRAKE_SAME_WORDS(same, a, b)                                                         \
  for (unsigned strake_w = 0; strake_w < sizeof(a) / sizeof((a).strake_words[0]); strake_w++) \
    (same) &= (a).strake_words[strake_w] == (b).strake_words[strake_w];

/* ---- The storage types. ---- */

STRAKE_INLINE float strake_widen_bf16(strake_bf16 x) {
  return strake_f32_from_bits((strake_u32)x << 16);
}

STRAKE_INLINE strake_bf16 strake_narrow_bf16(float x) {
  const strake_u32 bits = strake_f32_bits(x);
  return (strake_bf16)(x != x ? 0x7FFFu : (bits + 0x7FFFu + (bits >> 16 & 1)) >> 16);
}

#ifdef __CUDA_ARCH__
STRAKE_INLINE float strake_widen_f16(strake_f16 x) {
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
  return wide;
}

STRAKE_INLINE strake_f16 strake_narrow_f16(float x) {
  strake_f16 narrow;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
  return narrow;
}
#else
STRAKE_INLINE float strake_widen_f16(strake_f16 x) {
  const strake_u32 size = x & 0x7FFFu;
  const strake_u32 subnormal = strake_f32_bits((float)(int)size * 0x1p-24f);
  const strake_u32 normal = (size << 13) + (size >= 0x7C00u ? 0x70000000u : 0x38000000u);
  return strake_f32_from_bits((strake_u32)(x & 0x8000u) << 16 |
                              (size < 0x400u ? subnormal : normal));
}

STRAKE_INLINE strake_f16 strake_narrow_f16(float x) {
  const strake_u32 size = strake_f32_bits(x) & 0x7FFFFFFFu;
  /* A float near 0.5 has the spacing of a subnormal half, so the addition does the rounding. */
  const strake_u32 subnormal = strake_f32_bits(strake_f32_from_bits(size) + 0.5f) - 0x3F000000u;
  const strake_u32 normal = (size - 0x38000000u + 0xFFFu + (size >> 13 & 1)) >> 13;
  const strake_u32 finite = size < 0x38800000u ? subnormal : size < 0x47800000u ? normal : 0x7C00u;
  return (strake_f16)(x != x ? 0x7FFFu : (strake_f32_bits(x) >> 16 & 0x8000u) | finite);
}
#endif

/* Rounding to odd keeps a later rounding to fewer bits correct, where two to nearest would not. */
STRAKE_INLINE float strake_f64_to_odd(double x) {
  const float nearest = (float)x;
  const strake_u32 overshot = x < 0 ? (double)nearest < x : (double)nearest > x;
  return strake_f32_from_bits((strake_f32_bits(nearest) - overshot) | ((double)nearest != x));
}

STRAKE_INLINE float strake_u64_to_odd(strake_u64 x) {
  const strake_u64 sticky = (x & ~0x7FFul) | (x & 0x7FF ? 0x800ul : 0);
  return strake_f64_to_odd((double)(x >> 53 ? sticky : x));
}

STRAKE_INLINE float strake_i64_to_odd(strake_i64 x) {
  return x < 0 ? -strake_u64_to_odd(0 - (strake_u64)x) : strake_u64_to_odd((strake_u64)x);
}

/* ---- STRAKE_CONVERT(To, x) is assignment, except that a real saturates into an integer.
 * STRAKE_TO_ODD(x) is the float to narrow to a storage type. x is free of side effects. ---- */

#define STRAKE_INTEGER_TYPES(X, ...)   \
  X(char, char, __VA_ARGS__)           \
  X(signed char, i8, __VA_ARGS__)      \
  X(short, i16, __VA_ARGS__)           \
  X(int, i32, __VA_ARGS__)             \
  X(long, i64, __VA_ARGS__)            \
  X(long long, long_long, __VA_ARGS__) \
  X(unsigned char, u8, __VA_ARGS__)    \
  X(unsigned short, u16, __VA_ARGS__)  \
  X(unsigned int, u32, __VA_ARGS__)    \
  X(unsigned long, u64, __VA_ARGS__)   \
  X(unsigned long long, unsigned_long_long, __VA_ARGS__)

#define STRAKE_DEFINE_SATURATE(T, name, Real)                                          \
  STRAKE_INLINE T strake_saturate_##Real##_##name(Real x) {                            \
    const int is_signed = (T)-1 < (T)1;                                                \
    const T most = (T)(~0ul >> (64 - 8 * sizeof(T) + is_signed));                      \
    const T least = (T)(is_signed ? ~most : 0);                                        \
    return (T)(x != x ? 0 : x <= (Real)least ? least : x >= (Real)most ? most : (T)x); \
  }
STRAKE_INTEGER_TYPES(STRAKE_DEFINE_SATURATE, float)
STRAKE_INTEGER_TYPES(STRAKE_DEFINE_SATURATE, double)

#ifdef __cplusplus
template <class To>
struct strake_converter {
  template <class From>
  STRAKE_INLINE To strake_from(const From &x) {
    return x;
  }
};

#define STRAKE_DEFINE_CONVERTER(T, name, unused)                                       \
  template <>                                                                          \
  struct strake_converter<T> {                                                         \
    STRAKE_INLINE T strake_from(float x) { return strake_saturate_float_##name(x); }   \
    STRAKE_INLINE T strake_from(double x) { return strake_saturate_double_##name(x); } \
    template <class From>                                                              \
    STRAKE_INLINE T strake_from(const From &x) {                                       \
      return x;                                                                        \
    }                                                                                  \
  };
STRAKE_INTEGER_TYPES(STRAKE_DEFINE_CONVERTER, )

STRAKE_INLINE float strake_to_odd(float x) { return x; }
STRAKE_INLINE float strake_to_odd(double x) { return strake_f64_to_odd(x); }
template <class Integer>
STRAKE_INLINE float strake_to_odd(Integer x) {
  return x > 0 ? strake_u64_to_odd(x) : strake_i64_to_odd(x);
}

/* The type that a parameter declared as a T has. */
template <class T>
T strake_decay(T);

#define STRAKE_CONVERT(To, x) strake_converter<decltype(strake_decay(*(To *)0))>::strake_from(x)
#define STRAKE_TO_ODD(x) strake_to_odd(x)
#else
/* Every branch of a _Generic must be valid for every x, a struct included. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): Real is a type */
#define STRAKE_ONLY(Real, x) _Generic((x), Real : (x), default : (Real)0)
#define STRAKE_SATURATE_CASE(T, name, Real, x) \
  T:                                           \
  strake_saturate_##Real##_##name(STRAKE_ONLY(Real, x)),
#define STRAKE_FROM_REAL(To, Real, x) \
  _Generic(*(To *)0, STRAKE_INTEGER_TYPES(STRAKE_SATURATE_CASE, Real, x) default : (x))

/* clang-format off */
#define STRAKE_CONVERT(To, x) _Generic((x),  \
    float: STRAKE_FROM_REAL(To, float, x),   \
    double: STRAKE_FROM_REAL(To, double, x), \
    default: (x))
#define STRAKE_TO_ODD(x) _Generic((x),      \
    float: (float)(x),                      \
    double: strake_f64_to_odd((double)(x)), \
    default: (x) > 0 ? strake_u64_to_odd((strake_u64)(x)) : strake_i64_to_odd((strake_i64)(x)))
/* clang-format on */
#endif

#endif
