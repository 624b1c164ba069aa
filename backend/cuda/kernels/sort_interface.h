/* The sort kernels' arguments, and the memory through which they agree. */
#ifndef STRAKE_CUDA_KERNELS_SORT_INTERFACE_H
#define STRAKE_CUDA_KERNELS_SORT_INTERFACE_H

/* A digit is a byte of a key's code, and its place is 0 for the lowest. */
enum { STRAKE_SORT_BINS = 256, STRAKE_SORT_MAX_PASSES = 9 };

enum { STRAKE_ORDER_INTEGERS, STRAKE_ORDER_REALS, STRAKE_ORDER_BIT_RANGE };

/* How keys become codes that ascend as unsigned numbers. sort_order.cu has the formulas. */
typedef struct strake_sort_order {
  uint64_t flip;
  uint64_t least_plain, plain_span; /* of reals: the codes that tie only with themselves */
  uint64_t range_mask;
  uint32_t rotation;
} strake_sort_order;

/* What the plan may use, beyond plain passes. The last three are also a round's `finish`. */
enum {
  STRAKE_SORT_ATOMIC_RANKS = 1,
  STRAKE_SORT_PREFETCH = 2,
  STRAKE_SORT_TIES = 4,
  STRAKE_SORT_WINDOWS = 8,
  STRAKE_SORT_BUCKETS = 16
};

enum { STRAKE_SORT_INPUT, STRAKE_SORT_SPARE, STRAKE_SORT_OUTPUT };

/* One launch of the passes. They alternate between the spare buffer and the output. */
typedef struct strake_sort_round {
  uint32_t passes, place[STRAKE_SORT_MAX_PASSES];
  uint32_t earlier; /* passes run before these */
  uint32_t source, source_is_coded;
  uint32_t ends_in_output; /* as keys; the spare buffer gets codes */
  uint32_t finish;
  uint32_t windows, group; /* each window or bucket takes `group` values of the sorted places... */
  uint64_t base;           /* ...counting from this code */
} strake_sort_round;

/* Zero before each sort. The tiles' status words follow it, and then any buckets' starts. */
typedef struct strake_sort_control {
  uint64_t bins[8][STRAKE_SORT_BINS]; /* for each place: the counts, then where each bin starts */
  /* For each pass, on lines of their own. */
  uint32_t ticket[2 * STRAKE_SORT_MAX_PASSES][32], done[2 * STRAKE_SORT_MAX_PASSES][32];
  uint32_t tied_places; /* a bit for each place where a code's digit may not be its rank's */
  uint32_t arrived, tie_work;
  uint32_t start_over; /* the shortcut gave up, so round 1 runs */
  strake_sort_round round[2];
  uint32_t is_arranged; /* see sort_arrange.cu */
} strake_sort_control;

enum { STRAKE_SORT_CONTROL_BYTES = (sizeof(strake_sort_control) + 255) / 256 * 256 };

typedef struct strake_sort_arguments {
  const char *keys, *values; /* with no `values`, an item's value is its index */
  char *sorted_keys, *sorted_values;
  char *spare_keys, *spare_values; /* or whole items, in the first */
  strake_sort_control *control;
  uint64_t n;
  uint32_t tiles, tile_items;
  uint32_t features;
  uint32_t window_bits; /* the codes in a window may differ in this many bits */
  uint32_t is_in_place; /* keys, values or both */
  strake_limit limit;
  strake_sort_order order;
} strake_sort_arguments;

/* For large values. The sort's own `values` get their places in the copy. */
typedef struct strake_arrange_arguments {
  const char *values;
  char *copy, *sorted;
  uint32_t is_in_place; /* then the copy is always made */
} strake_arrange_arguments;

/* A window's block, and what it holds. */
enum { STRAKE_WINDOW_THREADS = 256, STRAKE_WINDOW_ITEMS = 18, STRAKE_WINDOW_INDEX_BITS = 13 };

/* The most items in a bucket, the least that they may average, and the items for each block of
 * sort_gather.cu. */
enum { STRAKE_BUCKET_ROOM = 4096, STRAKE_BUCKET_LEAST_MEAN = 768, STRAKE_GATHER_TILE = 2048 };

#endif
