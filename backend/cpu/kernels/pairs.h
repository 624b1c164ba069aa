/* The scalar steps of any operator: a level of the tree is the totals of the pairs below it. */
#ifndef STRAKE_CPU_KERNELS_PAIRS_H
#define STRAKE_CPU_KERNELS_PAIRS_H

/* Defines name_combine, name_reduce_pairs and name_scan_pairs from T op(T, T). */
#define STRAKE_DEFINE_PAIRS(name, T, op)                                             \
  static void name##_combine(void *result, const void *earlier, const void *later) { \
    *(T *)result = op(*(const T *)earlier, *(const T *)later);                       \
  }                                                                                  \
  static void name##_reduce_pairs(const void *items, size_t count, void *totals) {   \
    const T *x = items;                                                              \
    for (size_t i = 0; i < count / 2; i++) {                                         \
      ((T *)totals)[i] = op(x[2 * i], x[2 * i + 1]);                                 \
      STRAKE_KEEP_SCALAR;                                                            \
    }                                                                                \
  }                                                                                  \
  static void name##_scan_pairs(const strake_cpu_level *level) {                     \
    const T *x = level->items, *prefixes = level->prefixes;                          \
    void *out = level->out;                                                          \
    const size_t pairs = level->count / 2, inclusive = !level->exclusive;            \
    for (size_t i = 0; i < pairs; i++) {                                             \
      ((T *)out)[2 * i + 1 - inclusive] = op(prefixes[i], x[2 * i]);                 \
      ((T *)out)[2 * i + inclusive] = prefixes[i + inclusive];                       \
      STRAKE_KEEP_SCALAR;                                                            \
    }                                                                                \
  }

#endif
