#include "tuning/tuner/gpu_proposals.h"

#include "policy/arithmetic.h"
#include "tuning/gpu_settings.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB

void strake_gpu_propose_fill(const strake_row *best, unsigned step, strake_candidates *candidates) {
  const uint64_t item = best->item.most;
  if (step == 1 && item <= 4)
    STRAKE_PROPOSE(best, STRAKE_GPU_FILL_USE, candidates, STRAKE_USE_MEMSET);
  if (step != 0) return;
  strake_row row = *best;
  row.settings[STRAKE_GPU_FILL_USE] = STRAKE_USE_KERNEL;
  for (uint64_t threads = 128; threads <= 512; threads *= 2) {
    row.settings[STRAKE_GPU_FILL_THREADS] = threads;
    STRAKE_PROPOSE(&row, STRAKE_GPU_FILL_THREAD_BYTES, candidates, 16, 32, 64, 128);
  }
}

void strake_gpu_propose_transform(const strake_row *best, unsigned step,
                                  strake_candidates *candidates) {
  if (step != 0) return;
  strake_row row = *best;
  for (uint64_t threads = 128; threads <= 512; threads *= 2) {
    row.settings[STRAKE_GPU_TRANSFORM_THREADS] = threads;
    STRAKE_PROPOSE(&row, STRAKE_GPU_TRANSFORM_THREAD_BYTES, candidates, 16, 32, 64);
  }
}

void strake_gpu_propose_find(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step != 0) return;
  strake_row row = *best;
  for (uint64_t threads = 128; threads <= 1024; threads *= 2) {
    row.settings[STRAKE_GPU_TRANSFORM_THREADS] = threads;
    STRAKE_PROPOSE(&row, STRAKE_GPU_TRANSFORM_THREAD_BYTES, candidates, 32, 64, 128);
  }
}

void strake_gpu_propose_top_k(const strake_row *best, unsigned step,
                              strake_candidates *candidates) {
  if (step == 0)
    strake_gpu_propose_histogram(best, step, candidates);
  else if (step == 1)
    STRAKE_PROPOSE(best, STRAKE_GPU_TOP_K_PREFETCH, candidates, 0, 1, 2);
  else if (step == 2)
    STRAKE_PROPOSE(best, STRAKE_GPU_TOP_K_CANDIDATES, candidates, 256, 512, 1024, 2048);
  else
    STRAKE_PROPOSE(best, STRAKE_GPU_TOP_K_PART, candidates, KIB(16), KIB(32), KIB(64), KIB(128));
}

void strake_gpu_propose_histogram(const strake_row *best, unsigned step,
                                  strake_candidates *candidates) {
  if (step == 0) {
    strake_row row = *best;
    for (uint64_t threads = 256; threads <= 1024; threads *= 2) {
      row.settings[STRAKE_GPU_TRANSFORM_THREADS] = threads;
      row.settings[STRAKE_GPU_HISTOGRAM_BLOCKS] = 1024 / threads;
      STRAKE_PROPOSE(&row, STRAKE_GPU_TRANSFORM_THREAD_BYTES, candidates, 16, 32, 64, 128);
    }
  } else if (step == 1) {
    const uint64_t blocks = best->settings[STRAKE_GPU_HISTOGRAM_BLOCKS];
    STRAKE_PROPOSE(best, STRAKE_GPU_HISTOGRAM_BLOCKS, candidates, (blocks + 1) / 2,
                   strake_min(2 * blocks, 16));
  } else if (step == 2) {
    STRAKE_PROPOSE(best, STRAKE_GPU_HISTOGRAM_TABLE, candidates, 0, KIB(20), KIB(40));
  } else if (best->size.least < KIB(64)) {
    STRAKE_PROPOSE(best, STRAKE_GPU_HISTOGRAM_ONE_BLOCK, candidates, KIB(4), KIB(16), KIB(64));
  }
}

void strake_gpu_propose_transform_segments(const strake_row *best, unsigned step,
                                           strake_candidates *candidates) {
  strake_row row = *best;
  for (uint64_t search = STRAKE_SEARCH_IN_TILE; search <= STRAKE_SEARCH_AHEAD; search++) {
    row.settings[STRAKE_GPU_TRANSFORM_SEARCH] = search;
    strake_gpu_propose_transform(&row, step, candidates);
  }
}

/* As many blocks as shared memory holds, while each thread may still have 64 registers. */
static uint64_t blocks_that_fit(uint32_t sm, uint64_t threads, uint64_t tile) {
  const uint64_t by_memory = strake_sm_shared_bytes(sm) / (tile + 4 * threads + KIB(2));
  return strake_max(1, strake_min(strake_min(by_memory, 1024 / threads), strake_sm_blocks(sm)));
}

