/* The sort's loops over keys. Those that move items gain nothing from vectors, and are not here. */
#ifndef STRAKE_CPU_SORT_LOOPS_H
#define STRAKE_CPU_SORT_LOOPS_H

#include "backend/cpu/sort/order.h"

enum {
  STRAKE_SORT_BATCH = 256, /* keys whose digits stay in the first-level cache until they are used */
  STRAKE_FEW_KEYS = 64,    /* so few that it pays to compare each with every other */
  STRAKE_MAX_BUCKET_BITS = 11,
  STRAKE_MAX_BUCKETS = 1 << STRAKE_MAX_BUCKET_BITS
};

/* Deals keys into 2^bits buckets, which ascend. A rank is clamped to the window and mapped by it.
 * The result is the bucket, or else the bucket is the number of splitters that it reaches. */
typedef struct strake_bucket_map {
  strake_rank_window window;
  unsigned bits;
  bool has_splitters;
  uint32_t splitters[STRAKE_MAX_BUCKETS]; /* a search tree: node k's children are 2k and 2k + 1 */
} strake_bucket_map;

/* Every `count` is at least 1. */
typedef struct strake_cpu_sort_loops {
  strake_rank_bounds (*bounds)(const strake_sort_order *order, const char *keys, size_t count);
  /* The low `bits` of what the window makes of each rank. The ranks are all within it. */
  void (*digits)(const strake_sort_order *order, const char *keys, size_t count,
                 strake_rank_window window, unsigned bits, uint16_t *digits);
  /* For at most a batch. */
  void (*buckets)(const strake_sort_order *order, const char *keys, size_t count,
                  const strake_bucket_map *map, uint16_t *buckets);
  /* Flag i is whether key i + 1 ranks below key i. Returns whether any is set. */
  bool (*descents)(const strake_sort_order *order, const char *keys, size_t count, uint8_t *flags);
  /* Where each key goes in a stable sort. `places` has room for STRAKE_FEW_KEYS, the most. */
  void (*places)(const strake_sort_order *order, const char *keys, size_t count, uint8_t *places);
} strake_cpu_sort_loops;

#endif
