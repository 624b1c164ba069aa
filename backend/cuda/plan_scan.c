#include "backend/cuda/nvrtc.h"
#include "backend/cuda/plan.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

enum { WARPS, ITEMS, BLOCKS, LOAD, WORD, WINDOW, STAGES_INPUTS, WARP_BYTES, IS_LARGE };
enum { MAX_STAGED_ITEM = 128, LINE_BYTES = 128, SMALL_TILE = 16 << 10 };

static const char *const files[] = {strake_text_cuda_bytes,         strake_text_cuda_views,
                                    strake_text_cuda_staging,       strake_text_cuda_nodes,
                                    strake_text_cuda_thread_sweeps, strake_text_cuda_slots,
                                    strake_text_cuda_tile_tree,     strake_text_cuda_scan_items,
                                    strake_text_cuda_scan,          NULL};
static const strake_kernel_text text = {"cuda scan",
                                        files,
                                        {"WARPS", "ITEMS", "BLOCKS", "LOAD", "WORD", "WINDOW",
                                         "STAGES_INPUTS", "WARP_BYTES", "IS_LARGE"}};

/* What one item takes in each part of a warp's shared memory, as scan_items.cu lays it out. */
typedef struct stage_layout {
  size_t sizes[STRAKE_MAX_INPUTS];
  size_t parts;
  size_t item_bytes;
  bool stages_inputs;
} stage_layout;

static stage_layout lay_out_stage(const strake_scan_job *job, size_t accumulator) {
  stage_layout layout = {.stages_inputs = true};
  for (size_t k = 0; k < job->map_inputs; k++) {
    if (job->in[k].kind != STRAKE_VIEW_ARRAY) continue;
    const size_t size = (size_t)job->in[k].stride;
    layout.sizes[layout.parts] = layout.parts ? size : strake_max(size, accumulator);
    layout.item_bytes += layout.sizes[layout.parts++];
  }
  /* A staged array starts on a multiple of 32 bytes, which is too few for some types. */
  bool is_overaligned = false;
  for (size_t k = 0; k < job->map_inputs; k++)
    is_overaligned |= strake_type_align(job->in[k].type) > 32;
  if (layout.parts && !is_overaligned &&
      layout.item_bytes <= strake_max(accumulator, MAX_STAGED_ITEM))
    return layout;
  return (stage_layout){.sizes = {accumulator}, .parts = 1, .item_bytes = accumulator};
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

static size_t warp_bytes(const stage_layout *layout, size_t items) {
  size_t bytes = 0;
  for (size_t i = 0; i < layout->parts; i++)
    bytes += strake_round_up(32 * items * layout->sizes[i] + 16, LINE_BYTES);
  return bytes;
}

/* An upper bound on the kernel's other shared memory. */
static size_t fixed_shared_bytes(strake_type accumulator, size_t warps) {
  const size_t node = strake_type_size(accumulator) + strake_type_align(accumulator) + 32;
  return (49 + warps) * node + 8 * warps + 512;
}

static size_t slot_bytes(size_t accumulator, size_t word, size_t tiles) {
  if (tiles == 1) return 0;
  size_t slots = 0;
  for (; tiles; tiles /= 32) slots += tiles;
  const size_t words = strake_divide_up(accumulator, word - 4);
  return slots * LINE_BYTES * strake_divide_up(words * word, LINE_BYTES / 2);
}

static const char *operator_name(const strake_scan_job *job) {
  static const char *const builtin[] = {NULL, "+", "*", "min", "max", "&", "|", "^"};
  return job->user_op ? job->user_op : builtin[job->op];
}

strake_status strake_plan_scan(const strake_gpu *gpu, const strake_scan_job *job,
                               strake_scan_plan *plan) {
  const size_t accumulator = strake_type_size(job->accumulator);
  strake_launch *launch = &plan->launch;
  *launch = (strake_launch){.call = {.algorithm = STRAKE_SCAN,
                                     .item = accumulator,
                                     .size = job->n * accumulator,
                                     .type = strake_type_name(job->accumulator),
                                     .op = operator_name(job)}};
  strake_launch_start(gpu, &text, launch);
  strake_bind_scan(job, &launch->request.binding);
  const uint64_t *settings = launch->row->settings;

  /* A row covers many item sizes, so its tile shrinks where it would not fit. */
  const stage_layout layout = lay_out_stage(job, accumulator);
  size_t warps = settings[STRAKE_GPU_SCAN_WARPS];
  const size_t items = items_per_thread(settings, layout.item_bytes);
  while (warps > 1 &&
         warps * warp_bytes(&layout, items) + fixed_shared_bytes(job->accumulator, warps) >
             gpu->shared_bytes)
    warps /= 2;

  const size_t tile_items = 32 * warps * items;
  const bool covers_item_n = job->exclusive && job->total.kind;
  const size_t tiles =
      covers_item_n ? job->n / tile_items + 1 : strake_divide_up(job->n, tile_items);
  if (tiles > STRAKE_MAX_BLOCKS)
    return STRAKE_UNSUPPORTED("n: %zu is past the limit of 2^31 tiles of %zu items", job->n,
                              tile_items);

  const uint32_t compiled_sm = (uint32_t)strake_min(gpu->sm, gpu->target % STRAKE_TARGET_PTX);
  uint32_t *constants = launch->request.key.constants;
  constants[WARPS] = (uint32_t)warps;
  constants[ITEMS] = (uint32_t)items;
  constants[BLOCKS] = (uint32_t)settings[STRAKE_GPU_SCAN_BLOCKS];
  constants[LOAD] =
      (uint32_t)strake_min(settings[STRAKE_GPU_SCAN_LOAD], strake_sm_best_load(compiled_sm));
  constants[WORD] = (uint32_t)strake_min(gpu->word ? gpu->word : settings[STRAKE_GPU_SCAN_WORD],
                                         strake_widest_word(gpu->compiler, compiled_sm));
  constants[WINDOW] = (uint32_t)settings[STRAKE_GPU_SCAN_WINDOW];
  constants[IS_LARGE] = accumulator > 64 || accumulator > 32 * strake_type_align(job->accumulator);
  constants[STAGES_INPUTS] = layout.stages_inputs;
  constants[WARP_BYTES] = (uint32_t)warp_bytes(&layout, items);

  launch->blocks = (uint32_t)tiles;
  launch->threads = 32 * constants[WARPS];
  launch->shared_bytes = constants[WARPS] * constants[WARP_BYTES];
  plan->prefetch_tiles = (uint32_t)strake_divide_up(settings[STRAKE_GPU_SCAN_PREFETCH],
                                                    tile_items * layout.item_bytes);
  plan->slot_bytes = slot_bytes(accumulator, constants[WORD], tiles);
  return STRAKE_OK;
}
