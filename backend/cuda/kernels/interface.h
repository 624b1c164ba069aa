/* The kernels' arguments. Planners and kernels both read this file. A kernel's parameters are its
 * struct and then its views, and signature.cu checks them against the plan's. */
#ifndef STRAKE_CUDA_KERNELS_INTERFACE_H
#define STRAKE_CUDA_KERNELS_INTERFACE_H

/* One step of the hash of a kernel's parameter sizes, which starts from 1. */
#define STRAKE_SIGN(signature, bytes) ((uint32_t)(signature)*16411u + (uint32_t)(bytes))

/* An integer in memory that caps a call's n. */
typedef struct strake_limit {
  const void *data;
  uint32_t bytes;
  uint32_t is_signed;
} strake_limit;

/* The memory through which a launch's tiles pass their totals. One tile needs none. */
typedef struct strake_tile_state {
  uint32_t *next_tile; /* 0 between launches */
  char *nodes;
  uint32_t epoch; /* above 0, and in no node yet */
} strake_tile_state;

typedef struct strake_divisor {
  uint64_t value;
  uint64_t reciprocal; /* UINT64_MAX / value */
} strake_divisor;

typedef struct strake_fill_arguments {
  char *first;
  int64_t bytes;
  uint64_t vectors;
  strake_divisor vectors_per_run;
  strake_divisor period;
} strake_fill_arguments;

typedef struct strake_fill_dimension {
  strake_divisor extent;
  uint64_t stride;
} strake_fill_dimension;

typedef struct strake_pack_arguments {
  uint64_t n;
  uint64_t packs; /* in all n items */
  uint64_t head;  /* items before the first pack */
  uint64_t tail;  /* the fewest items after the last */
  strake_limit limit;
} strake_pack_arguments;

/* Of a transform by offsets, and of the search that may precede it. */
typedef struct strake_offset_arguments {
  const char *offsets;
  int64_t offset_stride;
  uint64_t offset_base;
  uint64_t segments;
  uint64_t *tile_segments; /* the segment in which each tile starts, and the tile after the last */
  int64_t origin;          /* the first tile's first item, which may lie before item 0 */
  uint32_t tiles;
  uint32_t tile_items;
} strake_offset_arguments;

typedef struct strake_tile_arguments {
  uint64_t n;
  uint32_t row_tiles; /* all the tiles, if there are no rows */
  uint32_t prefetch_tiles;
  strake_tile_state state;
  strake_limit limit;
} strake_tile_arguments;

typedef struct strake_scan_arguments {
  strake_tile_arguments tiles;
  uint64_t row_length;
  uint64_t row_state_bytes;
  uint64_t segments;
  uint64_t offset_base;
  char *totals;
  int64_t total_stride;
  char *marks; /* keys or offsets */
  int64_t mark_stride;
} strake_scan_arguments;

typedef struct strake_copy_if_arguments {
  strake_tile_arguments tiles;
  uint64_t capacity;
  void *count;
  uint32_t count_bytes;
} strake_copy_if_arguments;

typedef struct strake_gather_arguments {
  uint64_t n;
  const void *indices;
  const char *from;
  int64_t from_stride;
  char *to;
  int64_t to_stride;
  strake_limit limit;
} strake_gather_arguments;

#endif
