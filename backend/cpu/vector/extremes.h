/* Finds the first least or greatest item. Each item has an integer rank, which is least for the
 * item that wins. Vector loops find each batch's least rank, and only the best batch is searched.
 */
#ifndef STRAKE_CPU_VECTOR_EXTREMES_H
#define STRAKE_CPU_VECTOR_EXTREMES_H

#include "backend/cpu/vector/vector.h"
#include "policy/types.h"

enum { EXTREME_BATCH_BYTES = 4096, FEW_EXTREME_ITEMS = 16 };

/* X(TYPE, bits) */
#define EXTREME_TYPES(X) \
  X(I8, 8)               \
  X(U8, 8) X(I16, 16) X(U16, 16) X(I32, 32) X(U32, 32) X(I64, 64) X(U64, 64) X(F32, 32) X(F64, 64)

/* Every NaN has the least rank of all, and -0.0 is below +0.0. With a ?: there, gcc would not
 * vectorise the loops. */
#define DEFINE_EXTREMES_OF_WIDTH(bits)                                                        \
  STRAKE_INLINE int##bits##_t extreme_rank_##bits(strake_type type, bool is_max,              \
                                                  const char *items, size_t i) {              \
    typedef int##bits##_t rank;                                                               \
    rank x;                                                                                   \
    memcpy(&x, items + i * sizeof x, sizeof x);                                               \
    const rank flip = (rank)-is_max;                                                          \
    if (strake_type_is_integer(type))                                                         \
      return (rank)(x ^ flip ^ (strake_type_is_signed(type) ? 0 : INT##bits##_MIN));          \
    const rank size = (rank)(x & INT##bits##_MAX);                                            \
    const rank ordered = (rank)(size ^ -(x < 0) ^ flip);                                      \
    const rank nan = (rank)((rank)((rank)strake_infinity_bits(type) - size) >> ((bits)-1));   \
    return (rank)((ordered & ~nan) | (INT##bits##_MIN & nan));                                \
  }                                                                                           \
                                                                                              \
  STRAKE_INLINE size_t first_extreme_##bits(strake_type type, bool is_max, const char *items, \
                                            size_t count) {                                   \
    typedef int##bits##_t rank;                                                               \
    rank best = INT##bits##_MAX;                                                              \
    size_t at = 0;                                                                            \
    if (count < FEW_EXTREME_ITEMS) {                                                          \
      for (size_t i = 0; i < count; i++) {                                                    \
        const rank each = extreme_rank_##bits(type, is_max, items, i);                        \
        at = each < best ? i : at;                                                            \
        best = each < best ? each : best;                                                     \
      }                                                                                       \
      return at;                                                                              \
    }                                                                                         \
    const size_t batch = EXTREME_BATCH_BYTES / sizeof best;                                   \
    for (size_t first = 0; first < count; first += batch) {                                   \
      const size_t end = count - first < batch ? count : first + batch;                       \
      rank least = best;                                                                      \
      for (size_t i = first; i < end; i++) {                                                  \
        const rank each = extreme_rank_##bits(type, is_max, items, i);                        \
        least = each < least ? each : least;                                                  \
      }                                                                                       \
      if (least < best) at = first;                                                           \
      best = least;                                                                           \
    }                                                                                         \
    /* A batch of bytes has more items than a byte counts. */                                 \
    uint32_t place = EXTREME_BATCH_BYTES;                                                     \
    const uint32_t length = (uint32_t)(count - at < batch ? count - at : batch);              \
    for (uint32_t i = 0; i < length; i++) {                                                   \
      const uint32_t misses =                                                                 \
          extreme_rank_##bits(type, is_max, items + at * sizeof best, i) != best;             \
      place = (i | -misses) < place ? i | -misses : place;                                    \
    }                                                                                         \
    return at + place;                                                                        \
  }
DEFINE_EXTREMES_OF_WIDTH(8)
DEFINE_EXTREMES_OF_WIDTH(16)
DEFINE_EXTREMES_OF_WIDTH(32)
DEFINE_EXTREMES_OF_WIDTH(64)

#define DEFINE_EXTREMES(TYPE, bits)                                  \
  static size_t first_min_##TYPE(const void *items, size_t count) {  \
    return first_extreme_##bits(STRAKE_##TYPE, false, items, count); \
  }                                                                  \
  static size_t first_max_##TYPE(const void *items, size_t count) {  \
    return first_extreme_##bits(STRAKE_##TYPE, true, items, count);  \
  }
EXTREME_TYPES(DEFINE_EXTREMES)

#define EXTREME_ENTRY(TYPE, bits) [STRAKE_##TYPE] = {first_min_##TYPE, first_max_##TYPE},

#endif
