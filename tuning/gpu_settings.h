/* The settings in a GPU's rows, and what each SM is able to do. */
#ifndef STRAKE_TUNING_GPU_SETTINGS_H
#define STRAKE_TUNING_GPU_SETTINGS_H

#include "tuning/row.h"

/* Places in a row's settings. */
enum { STRAKE_GPU_FILL_USE, STRAKE_GPU_FILL_THREADS, STRAKE_GPU_FILL_THREAD_BYTES };
enum {
  STRAKE_GPU_TRANSFORM_THREADS,
  STRAKE_GPU_TRANSFORM_THREAD_BYTES,
  STRAKE_GPU_TRANSFORM_SEARCH
};
enum {
  STRAKE_GPU_SCAN_WARPS,
  STRAKE_GPU_SCAN_THREAD_BYTES,
  STRAKE_GPU_SCAN_BLOCKS,
  STRAKE_GPU_SCAN_LOAD,
  STRAKE_GPU_SCAN_WORD,
  STRAKE_GPU_SCAN_WINDOW,
  STRAKE_GPU_SCAN_PREFETCH
};

enum {
  STRAKE_GPU_SORT_THREAD_BYTES,
  STRAKE_GPU_SORT_ONE_BLOCK,
  STRAKE_GPU_SORT_RANKS,
  STRAKE_GPU_SORT_SHORTCUTS,
  STRAKE_GPU_SORT_PREFETCH
};

enum {
  STRAKE_GPU_MERGE_SORT_THREADS,
  STRAKE_GPU_MERGE_SORT_ITEMS,
  STRAKE_GPU_MERGE_SORT_BLOCKS,
  STRAKE_GPU_MERGE_SORT_WAYS,
  STRAKE_GPU_MERGE_SORT_PREFETCH
};

/* After a transform's two. */
enum {
  STRAKE_GPU_HISTOGRAM_BLOCKS = 2,
  STRAKE_GPU_HISTOGRAM_TABLE,
  STRAKE_GPU_HISTOGRAM_ONE_BLOCK
};

/* After a transform's two. */
enum {
  STRAKE_GPU_TOP_K_BLOCKS = STRAKE_GPU_HISTOGRAM_BLOCKS,
  STRAKE_GPU_TOP_K_CANDIDATES,
  STRAKE_GPU_TOP_K_PART,
  STRAKE_GPU_TOP_K_PREFETCH
};

enum { STRAKE_RANK_BY_BALLOTS, STRAKE_RANK_BY_ATOMICS };
enum { STRAKE_SEARCH_IN_TILE, STRAKE_SEARCH_AHEAD };
enum { STRAKE_USE_MEMSET, STRAKE_USE_KERNEL };

/* Each needs a newer SM than the one before. */
enum { STRAKE_LOAD_PLAIN, STRAKE_LOAD_ASYNC, STRAKE_LOAD_BULK };

/* In these, STRAKE_TARGET_ANY_GPU gets what every SM can do. */
uint32_t strake_sm_best_load(uint32_t sm);
uint32_t strake_sm_threads(uint32_t sm);      /* resident at once */
uint32_t strake_sm_blocks(uint32_t sm);       /* resident at once */
uint32_t strake_sm_shared_bytes(uint32_t sm); /* the most that one block may have */

/* Bytes in the widest atomic tile-state word. `compiler` is NVRTC's version: 1203 for 12.3. */
uint32_t strake_widest_word(uint32_t compiler, uint32_t sm);

#endif
