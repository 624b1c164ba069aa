/* The comparer for built-in keys, which are held as ranks. See kernels/order_interface.h. */
#ifndef STRAKE_HOST_BUILTIN_COMPARER_H
#define STRAKE_HOST_BUILTIN_COMPARER_H

#include <string.h>

#include "backend/host/order.h"

typedef struct strake_comparer {
  size_t size;
  bool is_real; /* a constant too */
  uint64_t flip, most_ranked;
} strake_comparer;

typedef uint64_t strake_held;

STRAKE_ORDER_INLINE strake_held strake_hold(strake_comparer comparer, const char *key) {
  uint64_t bits = 0;
  memcpy(&bits, key, comparer.size);
  if (!comparer.is_real) return bits ^ comparer.flip;
  const uint64_t sign = (uint64_t)1 << (8 * comparer.size - 1), magnitude = bits & (sign - 1);
  const uint64_t negate = 0 - (uint64_t)(bits >= sign);
  const uint64_t is_greatest = 0 - (uint64_t)(magnitude > comparer.most_ranked);
  return ((sign + ((magnitude ^ negate) - negate)) | is_greatest) ^ comparer.flip;
}

STRAKE_ORDER_INLINE bool strake_before(strake_comparer comparer, strake_held a, strake_held b) {
  (void)comparer;
  return a < b;
}

/* X(name, size, is_real) for each comparer that gets its own loops. */
#define STRAKE_BUILTIN_COMPARERS(X) \
  X(integer_8, 1, false)            \
  X(integer_16, 2, false)           \
  X(integer_32, 4, false)           \
  X(integer_64, 8, false) X(real_16, 2, true) X(real_32, 4, true) X(real_64, 8, true)

/* An X that puts each loop in a table, by whether its keys are reals and by their size. */
#define STRAKE_LOOP_BY_KEY(name, size, is_real) [is_real][size] = (name),

#define STRAKE_BUILTIN_COMPARER(order, size, is_real) \
  ((strake_comparer){size, is_real, (order)->flip, (order)->most_ranked})

#endif
