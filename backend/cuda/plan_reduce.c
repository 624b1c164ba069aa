#include "backend/cuda/plan_reduce.h"

#include "backend/cuda/plan_packs.h"
#include "policy/arithmetic.h"
#include "policy/operators.h"
#include "policy/types.h"

enum { BLOCKS = HAS_LIMIT + 1, WORD, NODE_BYTES, LINE_NODES, HAS_ROWS, SUMS_NARROW_ITEMS };
enum { FORM = SUMS_NARROW_ITEMS + 1 }; /* 0, for the files that a scan shares */
/* What a thread may hold at once. More takes too many registers, or too long to compile. */
enum { MAX_ACCUMULATOR = 64, MAX_UNROLL = 16, MAX_STEP_ITEMS = 128, MAX_TOTAL_BYTES = 128 };
/* Enough chunks that the last few leave the GPU idle only briefly, and few enough for one block to
 * add up in a moment. */
enum { CHUNKS_PER_PROCESSOR = 32, LONE_BLOCK_TILES = 2 };
/* Once the GPU is full, shorter chunks only add to the time that blocks spend finishing. */
enum { RESIDENT_PER_PROCESSOR = 4, LONG_CHUNK_BYTES = 256 << 10 };
enum { LARGE_ITEM_BYTES = 32, LEAST_ROW_BYTES = 4 << 10, LINE_BYTES = 128, COUNT_BITS = 64 };

static const strake_kernel_text text = {
    "cuda reduce",
    (const char *const[]){
        strake_text_cuda_numbers, strake_text_cuda_located, strake_text_cuda_bytes,
        strake_text_cuda_limit, strake_text_cuda_parallel_for, strake_text_cuda_views,
        strake_text_cuda_packs, strake_text_cuda_input_packs, strake_text_cuda_nodes,
        strake_text_cuda_tile_state, strake_text_cuda_scan_form, strake_text_cuda_scan_operator,
        strake_text_cuda_reduce_tree, strake_text_cuda_reduce_items, strake_text_cuda_reduce, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(PACK_ITEMS),
     STRAKE_CONSTANT(SHIFTED_INPUTS), STRAKE_CONSTANT(SHIFTED_OUTPUTS), STRAKE_CONSTANT(HAS_LIMIT),
     STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(WORD), STRAKE_CONSTANT(NODE_BYTES),
     STRAKE_CONSTANT(LINE_NODES), STRAKE_CONSTANT(HAS_ROWS), STRAKE_CONSTANT(FORM),
     STRAKE_CONSTANT(SUMS_NARROW_ITEMS)}};

/* A block to a row needs many rows that are long. It pays where the scan would stage more bytes
 * than it loads. */
static bool suits_rows(const strake_gpu *gpu, const strake_segmented_job *job) {
  const strake_packs packs = strake_packs_of_rows(job->scan.in, job->scan.inputs, 0);
  return job->row_length * packs.bytes >= LEAST_ROW_BYTES * packs.items &&
         job->segments >= gpu->processors && job->segments <= STRAKE_MAX_BLOCKS &&
         strake_type_size(job->scan.accumulator) * packs.items > packs.bytes;
}

bool strake_reduces_in_registers(const strake_gpu *gpu, const strake_segmented_job *job) {
  const strake_scan_job *scan = &job->scan;
  const size_t size = strake_type_size(scan->accumulator);
  if (!strake_scan_is_reduction(scan) || job->keys.kind || job->offsets.kind) return false;
  return size <= MAX_ACCUMULATOR && size <= 16 * strake_type_align(scan->accumulator) &&
         (!job->row_length || suits_rows(gpu, job));
}

static size_t packs_per_thread(strake_packs packs, size_t thread_bytes, size_t accumulator) {
  /* Few fields of a large item are likely to be read. */
  if (packs.are_large) packs.bytes = LARGE_ITEM_BYTES;
  /* A shifted pack is loaded with the bytes around it. */
  const size_t bytes = strake_max(packs.bytes, 8) << (packs.are_shifted && packs.items > 1);
  const size_t most = strake_min(strake_min(MAX_UNROLL, MAX_STEP_ITEMS / packs.items),
                                 MAX_TOTAL_BYTES / accumulator);
  return strake_floor_power_of_two(strake_min(thread_bytes / bytes, most));
}

/* A chunk is a power of two of tiles. The kernel finds its length as this does, from the grid. */
static size_t count_chunks(const strake_gpu *gpu, const strake_scan_job *job, size_t tile_items,
                           size_t item_bytes) {
  const size_t long_chunks = strake_divide_up(job->n, LONG_CHUNK_BYTES / strake_max(item_bytes, 1));
  const size_t most =
      strake_min(strake_max(long_chunks, (size_t)gpu->processors * RESIDENT_PER_PROCESSOR),
                 (size_t)gpu->processors * CHUNKS_PER_PROCESSOR);
  size_t chunks = strake_divide_up(job->n, tile_items);
  if (chunks <= LONE_BLOCK_TILES) return 1;
  while (chunks > most) chunks = strake_divide_up(chunks, 2);
  return chunks;
}

