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
  uint32_t *next_tile; /* 0 between launches, as is the rest of its 128-byte line */
  char *nodes;
  uint32_t epoch; /* above 0, and in no node yet */
} strake_tile_state;

/* A view whose layout is known only when the kernel runs. */
typedef struct strake_column {
  char *data;
  int64_t stride;
  uint32_t bytes; /* in an item; 0: there is no such view */
} strake_column;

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

/* Of a transform by offsets, and of the search that may precede any call by offsets. */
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

/* With over this many offsets for each of its places, a tile does not visit them all. */
enum { STRAKE_CROWDED = 4 };
/* How many a thread reads together. A block that can so read all of them needs no search. */
enum { STRAKE_OFFSETS_AT_ONCE = 3 };

typedef struct strake_scan_arguments {
  strake_tile_arguments tiles;
  uint64_t row_length;
  uint64_t row_state_bytes;
  uint64_t segments;
  uint64_t offset_base;
  char *totals;
  int64_t total_stride;
  strake_column at;
  char *marks; /* keys or offsets */
  int64_t mark_stride;
  const uint64_t
      *tile_segments;          /* if an earlier launch searched: the last offset before each tile */
  uint32_t fills_empty_totals; /* whether a reduction does that, rather than an earlier launch */
} strake_scan_arguments;

typedef struct strake_find_arguments {
  strake_tile_state state;
  strake_column at;
} strake_find_arguments;

typedef struct strake_reduce_by_key_arguments {
  strake_tile_arguments tiles;
  uint64_t capacity;
  uint32_t dense_prefetch_tiles; /* like tiles.prefetch_tiles, but only from a tile in which... */
  uint32_t dense_heads;          /* ...a warp has this many heads */
  strake_column keys[4], out_keys[4];
  strake_column totals, starts, count;
} strake_reduce_by_key_arguments;

typedef struct strake_places {
  char *data;
  int64_t stride;
} strake_places;

/* How a partition came out. */
typedef struct strake_split {
  uint64_t kept;
  uint64_t rejected;
} strake_split;

typedef struct strake_select_arguments {
  strake_tile_arguments tiles;
  uint64_t capacity;
  void *count;
  uint32_t count_bytes;
  strake_split *split; /* optional */
  strake_places rest[4];
} strake_select_arguments;

typedef struct strake_append_arguments {
  const strake_split *split;
  const char *from; /* aligned to 16 */
  strake_places to;
} strake_append_arguments;

/* How a histogram finds an item's bin, where a block counts, and what it has beside the inputs. */
enum {
  STRAKE_BY_VALUE,
  STRAKE_BY_FUNCTION,
  STRAKE_BY_EDGES,
  STRAKE_BY_RECIPROCAL,
  STRAKE_BY_DIVISION
};
enum { STRAKE_TABLE_OF_BINS, STRAKE_TABLE_OF_BYTES, STRAKE_CACHE_OF_BINS, STRAKE_NO_TABLE };
enum { STRAKE_ONLY_COUNTS, STRAKE_READS_WEIGHTS, STRAKE_WRITES_BINS };

typedef struct strake_histogram_arguments {
  uint64_t bins;
  char *out;
  int64_t out_stride;
  const char *edges;
  int64_t edge_stride;
  double low, high, real_bins, width, reciprocal;
  uint32_t counters;     /* in shared memory, with all their copies */
  uint32_t copies;       /* a power of two up to 32 */
  uint32_t edges_offset; /* of their copy in shared memory; 0: there is none */
  uint32_t clears;       /* whether the launch is one block, which clears `out` itself */
} strake_histogram_arguments;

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
