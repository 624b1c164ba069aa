/* The arguments of the kernels that merge and search. It follows interface.h. */
#ifndef STRAKE_CUDA_KERNELS_MERGE_INTERFACE_H
#define STRAKE_CUDA_KERNELS_MERGE_INTERFACE_H

/* Bits of a merge's KEEPS: the items that have no partner in the other array, one item of each
 * pair, and the other too. */
enum { STRAKE_KEEPS_A = 1, STRAKE_KEEPS_B = 2, STRAKE_KEEPS_PAIR = 4, STRAKE_KEEPS_PARTNER = 8 };

/* A merge's shared memory, outside its stage and its entries. */
enum { STRAKE_MERGE_FIXED_BYTES = 2048 };

typedef struct strake_merge_arguments {
  uint64_t a_n, b_n, capacity;
  strake_places a_keys, b_keys, keys, a_values, b_values, values;
  strake_column count;
  uint64_t *cuts; /* the items of `a` and of `b` before each tile, and the tile after the last */
  uint32_t tiles, tile_items;
  strake_tile_state state;
} strake_merge_arguments;

typedef struct strake_search_arguments {
  uint64_t n, sorted_n;
  strake_limit limit, sorted_limit;
  strake_places needles, sorted, lower, upper;
  uint64_t most_key;   /* for needles that are indices: the largest of the keys' type */
  uint32_t descending; /* likewise */
  uint32_t tile_needles;
  uint32_t table_items;  /* the most that are worth loading for scattered needles */
  uint32_t bound_blocks; /* of the earlier launch; any more take samples */
  uint64_t *bounds;      /* two for each tile's first needle, and for the last needle of all */
  uint32_t *has_samples;
  char *samples; /* the last key of each group of SAMPLE_GAP */
} strake_search_arguments;

#endif
