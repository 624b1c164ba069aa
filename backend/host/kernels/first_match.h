/* The body of a strake_find_loop, whose test of item `i` is the expression `matches`. A loop that
 * can leave at any item is not vectorised, so whole batches are tested first. `Flag` is an unsigned
 * type as wide as the items, so that the tests need no packing. */
#ifndef STRAKE_HOST_KERNELS_FIRST_MATCH_H
#define STRAKE_HOST_KERNELS_FIRST_MATCH_H

#define STRAKE_RETURN_FIRST_MATCH(Flag, i, first, end, matches)                                \
  for (const size_t batch = 1024 / sizeof(Flag); (end) - (first) >= batch; (first) += batch) { \
    Flag any = 0;                                                                              \
    for (size_t j = 0; j < batch; j++) {                                                       \
      const size_t i = (first) + j;                                                            \
      any |= (Flag) - (Flag)(matches);                                                         \
    }                                                                                          \
    if (any) break;                                                                            \
  }                                                                                            \
  for (size_t i = (first); (i) < (end); (i)++)                                                 \
    if (matches) return i;                                                                     \
  return end

#endif
