#include "policy/arithmetic.h"
#include "tuning/gpu_settings.h"
#include "tuning/tuner/space.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB

static const strake_grid fill = {
    .items = {{{1, 1}, 1}, {{2, 2}, 2}, {{4, 4}, 4}, {{3, 96}, 12}, {{97, UINT64_MAX}, 1000}},
    .sizes = {{{0, KIB(256)}, KIB(16)},
              {{KIB(256), MIB(64)}, MIB(4)},
              {{MIB(64), UINT64_MAX}, MIB(1024)}}};

static const strake_grid fill_rows = {
    .items = {{{1, 4}, 4}},
    .sizes = {{{0, 256}, 48}, {{256, KIB(2)}, 1000}, {{KIB(2), UINT64_MAX}, 4000}}};

static const strake_grid transform = {
    .items = {{{1, 1}, 1}, {{2, 2}, 2}, {{3, 4}, 4}, {{5, 8}, 8}},
    .sizes = {
        {{0, MIB(1)}, KIB(256)}, {{MIB(1), MIB(32)}, MIB(8)}, {{MIB(32), UINT64_MAX}, MIB(1024)}}};

static const strake_grid scan = {
    .items = {{{3, 4}, 4}, {{5, 8}, 8}, {{1, 1}, 1}, {{2, 2}, 2}, {{9, 12}, 12}, {{13, 16}, 16}},
    .sizes = {{{0, KIB(4)}, KIB(4)},
              {{KIB(4), KIB(16)}, KIB(16)},
              {{KIB(16), KIB(512)}, KIB(256)},
              {{KIB(512), MIB(2)}, MIB(1)},
              {{MIB(2), MIB(8)}, MIB(4)},
              {{MIB(8), MIB(32)}, MIB(16)},
              {{MIB(32), MIB(128)}, MIB(64)},
              {{MIB(128), UINT64_MAX}, MIB(1024)}}};

static const strake_grid scan_rows = {
    .items = {{{3, 4}, 4}},
    .sizes = {
        {{0, 64}, 28}, {{64, 512}, 400}, {{512, KIB(8)}, 4000}, {{KIB(8), UINT64_MAX}, KIB(512)}}};

static const strake_grid scan_like = {
    .items = {{{3, 4}, 4}, {{5, 8}, 8}},
    .sizes = {{{0, MIB(8)}, MIB(1)}, {{MIB(8), UINT64_MAX}, MIB(1024)}}};

/* A scan of rows goes by the size of one, which says nothing of how many there are. */
static uint64_t largest_problem(const strake_row *row) {
  return row->algorithm == STRAKE_SCAN_ROWS ? UINT64_MAX : row->size.most;
}

static void propose_fill(const strake_row *best, unsigned step, strake_candidates *candidates) {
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

static void propose_transform(const strake_row *best, unsigned step,
                              strake_candidates *candidates) {
  if (step != 0) return;
  strake_row row = *best;
  for (uint64_t threads = 128; threads <= 512; threads *= 2) {
    row.settings[STRAKE_GPU_TRANSFORM_THREADS] = threads;
    STRAKE_PROPOSE(&row, STRAKE_GPU_TRANSFORM_THREAD_BYTES, candidates, 16, 32, 64);
  }
}

/* As many blocks as shared memory holds, while each thread may still have 64 registers. */
static uint64_t blocks_that_fit(uint32_t sm, uint64_t threads, uint64_t tile) {
  const uint64_t by_memory = strake_sm_shared_bytes(sm) / (tile + 4 * threads + KIB(2));
  return strake_max(1, strake_min(strake_min(by_memory, 1024 / threads), strake_sm_blocks(sm)));
}

static void propose_tiles(const strake_row *best, strake_candidates *candidates) {
  /* Each tile takes 128 bytes of scratch, which must stay under 1 MiB plus 1% of the input. */
  const uint64_t smallest = largest_problem(best) > MIB(8)    ? KIB(16)
                            : largest_problem(best) > KIB(16) ? KIB(4)
                                                              : KIB(2);
  const uint64_t largest = largest_problem(best) > KIB(16) ? KIB(64) : KIB(16);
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

static void propose_scan(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step == 0) {
    propose_tiles(best, candidates);
  } else if (step == 1) {
    if (largest_problem(best) > KIB(16))
      STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_WINDOW, candidates, 0, 1, 2, 3, 4, 5);
  } else if (step == 2) {
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_LOAD, candidates, STRAKE_LOAD_PLAIN, STRAKE_LOAD_ASYNC,
                   STRAKE_LOAD_BULK);
    /* Only bulk loads prefetch, and they may win only with it. */
    strake_row bulk = *best;
    bulk.settings[STRAKE_GPU_SCAN_LOAD] = STRAKE_LOAD_BULK;
    if (largest_problem(best) > KIB(16))
      STRAKE_PROPOSE(&bulk, STRAKE_GPU_SCAN_PREFETCH, candidates, 0, 1, MIB(1), MIB(2), MIB(4),
                     MIB(8));
  } else {
    const uint64_t blocks = best->settings[STRAKE_GPU_SCAN_BLOCKS];
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_WORD, candidates, 8, 16);
    STRAKE_PROPOSE(best, STRAKE_GPU_SCAN_BLOCKS, candidates, (blocks + 1) / 2, blocks + blocks / 2);
  }
}

static void propose(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (best->algorithm >= STRAKE_SCAN)
    propose_scan(best, step, candidates);
  else if (best->algorithm == STRAKE_TRANSFORM)
    propose_transform(best, step, candidates);
  else
    propose_fill(best, step, candidates);
}

const strake_space strake_gpu_space = {.grids = {[STRAKE_FILL] = &fill,
                                                 [STRAKE_FILL_ROWS] = &fill_rows,
                                                 [STRAKE_TRANSFORM] = &transform,
                                                 [STRAKE_SCAN] = &scan,
                                                 [STRAKE_SCAN_ROWS] = &scan_rows,
                                                 [STRAKE_SCAN_SEGMENTS] = &scan_like,
                                                 [STRAKE_REDUCE] = &scan_like,
                                                 [STRAKE_COPY_IF] = &scan_like},
                                       .array_bytes = MIB(1024),
                                       .evicts_cache = true,
                                       .margin = 0.005,
                                       .propose = propose};
