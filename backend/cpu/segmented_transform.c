#include <stdalign.h>

#include "backend/cpu/pieces_of_segments.h"
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/transform_plan.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/kernel.h"
#include "backend/host/segment_starts.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/float_mode.h"

/* The stage has room for 64 items of any outputs, so each output's part of it is aligned. */
enum { STAGE_BYTES = 64 * STRAKE_MAX_OUTPUTS * STRAKE_MAX_STREAMED_ITEM, BATCH = 256 };
/* With segments this long on average, all items cost alike, as in a plain transform. The small
 * tiles that balance uneven work would then only move data between the cores' caches. */
enum { EVEN_SEGMENT = 4096 };

static const char *const files[] = {strake_text_host_items,
                                    strake_text_host_segment_item,
                                    strake_text_cpu_interface,
                                    strake_text_cpu_memory,
                                    strake_text_cpu_views,
                                    strake_text_cpu_segmented_transform,
                                    NULL};
static const strake_kernel_text text = {.name = "cpu segmented transform",
                                        .files = files,
                                        .constants = {"STRAKE_GATHERS", "STRAKE_BATCHES"}};

typedef struct segment_run {
  const strake_segmented_transform_job *job;
  const strake_cpu_loops *loops;
  strake_cpu_piece_loop *compiled; /* NULL: a conversion between built-in types */
  size_t first;                    /* the first item that is in a segment */
  size_t staged_items;             /* 0: the outputs are not streamed */
} segment_run;

