#include "backend/cuda/plan_packs.h"

#include "policy/arithmetic.h"
#include "policy/types.h"

enum { MAX_PACK_BYTES = 64, MAX_UNROLL = 16, LINE_BYTES = 128 };
/* Blocks past a limit take time to start and end, so with one there are fewer, and they loop. */
enum { LIMITED_BLOCKS_PER_PROCESSOR = 400, LIMITED_THREADS = 256 };

typedef struct survey {
  const strake_view *leader; /* the array that packs are aligned to, if any */
  size_t widest_item;
  size_t widest_unit;
  bool has_strided;
  bool has_large; /* too costly to copy for each item of a pack, or each step */
} survey;

/* Returns the bytes of memory that one item takes in all the views. */
static size_t survey_views(const strake_view *views, size_t count, survey *found) {
  size_t bytes = 0;
  for (size_t k = 0; k < count; k++) {
    const size_t size = strake_type_size(views[k].type);
    found->has_large |= size > MAX_PACK_BYTES && views[k].kind != STRAKE_VIEW_POINTER;
    if (!strake_view_in_memory(views[k])) continue;
    bytes += size;
    found->widest_item = strake_max(found->widest_item, size);
    found->widest_unit = strake_max(found->widest_unit, strake_widest_unit(size));
    found->has_strided |= views[k].kind == STRAKE_VIEW_STRIDED;
    if (!found->leader && views[k].kind == STRAKE_VIEW_ARRAY) found->leader = &views[k];
  }
  return bytes;
}

/* A strided view reads best with adjacent lanes on adjacent items. */
static size_t choose_pack_items(const survey *found) {
  if (!found->leader || found->has_strided || found->has_large) return 1;
  return strake_min(16 / found->widest_unit,
                    strake_floor_power_of_two(MAX_PACK_BYTES / found->widest_item));
}

/* The fewest items after which the array is on a line's boundary, or 0 if it never is. */
static size_t items_to_boundary(strake_view array) {
  for (size_t items = 0; items < LINE_BYTES; items++)
    if ((uintptr_t)strake_view_item(array, items) % LINE_BYTES == 0) return items;
  return 0;
}

static bool any_shifted(const strake_view *views, size_t count, size_t head, size_t pack_items) {
  for (size_t k = 0; k < count; k++)
    if (views[k].kind == STRAKE_VIEW_ARRAY &&
        (uintptr_t)strake_view_item(views[k], head) %
            strake_widest_unit(pack_items * (size_t)views[k].stride))
      return true;
  return false;
}

strake_packs strake_packs_of_rows(const strake_view *in, size_t inputs, size_t row_length) {
  survey found = {.widest_item = 1, .widest_unit = 1};
  size_t read = 0;
  for (size_t k = 0; k < inputs; k++)
    if (strake_view_in_memory(in[k])) read += survey_views(&in[k], 1, &found);
  const size_t items = choose_pack_items(&found);
  return (strake_packs){
      items, items * read,
      any_shifted(in, inputs, 0, items) || any_shifted(in, inputs, row_length, items),
      found.has_large};
}

strake_launch *strake_plan_packs(strake_cuda_plan *plan, const strake_kernel_text *text,
                                 strake_algorithm algorithm, strake_transform_job *job,
                                 size_t least_head) {
  survey found = {.widest_item = 1, .widest_unit = 1};
  const size_t written = survey_views(job->out, job->outputs, &found);
  const size_t read = survey_views(job->in, job->inputs, &found);
  const uint64_t *settings = strake_plan_row(
      plan, (strake_tuning_key){
                .algorithm = algorithm,
                .item = found.widest_item,
                .size = job->n * found.widest_item,
                .type = strake_type_name(job->outputs ? job->out[0].type : job->in[0].type),
                .op = job->fn});
  strake_launch *launch = strake_plan_kernel(plan, text);

  uint32_t *constants = launch->request.key.constants;
  const size_t pack_items = choose_pack_items(&found);
  size_t head = pack_items > 1 ? items_to_boundary(*found.leader) : least_head, tail = 0;
  constants[SHIFTED_INPUTS] = any_shifted(job->in, job->inputs, head, pack_items);
  constants[SHIFTED_OUTPUTS] = any_shifted(job->out, job->outputs, head, pack_items);
  if (pack_items > 1) {
    /* A shifted pack is read with the bytes around it, which must be in the array too. */
    tail = constants[SHIFTED_INPUTS] ? pack_items : 0;
    if (head < strake_max(tail, least_head))
      head += LINE_BYTES / strake_widest_unit((size_t)found.leader->stride);
  }
  strake_pack_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_pack_arguments);
  const size_t packs = (job->n - strake_min(head + tail, job->n)) / pack_items;
  *arguments = (strake_pack_arguments){job->n, packs, head, tail, strake_limit_of(job->limit)};
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, job->in, job->inputs);
  strake_launch_pass_views(launch, job->out, job->outputs);

  const size_t pack_bytes = found.has_large ? 0 : pack_items * (read ? read : written);
  const size_t thread_bytes = settings[STRAKE_GPU_TRANSFORM_THREAD_BYTES];
  launch->threads = (uint32_t)settings[STRAKE_GPU_TRANSFORM_THREADS];
  constants[THREADS] = launch->threads;
  constants[UNROLL] =
      pack_bytes ? (uint32_t)strake_min(strake_divide_up(thread_bytes, pack_bytes), MAX_UNROLL) : 1;
  constants[PACK_ITEMS] = (uint32_t)pack_items;
  constants[HAS_LIMIT] = job->limit.kind != STRAKE_VIEW_NONE;
  size_t blocks = strake_divide_up(packs, (size_t)launch->threads * constants[UNROLL]);
  const size_t most_limited = (size_t)plan->gpu->processors * LIMITED_BLOCKS_PER_PROCESSOR;
  if (job->limit.kind && blocks > most_limited) {
    blocks = most_limited;
    constants[THREADS] = launch->threads = LIMITED_THREADS;
  }
  launch->blocks = (uint32_t)strake_min(strake_max(blocks, 1), STRAKE_MAX_BLOCKS);
  return launch;
}
