/* The merge sort's arguments, and the memory through which its kernels agree. */
#ifndef STRAKE_CUDA_KERNELS_MERGE_SORT_INTERFACE_H
#define STRAKE_CUDA_KERNELS_MERGE_SORT_INTERFACE_H

/* How keys are compared. Distant keys are large, so their indices move in their place. */
enum {
  STRAKE_KEYS_INTEGER,
  STRAKE_KEYS_BIT_RANGE,
  STRAKE_KEYS_REAL,
  STRAKE_KEYS_NANS_LAST,
  STRAKE_KEYS_NANS_FIRST,
  STRAKE_KEYS_BY_LESS,
  STRAKE_KEYS_DISTANT
};

/* What moves with a key. Distant values are gathered by their indices at the end. */
enum {
  STRAKE_VALUES_NONE,
  STRAKE_VALUES_CARRIED,
  STRAKE_VALUES_INDEX,
  STRAKE_VALUES_POSITION,
  STRAKE_VALUES_DISTANT
};

enum { STRAKE_MAX_WAYS = 8, STRAKE_SPLITS_IN_WARP = 31 };

typedef struct strake_item_places {
  strake_places keys, values;
} strake_item_places;

/* With offsets, this is zero before each sort, as are the spans and the heads. */
typedef struct strake_merge_sort_control {
  uint64_t long_tiles, longest;
  uint32_t has_wrong_offsets;
  uint32_t has_no_order; /* `less` contradicted itself, so the passes only copy */
} strake_merge_sort_control;

/* The short segments that start in one span of items: where they start and end, and where the last
 * of them starts. There are none if `end` is not above `first`. */
typedef struct strake_segment_span {
  uint64_t first, last, end;
} strake_segment_span;

/* One tile of a long segment. */
typedef struct strake_long_tile {
  uint64_t start, length; /* of the segment */
  uint64_t number;        /* in it */
} strake_long_tile;

/* What one tile of a pass merges. */
typedef struct strake_tile_split {
  uint64_t from[STRAKE_MAX_WAYS]; /* where its part of each run starts */
  uint32_t end[STRAKE_MAX_WAYS];  /* of that part, with all laid end to end */
  uint64_t to;
  uint32_t count; /* 0: the tile has no more passes */
  uint32_t passes_left;
} strake_tile_split;

typedef struct strake_merge_sort_arguments {
  strake_item_places input, output;
  strake_item_places buffers[2]; /* the last pass reads the first. The second may be the output */
  uint64_t n;
  strake_limit limit;
  uint64_t flip, mask; /* a built-in key's bits to invert, and those that count */

  uint64_t row_length;
  uint32_t row_tiles; /* 0 if rows are short. Then a tile has whole rows, each with its padding */
  uint32_t tile_rows, row_padding;
  uint32_t reciprocal; /* 2^32 / row_length, rounded up */

  uint32_t span_items;
  uint32_t tile_items; /* in a long segment */
  uint32_t long_tiles; /* with offsets, the most that there can be */
  uint32_t prefetch_tiles;
  uint32_t pass;
  strake_merge_sort_control *control; /* NULL if there are neither offsets nor passes */
  strake_segment_span *spans;
  uint32_t *heads; /* a bit for each item that starts a segment */
  strake_long_tile *long_list;
  strake_tile_split *splits;
} strake_merge_sort_arguments;

#endif