/* Nodes share lines, since the one block that reads them seldom has to wait. */
static void plan_nodes(strake_cuda_plan *plan, size_t accumulator, size_t chunks,
                       uint32_t *constants) {
  const strake_gpu *gpu = plan->gpu;
  const size_t word = strake_min(gpu->word ? gpu->word : plan->row->settings[STRAKE_GPU_SCAN_WORD],
                                 strake_widest_word(gpu->compiler, strake_kernel_sm(gpu)));
  const size_t bytes = word * strake_divide_up(accumulator, word - 4);
  constants[WORD] = (uint32_t)word;
  constants[NODE_BYTES] = (uint32_t)(LINE_BYTES * strake_divide_up(bytes, LINE_BYTES / 2));
  constants[LINE_NODES] = (uint32_t)strake_max(LINE_BYTES / 2 / bytes, 1);
  if (chunks > 1)
    plan->tile_state_bytes =
        strake_divide_up(chunks + COUNT_BITS, constants[LINE_NODES]) * constants[NODE_BYTES];
}

/* A row's block has a step for each warp, or as many warps and as short steps as that allows. */
static void fit_to_row(size_t row_packs, uint32_t *constants) {
  while ((size_t)constants[THREADS] * constants[UNROLL] > row_packs) {
    if (constants[UNROLL] > 4 || constants[THREADS] == 32) {
      if (constants[UNROLL] == 1) return;
      constants[UNROLL] /= 2;
    } else {
      constants[THREADS] /= 2;
      constants[BLOCKS] *= 2;
    }
  }
}

void strake_plan_reduce(strake_segmented_job *rows, strake_cuda_plan *plan) {
  strake_scan_job *job = &rows->scan;
  const size_t accumulator = strake_type_size(job->accumulator);
  const uint64_t *settings =
      strake_plan_row(plan, (strake_tuning_key){.algorithm = STRAKE_REDUCE,
                                                .item = accumulator,
                                                .size = job->n * accumulator,
                                                .type = strake_type_name(job->accumulator),
                                                .op = strake_operator_name(job)});
  strake_scan_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_scan_arguments);
  *arguments = (strake_scan_arguments){.tiles = {.n = job->n, .limit = strake_limit_of(job->limit)},
                                       .row_length = rows->row_length,
                                       .totals = job->total.data,
                                       .total_stride = job->total.stride};
  strake_launch *launch = strake_plan_kernel(plan, &text);
  strake_bind_scan(job, &launch->request.binding);
  launch->request.binding.shape.exclusive = false; /* so that n = 0 needs no kernel of its own */
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, &job->init, 1);
  strake_launch_pass_views(launch, job->in, job->inputs);
  launch->tile_state = &arguments->tiles.state;

  const strake_packs packs = strake_packs_of_rows(job->in, job->inputs, rows->row_length);
  uint32_t *constants = launch->request.key.constants;
  constants[THREADS] = 32 * (uint32_t)settings[STRAKE_GPU_SCAN_WARPS];
  constants[UNROLL] =
      (uint32_t)packs_per_thread(packs, settings[STRAKE_GPU_SCAN_THREAD_BYTES], accumulator);
  constants[PACK_ITEMS] = (uint32_t)packs.items;
  constants[SHIFTED_INPUTS] = packs.are_shifted;
  constants[HAS_LIMIT] = job->limit.kind != STRAKE_VIEW_NONE;
  constants[BLOCKS] = (uint32_t)settings[STRAKE_GPU_SCAN_BLOCKS];
  constants[HAS_ROWS] = rows->row_length != 0;
  if (rows->row_length) fit_to_row(rows->row_length / packs.items, constants);
  constants[BLOCKS] = (uint32_t)strake_min(constants[BLOCKS], strake_sm_blocks(plan->gpu->sm));
  launch->threads = constants[THREADS];
  constants[SUMS_NARROW_ITEMS] = job->op == STRAKE_OP_ADD && packs.items >= 8 && accumulator == 8 &&
                                 strake_type_is_integer(job->accumulator);
  const size_t tile_items = (size_t)launch->threads * constants[UNROLL] * packs.items;
  const size_t chunks =
      rows->row_length ? 1 : count_chunks(plan->gpu, job, tile_items, packs.bytes / packs.items);
  launch->blocks = (uint32_t)(rows->row_length ? rows->segments : chunks);
  plan_nodes(plan, accumulator, chunks, constants);
}
