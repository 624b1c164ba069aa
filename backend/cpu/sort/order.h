/* Each key has a rank: an unsigned number of its own width that ascends in the order wanted. Keys
 * are moved as they are, since several can have one rank. */
#ifndef STRAKE_CPU_SORT_ORDER_H
#define STRAKE_CPU_SORT_ORDER_H

#include <strake/backend.h>
#include <string.h>

#include "backend/jit/kernels/numeric.h"

typedef struct strake_sort_order {
  size_t key_size;
  bool is_real;
  uint64_t counted; /* an integer's bits that count, or the greatest magnitude that is no NaN */
  uint64_t flipped; /* the bits to invert in a rank */
} strake_sort_order;

/* Of the ranks of some keys. */
typedef struct strake_rank_bounds {
  uint64_t low, high;
  uint64_t differing; /* the bits on which they do not all agree */
} strake_rank_bounds;

/* Maps a rank to (rank - low) >> shift. */
typedef struct strake_rank_window {
  uint64_t low, high;
  unsigned shift;
} strake_rank_window;

strake_sort_order strake_order_of(const strake_sort_job *job);

/* An order that gives the same ranks within the bounds. Reals of one sign rank as integers do. */
strake_sort_order strake_order_within(strake_sort_order order, strake_rank_bounds bounds);

/* Defines strake_rank_32 or _64: the rank of key i, which is at most that wide. */
#define STRAKE_DEFINE_RANK(width, rank)                                                         \
  STRAKE_INLINE rank strake_rank_##width(strake_sort_order order, const char *keys, size_t i) { \
    rank bits = (rank)strake_load_key(keys, i, order.key_size);                                 \
    if (!order.is_real) return (bits & (rank)order.counted) ^ (rank)order.flipped;              \
    const rank sign = (rank)1 << (8 * order.key_size - 1), all = 2 * sign - 1;                  \
    const bool is_nan = (bits & (sign - 1)) > (rank)order.counted;                              \
    bits = bits > sign ? bits ^ all : bits | sign;                                              \
    return (is_nan ? all : bits) ^ (rank)order.flipped;                                         \
  }

/* The vectoriser needs a load of the key's own type. */
STRAKE_INLINE uint64_t strake_load_key(const char *keys, size_t i, size_t size) {
  typedef uint16_t __attribute__((may_alias, aligned(1))) any_u16;
  typedef uint32_t __attribute__((may_alias, aligned(1))) any_u32;
  typedef uint64_t __attribute__((may_alias, aligned(1))) any_u64;
  switch (size) {
    case 1: return ((const uint8_t *)keys)[i];
    case 2: return ((const any_u16 *)keys)[i];
    case 4: return ((const any_u32 *)keys)[i];
    default: return ((const any_u64 *)keys)[i];
  }
}

STRAKE_DEFINE_RANK(32, uint32_t)
STRAKE_DEFINE_RANK(64, uint64_t)

#define STRAKE_WITH_KEY(order, size, is_real) \
  ((strake_sort_order){size, is_real, (order)->counted, (order)->flipped})

/* Calls an inlined function with an order whose kind of key is a constant: `narrow` for keys of up
 * to 4 bytes, and `wide` for those of 8. */
#define STRAKE_BY_KEY(order, narrow, wide, ...)                              \
  switch ((order)->key_size + (order)->is_real) {                            \
    case 1: narrow(STRAKE_WITH_KEY(order, 1, false), __VA_ARGS__); break;    \
    case 2: narrow(STRAKE_WITH_KEY(order, 2, false), __VA_ARGS__); break;    \
    case 2 + 1: narrow(STRAKE_WITH_KEY(order, 2, true), __VA_ARGS__); break; \
    case 4: narrow(STRAKE_WITH_KEY(order, 4, false), __VA_ARGS__); break;    \
    case 4 + 1: narrow(STRAKE_WITH_KEY(order, 4, true), __VA_ARGS__); break; \
    case 8: wide(STRAKE_WITH_KEY(order, 8, false), __VA_ARGS__); break;      \
    default: wide(STRAKE_WITH_KEY(order, 8, true), __VA_ARGS__); break;      \
  }

/* The bits up to the highest that is set. */
static inline unsigned strake_bit_width(uint64_t bits) {
  return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

#endif
