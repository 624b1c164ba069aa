/* What user source and the binding find in scope on the host. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A source that chose fma() by these would have other bits on other processors. */
#undef FP_FAST_FMA
#undef FP_FAST_FMAF
#undef FP_FAST_FMAL
#undef __FP_FAST_FMA
#undef __FP_FAST_FMAF

int abs(int);
long labs(long);
long long llabs(long long);
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
int printf(const char *, ...);

#define STRAKE_AUTO __auto_type
#define STRAKE_ZERO_OF(T) STRAKE_ZERO
#define STRAKE_ZERO \
  { 0 }
#define STRAKE_EITHER(is_first, First, Second) \
  __typeof__(__builtin_choose_expr(is_first, *(First *)0, *(Second *)0))
#define STRAKE_EXPORT __attribute__((visibility("default")))

/* The layout of the public strake_view. */
typedef struct strake_view {
  void *data;
  int64_t stride;
  uint32_t type;
  uint32_t kind;
} strake_view;

/* Despite -ffp-contract=off, gcc 12 fuses neighbouring a * b - c and a * b + c, as in a complex
 * product, into vfmaddsub. Only taking the instructions away stops it, so fma() names its own. */
#if defined(__x86_64__) && __GNUC__ == 12 && !defined(__clang__) && !defined(STRAKE_PREPROCESSING)
#if defined(__FMA__)
#define fma(a, b, c) strake_fma(a, b, c)
#define fmaf(a, b, c) strake_fmaf(a, b, c)
#endif
#pragma GCC target("no-fma,no-fma4,no-avx512f")

static inline double strake_fma(double a, double b, double c) {
  __asm__("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
}

static inline float strake_fmaf(float a, float b, float c) {
  __asm__("vfmadd231ss %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
}
#endif
