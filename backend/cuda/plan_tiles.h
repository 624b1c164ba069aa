/* What the plans of scans and copy_if share: a row's tile, fitted to the job and the GPU. */
#ifndef STRAKE_CUDA_PLAN_TILES_H
#define STRAKE_CUDA_PLAN_TILES_H

#include "backend/cuda/plan.h"

/* The first constants of every tiled kernel. */
#define STRAKE_TILE_CONSTANTS                                                                      \
  "WARPS", "ITEMS", "ROUNDS", "PADDED_PITCH", "BLOCKS", "LOAD", "WORD", "WINDOW", "STAGES_INPUTS", \
      "WARP_BYTES", "IS_LARGE"
enum { STRAKE_TILE_CONSTANT_COUNT = 11 };

typedef struct strake_tiles {
  /* What one item takes in each part of a warp's stage, as warp_stage.cu lays it out. */
  size_t sizes[STRAKE_MAX_INPUTS];
  size_t parts;
  size_t item_bytes;
  bool stages_inputs;
  strake_type accumulator;

  size_t warps;
  size_t blocks;
  size_t items; /* of a thread, in each round */
  size_t rounds;
  size_t padded_pitch;
} strake_tiles;

/* For a kernel that loads `in`, and turns them into items of `staged_bytes`. */
strake_tiles strake_tiles_of_row(const strake_gpu *gpu, const strake_row *row,
                                 const strake_view *in, size_t inputs, size_t staged_bytes,
                                 strake_type accumulator);

static inline size_t strake_tile_items(const strake_tiles *tiles) {
  return 32 * tiles->warps * tiles->items * tiles->rounds;
}

/* Sets the launch's sizes and tile constants. UNSUPPORTED if there are too many blocks. */
strake_status strake_tiles_launch(const strake_gpu *gpu, const strake_tiles *tiles, size_t blocks,
                                  strake_launch *launch);

/* After that: scratch for a chain of `count` tiles, and how far ahead to prefetch. */
size_t strake_tiles_slot_bytes(const strake_tiles *tiles, const strake_launch *launch,
                               size_t count);
uint32_t strake_tiles_prefetch(const strake_tiles *tiles, const strake_launch *launch);

#endif
