/* Vectors of VECTOR_BYTES, in the extensions that gcc and clang share. Functions in this folder
 * take the type and operator as arguments, and are inlined where those are constants. */
#ifndef STRAKE_CPU_VECTOR_VECTOR_H
#define STRAKE_CPU_VECTOR_VECTOR_H

#include <string.h>

#include "backend/cpu/vector/loops.h"

#define VECTOR_OF(T) T __attribute__((vector_size(VECTOR_BYTES)))
typedef VECTOR_OF(int8_t) vector_i8;
typedef VECTOR_OF(int16_t) vector_i16;
typedef VECTOR_OF(int32_t) vector_i32;
typedef VECTOR_OF(int64_t) vector_i64;
typedef VECTOR_OF(uint8_t) vector_u8;
typedef VECTOR_OF(uint16_t) vector_u16;
typedef VECTOR_OF(uint32_t) vector_u32;
typedef VECTOR_OF(uint64_t) vector_u64;
typedef VECTOR_OF(float) vector_f32;
typedef VECTOR_OF(double) vector_f64;

/* Items of any type. */
typedef vector_u64 vector;

enum { LINE_VECTORS = STRAKE_LINE / VECTOR_BYTES };

/* EACH_WORD(F, x) is F(0, x), F(1, x), ... for the 4-byte words of a vector. */
enum { WORDS = VECTOR_BYTES / 4 };
#define FOUR_WORDS(F, x, w) F((w), x), F((w) + 1, x), F((w) + 2, x), F((w) + 3, x)
#define EIGHT_WORDS(F, x, w) FOUR_WORDS(F, x, w), FOUR_WORDS(F, x, (w) + 4)
#if VECTOR_BYTES == 16
#define EACH_WORD(F, x) FOUR_WORDS(F, x, 0)
#elif VECTOR_BYTES == 32
#define EACH_WORD(F, x) EIGHT_WORDS(F, x, 0)
#else
#define EACH_WORD(F, x) EIGHT_WORDS(F, x, 0), EIGHT_WORDS(F, x, 8)
#endif

/* Word w of the result is word F(w, x) of a followed by b. */
#if defined(__clang__)
#define SHUFFLE(T, a, b, F, x) ((vector)__builtin_shufflevector((T)(a), (T)(b), EACH_WORD(F, x)))
#else
#define SHUFFLE(T, a, b, F, x) \
  ((vector)__builtin_shuffle((T)(a), (T)(b), (vector_u32){EACH_WORD(F, x)}))
#endif

STRAKE_INLINE vector load(const void *from) {
  vector items;
  memcpy(&items, from, sizeof items);
  return items;
}

/* Streams only to an address that is aligned for a vector. */
STRAKE_INLINE void store(void *to, vector items, bool stream) {
  typedef vector __attribute__((may_alias)) place;
  if (stream)
    STRAKE_STREAM_STORE((place *)to, items);
  else
    memcpy(to, &items, sizeof items);
}

/* A few lines at a time keep the memory busy, where a burst of them would stall the loop. */
STRAKE_INLINE void prefetch_lines(const char *from, size_t bytes) {
  for (size_t at = 0; at < bytes; at += STRAKE_LINE) __builtin_prefetch(from + at, 0, 2);
}

/* `mask` is a comparison's result. */
STRAKE_INLINE vector choose(vector mask, vector if_set, vector if_clear) {
  return (if_set & mask) | (if_clear & ~mask);
}

#endif
