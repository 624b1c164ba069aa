/* What the plans of scans and selects share: a row's tile, fitted to the job and the GPU. */
#ifndef STRAKE_CUDA_PLAN_TILES_H
#define STRAKE_CUDA_PLAN_TILES_H

#include "backend/cuda/run.h"
#include "embedded.h"

/* The first constants of every tiled kernel. */
enum {
  WARPS,
  ITEMS,
  ROUNDS,
  PADDED_PITCH,
  BLOCKS,
  LOAD,
  WORD,
  WINDOW,
  STAGES_INPUTS,
  WARP_BYTES,
  FIXED_BYTES,
  NODE_BYTES,
  HAS_LIMIT,
  STRAKE_TILE_CONSTANT_COUNT
};
#define STRAKE_TILE_CONSTANTS                                                                 \
  STRAKE_CONSTANT(WARPS), STRAKE_CONSTANT(ITEMS), STRAKE_CONSTANT(ROUNDS),                    \
      STRAKE_CONSTANT(PADDED_PITCH), STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(LOAD),          \
      STRAKE_CONSTANT(WORD), STRAKE_CONSTANT(WINDOW), STRAKE_CONSTANT(STAGES_INPUTS),         \
      STRAKE_CONSTANT(WARP_BYTES), STRAKE_CONSTANT(FIXED_BYTES), STRAKE_CONSTANT(NODE_BYTES), \
      STRAKE_CONSTANT(HAS_LIMIT)

/* And its first files. */
#define STRAKE_TILE_FILES                                                            \
  strake_text_cuda_bytes, strake_text_cuda_limit, strake_text_cuda_views,            \
      strake_text_cuda_staging, strake_text_cuda_warp_stage, strake_text_cuda_nodes, \
      strake_text_cuda_tile_state, strake_text_cuda_tile_tree, strake_text_cuda_tickets

typedef struct strake_tiles {
  /* What one item takes in each part of a warp's stage, as warp_stage.cu lays it out. */
  size_t sizes[STRAKE_MAX_INPUTS + STRAKE_MAX_KEYS];
  size_t parts;
  size_t item_bytes;
  bool stages_inputs;
  size_t extra_bytes; /* after the parts: a multiple of 128 */
  strake_type accumulator;
  bool also_counts; /* whether a node has a count beside its accumulator */

  size_t warps;
  size_t blocks;
  size_t items; /* of a thread, in each round */
  size_t rounds;
  size_t padded_pitch;
} strake_tiles;

/* From the plan's row, for a kernel that loads `in`, and turns them into items of `staged_bytes`.
 */
strake_tiles strake_tiles_of_row(const strake_cuda_plan *plan, const strake_view *in, size_t inputs,
                                 size_t staged_bytes, strake_type accumulator);

/* The same in two steps, for a kernel that adds parts of its own between them. */
strake_tiles strake_lay_out_stage(const strake_view *in, size_t inputs, size_t staged_bytes);
void strake_fit_tiles(const strake_cuda_plan *plan, size_t most_items, strake_tiles *tiles);

static inline void strake_add_stage_part(strake_tiles *tiles, size_t item_bytes) {
  tiles->sizes[tiles->parts++] = item_bytes;
  tiles->item_bytes += item_bytes;
}

/* The bytes in the first `parts` of a warp's stage. */
size_t strake_stage_bytes(const strake_tiles *tiles, size_t parts);

static inline size_t strake_tile_items(const strake_tiles *tiles) {
  return 32 * tiles->warps * tiles->items * tiles->rounds;
}

/* Sets the launch's sizes and tile constants, and asks for tile state, for `rows` chains of
 * `row_tiles` tiles. `arguments` has its n and limit, and gets the rest. UNSUPPORTED if that is too
 * many tiles. */
strake_status strake_plan_tiles(strake_cuda_plan *plan, const strake_tiles *tiles, size_t rows,
                                size_t row_tiles, strake_tile_arguments *arguments,
                                strake_launch *launch);

#endif