/* Stores the piece's segment numbers, or else its positions. */
#define DEFINE_COUNT(bits)                                                                \
  static void count_##bits(uint##bits##_t *to, strake_cpu_piece piece, bool is_segment) { \
    const uint##bits##_t segment = (uint##bits##_t)piece.segment,                         \
                         position = (uint##bits##_t)(piece.first - piece.starts[0]);      \
    if (is_segment && piece.steps)                                                        \
      for (size_t j = 0; j < piece.count; j++) to[j] = segment + piece.steps[j];          \
    else if (is_segment)                                                                  \
      for (size_t j = 0; j < piece.count; j++) to[j] = segment;                           \
    else if (piece.steps)                                                                 \
      for (size_t j = 0; j < piece.count; j++)                                            \
        to[j] = (uint##bits##_t)(piece.first + j - piece.starts[piece.steps[j]]);         \
    else                                                                                  \
      for (size_t j = 0; j < piece.count; j++) to[j] = position + (uint##bits##_t)j;      \
  }
DEFINE_COUNT(32)
DEFINE_COUNT(64)

static void convert_piece(const strake_cpu_loops *loops, strake_view in, strake_view out,
                          strake_cpu_piece piece) {
  const bool is_segment = in.kind == STRAKE_VIEW_SEGMENT;
  const bool is_direct = out.kind == STRAKE_VIEW_ARRAY && strake_type_is_integer(out.type);
  if (!strake_view_follows_segments(in)) {
    strake_cpu_convert(loops, out, piece.first, in, piece.first, piece.count, false);
  } else if (is_direct && out.stride == 4) {
    count_32((void *)strake_view_item(out, piece.first), piece, is_segment);
  } else if (is_direct && out.stride == 8) {
    count_64((void *)strake_view_item(out, piece.first), piece, is_segment);
  } else {
    for (const size_t end = piece.first + piece.count; piece.first < end; piece.first += BATCH) {
      uint64_t numbers[BATCH];
      piece.count = strake_min(BATCH, end - piece.first);
      count_64(numbers, piece, is_segment);
      strake_cpu_convert(loops, out, piece.first, strake_array(STRAKE_U64, numbers), 0, piece.count,
                         false);
      if (piece.steps) piece.steps += piece.count;
    }
  }
}

static void run_until(const segment_run *run, strake_segment_walk *walk, const strake_view *out,
                      size_t end) {
  const strake_view *in = run->job->transform.in;
  while (walk->item < end) {
    const strake_cpu_piece piece = strake_next_piece(walk, end);
    if (run->compiled)
      run->compiled(in, out, &piece);
    else
      convert_piece(run->loops, in[0], out[0], piece);
  }
}

/* Pieces end anywhere, so they go to a stage from which whole lines can be streamed. */
static void stream_until(const segment_run *run, strake_segment_walk *walk, size_t end) {
  const strake_transform_job *job = &run->job->transform;
  alignas(STRAKE_MAX_TYPE_ALIGN) char stage[STAGE_BYTES];
  const size_t lead =
      strake_bytes_to_line(strake_view_item(job->out[0], walk->item)) / (size_t)job->out[0].stride;
  for (size_t most = lead ? lead : run->staged_items; walk->item < end; most = run->staged_items) {
    const size_t first = walk->item, count = strake_min(most, end - first);
    strake_view staged[STRAKE_MAX_OUTPUTS] = {job->out[0]};
    char *place = stage;
    for (size_t k = 0; k < job->outputs; k++) {
      staged[k] = job->out[k];
      staged[k].data = (void *)((uintptr_t)place - first * (size_t)staged[k].stride);
      place += run->staged_items * (size_t)staged[k].stride;
    }
    run_until(run, walk, staged, first + count);
    for (size_t k = 0; k < job->outputs; k++)
      run->loops->stream_copy(strake_view_item(job->out[k], first),
                              strake_view_item(staged[k], first), count * (size_t)staged[k].stride);
  }
  strake_end_streaming();
}

static void run_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const segment_run *run = context;
  if (count == 0) return;
  strake_segment_walk walk;
  strake_segment_walk_start(&walk, run->job, run->loops, run->first + first);
  if (run->staged_items)
    stream_until(run, &walk, walk.item + count);
  else
    run_until(run, &walk, run->job->transform.out, walk.item + count);
}

static bool has_input(const strake_transform_job *job, uint32_t kind) {
  for (size_t k = 0; k < job->inputs; k++)
    if (job->in[k].kind == kind) return true;
  return false;
}

static strake_status compile(const strake_policy *policy, segment_run *run) {
  const strake_transform_job *job = &run->job->transform;
  const bool gathers = has_input(job, STRAKE_VIEW_POINTER) && has_input(job, STRAKE_VIEW_POSITION);
  strake_kernel_request request = {
      .key = {.text = &text,
              .constants = {gathers, gathers && strake_cpu_writes_whole_arrays(job)}}};
  strake_bind_transform(job, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  run->compiled = *(strake_cpu_piece_loop *const *)kernel;
  return STRAKE_OK;
}

strake_status strake_cpu_segmented_transform(strake_policy *policy,
                                             const strake_segmented_transform_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_transform_job *items = &job->transform;
  segment_run run = {.job = job, .loops = cpu->loops};
  size_t n = items->n;
  if (!cpu->host.is_warm_up) {
    run.first = strake_segment_start(job, 0);
    n = strake_max(strake_segment_start(job, job->segments), run.first) - run.first;
  }
  const bool is_even = job->segments <= n / EVEN_SEGMENT;
  strake_cpu_plan plan = strake_cpu_plan_transform(
      cpu, is_even ? STRAKE_TRANSFORM : STRAKE_TRANSFORM_SEGMENTS, items, n);
  plan.prefetch = false;
  if (plan.stream)
    run.staged_items =
        strake_floor_power_of_two(STAGE_BYTES / strake_cpu_footprint(items->out, items->outputs));
  if (items->source) STRAKE_TRY(compile(policy, &run));
  strake_cpu_log_plan(&plan, items->source ? "compiled" : cpu->loops->name);

  if (strake_cpu_only_warms_up(cpu, plan.threads)) return STRAKE_OK;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_parallel_for(&plan, n, plan.call.item, run_range, &run);
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}