static void propose_tiles(const strake_row *best, uint64_t largest_problem,
                          strake_candidates *candidates) {
  /* Each tile takes 128 bytes of scratch, which must stay under 1 MiB plus 1% of the input. */
  const uint64_t smallest = largest_problem > MIB(8)    ? KIB(16)
                            : largest_problem > KIB(16) ? KIB(4)
                                                        : KIB(2);
  const uint64_t largest = largest_problem > KIB(16) ? KIB(64) : KIB(16);
  strake_row row = *best;
  for (uint64_t warps = 1; warps <= 16; warps *= 2) {
    for (uint64_t bytes = 16; bytes <= 512; bytes *= 2) {
      const uint64_t tile = 32 * warps * bytes;
      if (tile < smallest || tile > largest || (bytes == 512 && warps < 2)) continue;
      row.settings[STRAKE_GPU_SCAN_WARPS] = warps;
      row.settings[STRAKE_GPU_SCAN_THREAD_BYTES] = bytes;
      row.settings[STRAKE_GPU_SCAN_BLOCKS] = blocks_that_fit(row.target, 32 * warps, tile);
      if (bytes / best->item.most <= 256) strake_propose(&row, candidates);
    }
  }
}

static void propose_scan(const strake_row *best, uint64_t largest_problem, unsigned step,
                         strake_candidates *candidates) {
  if (step == 0) {
    propose_tiles(best, largest_problem, candidates);
  } else if (step == 1) {
    if (largest_problem > KIB(16))
      STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_WINDOW, candidates, 0, 1, 2, 3, 4, 5);
  } else if (step == 2) {
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_LOAD, candidates, STRAKE_LOAD_PLAIN, STRAKE_LOAD_ASYNC,
                   STRAKE_LOAD_BULK);
    /* Only bulk loads prefetch, and they may win only with it. */
    strake_row bulk = *best;
    bulk.settings[STRAKE_GPU_SCAN_LOAD] = STRAKE_LOAD_BULK;
    if (largest_problem > KIB(16))
      STRAKE_PROPOSE(&bulk, STRAKE_GPU_SCAN_PREFETCH, candidates, 0, 1, MIB(1), MIB(2), MIB(4),
                     MIB(8));
  } else {
    const uint64_t blocks = best->settings[STRAKE_GPU_SCAN_BLOCKS];
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_WORD, candidates, 8, 16);
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_BLOCKS, candidates, (blocks + 1) / 2, blocks + blocks / 2);
  }
}

void strake_gpu_propose_scan(const strake_row *best, unsigned step, strake_candidates *candidates) {
  propose_scan(best, best->size.most, step, candidates);
}

/* In registers there is no stage to load, and no look-back. */
void strake_gpu_propose_reduce(const strake_row *best, unsigned step,
                               strake_candidates *candidates) {
  if (step != 1 && step != 2) propose_scan(best, best->size.most, step, candidates);
}

/* A scan of rows goes by the size of one, which says nothing of how many there are. */
void strake_gpu_propose_scan_rows(const strake_row *best, unsigned step,
                                  strake_candidates *candidates) {
  propose_scan(best, UINT64_MAX, step, candidates);
}

/* The planner cuts `items` and `blocks` to what fits. */
void strake_gpu_propose_sort_segments(const strake_row *best, unsigned step,
                                      strake_candidates *candidates) {
  const uint64_t blocks = best->settings[STRAKE_GPU_MERGE_SORT_BLOCKS];
  if (step == 0) {
    strake_row row = *best;
    for (uint64_t threads = 128; threads <= 512; threads *= 2) {
      row.settings[STRAKE_GPU_MERGE_SORT_THREADS] = threads;
      row.settings[STRAKE_GPU_MERGE_SORT_BLOCKS] = 1024 / threads;
      STRAKE_PROPOSE(&row, STRAKE_GPU_MERGE_SORT_ITEMS, candidates, 9, 13, 17);
      if (best->item.most <= 8) STRAKE_PROPOSE(&row, STRAKE_GPU_MERGE_SORT_ITEMS, candidates, 23);
    }
  } else if (step == 1) {
    STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_SORT_BLOCKS, candidates, (3 * blocks + 3) / 4,
                   strake_min(blocks + (blocks + 3) / 4, 16));
  } else if (best->size.most > KIB(64)) {
    if (step == 2) STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_SORT_WAYS, candidates, 2, 4, 8);
    if (step == 3) STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_SORT_PREFETCH, candidates, 0, 1);
  }
}

void strake_gpu_propose_sort(const strake_row *best, unsigned step, strake_candidates *candidates) {
  /* A thread has an odd number of items. */
  static const uint64_t counts[] = {3, 5, 7, 11, 17, 25, 33, 41, 51, 63, 81};
  const uint64_t item = strake_round_up(best->item.most, 4);
  if (step == 0) {
    for (size_t i = 0; i < STRAKE_COUNT_OF(counts) && counts[i] * item <= 328; i++)
      STRAKE_PROPOSE(best, STRAKE_GPU_SORT_THREAD_BYTES, candidates, counts[i] * item);
  } else if (step == 1) {
    STRAKE_PROPOSE(best, STRAKE_GPU_SORT_SHORTCUTS, candidates, 0, 1);
    STRAKE_PROPOSE(best, STRAKE_GPU_SORT_PREFETCH, candidates, 0, 1);
  } else if (step == 2) {
    STRAKE_PROPOSE(best, STRAKE_GPU_SORT_RANKS, candidates, STRAKE_RANK_BY_BALLOTS,
                   STRAKE_RANK_BY_ATOMICS);
  } else if (best->size.least < 8192 * item) {
    STRAKE_PROPOSE(best, STRAKE_GPU_SORT_ONE_BLOCK, candidates, 2048, 4096, 8192);
  }
}
