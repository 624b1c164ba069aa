#include "backend/cuda/plan_tiles.h"

#include "policy/arithmetic.h"
#include "policy/error.h"

enum { MAX_STAGED_ITEM = 128, SPARE_BYTES = 64, LINE_BYTES = 128, SMALL_TILE = 16 << 10 };

strake_tiles strake_lay_out_stage(const strake_view *in, size_t inputs, size_t staged_bytes) {
  strake_tiles tiles = {.stages_inputs = true};
  for (size_t k = 0; k < inputs; k++) {
    if (in[k].kind != STRAKE_VIEW_ARRAY) continue;
    const size_t size = strake_type_size(in[k].type);
    tiles.sizes[tiles.parts] = tiles.parts ? size : strake_max(size, staged_bytes);
    tiles.item_bytes += tiles.sizes[tiles.parts++];
    /* A staged array starts on a multiple of 16 bytes, which is too few for some types. */
    tiles.stages_inputs &= strake_type_align(in[k].type) <= 16;
  }
  if (tiles.parts && tiles.stages_inputs &&
      tiles.item_bytes <= strake_max(staged_bytes, MAX_STAGED_ITEM))
    return tiles;
  return (strake_tiles){.sizes = {staged_bytes}, .parts = 1, .item_bytes = staged_bytes};
}

/* A power of two. It is rounded down, unless that would take the scratch past 1% of the input. */
static size_t items_per_thread(const uint64_t *settings, size_t item_bytes) {
  const size_t threads = 32 * settings[STRAKE_GPU_SCAN_WARPS];
  const size_t bytes = settings[STRAKE_GPU_SCAN_THREAD_BYTES];
  const size_t items = strake_floor_power_of_two(bytes / item_bytes);
  const bool shrinks_too_far =
      threads * bytes >= SMALL_TILE && threads * items * item_bytes < SMALL_TILE;
  return shrinks_too_far ? 2 * items : items;
}

size_t strake_stage_bytes(const strake_tiles *tiles, size_t parts) {
  size_t bytes = 0;
  for (size_t i = 0; i < parts; i++)
    bytes += strake_round_up(32 * tiles->items * tiles->rounds * tiles->sizes[i] + SPARE_BYTES,
                             LINE_BYTES);
  return bytes;
}

static size_t warp_bytes(const strake_tiles *tiles) {
  return strake_stage_bytes(tiles, tiles->parts) + tiles->extra_bytes;
}

/* An upper bound on the bytes in a node's value. */
static size_t value_bytes(const strake_tiles *tiles) {
  const size_t count = strake_max(strake_type_align(tiles->accumulator), 16);
  return strake_type_size(tiles->accumulator) + (tiles->also_counts ? count : 0);
}

/* An upper bound on a block's shared memory outside its stages. */
static size_t fixed_bytes(const strake_tiles *tiles) {
  const size_t node = value_bytes(tiles) + strake_type_align(tiles->accumulator) + 32;
  return tiles->warps * (node + 136) + 49 * node + 512;
}

void strake_fit_tiles(const strake_cuda_plan *plan, size_t most_items, strake_tiles *tiles) {
  const uint64_t *settings = plan->row->settings;
  tiles->warps = settings[STRAKE_GPU_SCAN_WARPS];
  tiles->blocks = settings[STRAKE_GPU_SCAN_BLOCKS];
  tiles->items = strake_min(items_per_thread(settings, tiles->item_bytes), most_items);
  tiles->rounds = 1;
  /* A row covers many item sizes, so its tile shrinks where it would not fit. */
  while (tiles->warps > 1 &&
         tiles->warps * warp_bytes(tiles) + fixed_bytes(tiles) > plan->gpu->shared_bytes)
    tiles->warps /= 2;
}

strake_tiles strake_tiles_of_row(const strake_cuda_plan *plan, const strake_view *in, size_t inputs,
                                 size_t staged_bytes, strake_type accumulator) {
  strake_tiles tiles = strake_lay_out_stage(in, inputs, staged_bytes);
  tiles.accumulator = accumulator;
  strake_fit_tiles(plan, SIZE_MAX, &tiles);
  return tiles;
}

static void set_constants(const strake_cuda_plan *plan, const strake_tiles *tiles,
                          uint32_t *constants) {
  const strake_gpu *gpu = plan->gpu;
  const uint64_t *settings = plan->row->settings;
  const uint32_t sm = strake_kernel_sm(gpu);
  constants[WARPS] = (uint32_t)tiles->warps;
  constants[ITEMS] = (uint32_t)tiles->items;
  constants[ROUNDS] = (uint32_t)tiles->rounds;
  constants[PADDED_PITCH] = (uint32_t)tiles->padded_pitch;
  constants[BLOCKS] = (uint32_t)strake_min(tiles->blocks, strake_sm_blocks(gpu->sm));
  constants[LOAD] = (uint32_t)strake_min(settings[STRAKE_GPU_SCAN_LOAD], strake_best_load(gpu));
  constants[WORD] = (uint32_t)strake_min(gpu->word ? gpu->word : settings[STRAKE_GPU_SCAN_WORD],
                                         strake_widest_word(gpu->compiler, sm));
  constants[WINDOW] = (uint32_t)settings[STRAKE_GPU_SCAN_WINDOW];
  constants[STAGES_INPUTS] = tiles->stages_inputs;
  constants[WARP_BYTES] = (uint32_t)warp_bytes(tiles);
  constants[FIXED_BYTES] = (uint32_t)fixed_bytes(tiles);
  const size_t words = strake_divide_up(value_bytes(tiles), constants[WORD] - 4);
  constants[NODE_BYTES] =
      (uint32_t)(LINE_BYTES * strake_divide_up(words * constants[WORD], LINE_BYTES / 2));
}

strake_status strake_plan_tiles(strake_cuda_plan *plan, const strake_tiles *tiles, size_t rows,
                                size_t row_tiles, strake_tile_arguments *arguments,
                                strake_launch *launch) {
  if (rows * row_tiles > STRAKE_MAX_BLOCKS)
    return STRAKE_UNSUPPORTED("n is past the limit of 2^31 tiles of %zu items",
                              strake_tile_items(tiles));
  uint32_t *constants = launch->request.key.constants;
  set_constants(plan, tiles, constants);
  constants[HAS_LIMIT] = arguments->limit.bytes != 0;
  launch->blocks = (uint32_t)(rows * row_tiles);
  launch->threads = 32 * constants[WARPS];
  launch->shared_bytes = constants[WARPS] * constants[WARP_BYTES];

  arguments->row_tiles = (uint32_t)row_tiles;
  arguments->prefetch_tiles = (uint32_t)strake_divide_up(
      plan->row->settings[STRAKE_GPU_SCAN_PREFETCH], strake_tile_items(tiles) * tiles->item_bytes);
  launch->tile_state = &arguments->state;
  plan->tile_state_bytes = strake_max(plan->tile_state_bytes,
                                      rows * strake_tree_nodes(row_tiles) * constants[NODE_BYTES]);
  return STRAKE_OK;
}
