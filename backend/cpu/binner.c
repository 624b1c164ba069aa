#include "backend/cpu/binner.h"

#include <stdalign.h>

#include "backend/cpu/vector/convert.h"
#include "policy/ranges.h"
#include "policy/types.h"

size_t strake_binner_bytes(const strake_histogram_job *job) {
  return job->edges.kind ? 8 * (job->bins + 1) : 0;
}

/* The formula and an estimate differ by five roundings, which come to less than the margin. There
 * is no difference if the width is a power of two. */
static strake_cpu_range range_of(const strake_histogram_job *job) {
  const double width = job->high - job->low;
  const double scale = strake_is_moderate_width(width) ? (double)job->bins / width : 0;
  const double margin = strake_f64_bits(width) << 12 ? 0x1p-50 : 0;
  return (strake_cpu_range){job->low,
                            job->high,
                            scale * (1 - margin),
                            scale * (1 + margin),
                            scale > 0 ? ((double)job->bins + 1.5) / scale : 0,
                            (int32_t)job->bins};
}

void strake_binner_start(strake_binner *binner, void *memory) {
  const strake_histogram_job *job = binner->job;
  if (job->low < job->high) binner->range = range_of(job);
  if (!job->edges.kind) return;
  const strake_type type = job->edges.type;
  binner->edges = strake_array(strake_type_size(type) == 8 ? type : STRAKE_F64, memory);
  strake_cpu_convert(binner->loops, binner->edges, 0, job->edges, 0, job->bins + 1, false);
}

const void *strake_batch_as(const strake_cpu_loops *loops, strake_type type, strake_view view,
                            size_t first, size_t count, void *batch) {
  const bool has_same_bits =
      view.type == type || (strake_type_is_integer(view.type) && strake_type_is_integer(type) &&
                            strake_type_size(view.type) == strake_type_size(type));
  if (view.kind == STRAKE_VIEW_ARRAY && has_same_bits) return strake_view_item(view, first);
  const strake_view to = {batch, (int64_t)strake_type_size(type), type, STRAKE_VIEW_ARRAY};
  strake_cpu_convert(loops, to, 0, view, first, count, false);
  return batch;
}

/* The batch takes each step of its binary searches together, so that their loads overlap. */
#define DEFINE_SEARCH(name)                                                                        \
  static void search_##name(const strake_##name *edges, uint32_t bins, const strake_##name *items, \
                            size_t count, uint32_t *restrict to) {                                 \
    for (size_t i = 0; i < count; i++) to[i] = 0;                                                  \
    for (uint32_t left = bins; left > 1; left -= left / 2)                                         \
      for (size_t i = 0; i < count; i++)                                                           \
        to[i] += left / 2 * (edges[to[i] + left / 2] <= items[i]);                                 \
    for (size_t i = 0; i < count; i++)                                                             \
      to[i] = ((edges[to[i]] <= items[i]) & (items[i] < edges[to[i] + 1])) ? to[i] : bins;         \
  }
DEFINE_SEARCH(i64)
DEFINE_SEARCH(u64)
DEFINE_SEARCH(f64)

void strake_binner_find(const strake_binner *binner, const strake_view *in, size_t first,
                        size_t count, uint32_t *bins) {
  const strake_histogram_job *job = binner->job;
  const strake_cpu_loops *loops = binner->loops;
  const uint32_t none = (uint32_t)job->bins;
  alignas(STRAKE_LINE) uint64_t batch[STRAKE_BIN_BATCH];
  if (binner->function) {
    binner->function(in, first, count, batch);
    loops->bins.of_longs(none, batch, count, bins);
  } else if (job->edges.kind) {
    const strake_view edges = binner->edges;
    const void *items = strake_batch_as(loops, edges.type, *in, first, count, batch);
    if (edges.type == STRAKE_I64) search_i64(edges.data, none, items, count, bins);
    if (edges.type == STRAKE_U64) search_u64(edges.data, none, items, count, bins);
    if (edges.type == STRAKE_F64) search_f64(edges.data, none, items, count, bins);
  } else if (job->low < job->high) {
    const bool is_float = strake_type_widened(in->type) == STRAKE_F32;
    (is_float ? loops->bins.of_floats : loops->bins.of_doubles)(
        &binner->range,
        strake_batch_as(loops, is_float ? STRAKE_F32 : STRAKE_F64, *in, first, count, batch), count,
        bins);
  } else if (strake_type_size(in->type) == 8) {
    loops->bins.of_longs(none, strake_batch_as(loops, STRAKE_U64, *in, first, count, batch), count,
                         bins);
  } else {
    loops->bins.of_words(none, strake_batch_as(loops, STRAKE_U32, *in, first, count, batch), count,
                         bins);
  }
}
