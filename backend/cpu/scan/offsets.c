#include "backend/cpu/scan/offsets.h"

#include <string.h>

#include "backend/cpu/vector/by_size.h"
#include "backend/cpu/vector/convert.h"
#include "policy/arithmetic.h"

/* The first of offsets [low, high) that is at least `item`. Even among offsets that are out of
 * order, a later item never gives an earlier answer. */
static size_t first_at_least(const strake_segmented_job *job, size_t low, size_t high,
                             uint64_t item) {
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (strake_host_offset(job, middle) < item)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

strake_tile_offsets strake_find_offsets(const strake_scan_setup *setup,
                                        const strake_segmented_job *job, size_t first_item,
                                        size_t items) {
  /* Offset 0 ends no segment, so the caller marks its head. */
  const size_t all = job->segments + 1, end_item = first_item + items;
  return (strake_tile_offsets){
      .setup = setup,
      .job = job,
      .first_item = first_item,
      .items = items,
      .first = first_at_least(job, 1, all, first_item),
      .end = end_item == job->scan.n ? all : first_at_least(job, 1, all, end_item)};
}

/* Segment first + i lies between bounds[i] and bounds[i + 1]. */
typedef struct segment_batch {
  size_t first;
  size_t count;
  bool follows_a_gap;
  uint64_t bounds[STRAKE_OFFSET_BATCH + 1];
} segment_batch;

static void read_batch(const strake_scan_setup *setup, const strake_segmented_job *job,
                       size_t first, size_t left, segment_batch *batch) {
  batch->first = first;
  batch->count = strake_min(left, STRAKE_OFFSET_BATCH);
  strake_cpu_convert(setup->loops, strake_array(STRAKE_U64, batch->bounds), 0, job->offsets, first,
                     batch->count + 1, false);
  const uint64_t base = (uint64_t)job->scan.offset_base;
  for (size_t i = 0; base && i <= batch->count; i++) batch->bounds[i] -= base;
}

/* Any number of empty segments may lie at one item, and they must not all fall to one thread. So
 * after a batch with nothing else, this goes on from the next segment that has items. */
static bool next_batch(const strake_tile_offsets *offsets, segment_batch *batch) {
  size_t next = batch->first + batch->count + 1;
  if (batch->count && next < offsets->end && batch->bounds[0] == batch->bounds[batch->count]) {
    next = first_at_least(offsets->job, next, offsets->end, batch->bounds[0] + 1);
    batch->follows_a_gap = true;
  }
  if (next >= offsets->end) return false;
  read_batch(offsets->setup, offsets->job, next - 1, offsets->end - next, batch);
  return true;
}

bool strake_heads_from_offsets(const strake_tile_offsets *offsets, uint8_t *heads) {
  const size_t first_item = offsets->first_item, items = offsets->items;
  memset(heads, 0, items);
  segment_batch batch = {.first = offsets->first - 1};
  while (next_batch(offsets, &batch))
    for (size_t i = 1, count = batch.count; i <= count; i++)
      heads[strake_min(batch.bounds[i] - first_item, items)] = 1;
  return batch.follows_a_gap;
}

STRAKE_INLINE void reset_empty_totals(const segment_batch *batch, const char *empty, char *totals,
                                      size_t size) {
  for (size_t i = 0; i < batch->count; i++) {
    const char *const sources[] = {totals + i * size, empty};
    memmove(totals + i * size, sources[batch->bounds[i + 1] == batch->bounds[i]], size);
  }
}

void strake_store_segment_totals(const strake_tile_offsets *offsets, const strake_headed_tree *tree,
                                 char *totals) {
  const strake_scan_setup *setup = offsets->setup;
  segment_batch batch = {.first = offsets->first - 1};
  while (next_batch(offsets, &batch)) {
    uint32_t ends[STRAKE_OFFSET_BATCH];
    bool has_empty = false;
    for (size_t i = 0; i < batch.count; i++) {
      ends[i] = (uint32_t)strake_min(batch.bounds[i + 1] - offsets->first_item, offsets->items);
      has_empty |= batch.bounds[i + 1] == batch.bounds[i];
    }
    strake_headed_tree_pick(tree, ends, batch.count, totals);
    if (has_empty) STRAKE_BY_SIZE(setup->size, reset_empty_totals, &batch, setup->empty, totals)
    strake_scan_write_totals(setup, batch.first, batch.count, totals, 1);
  }
}

void strake_store_empty_totals(const strake_scan_setup *setup, const strake_segmented_job *job,
                               size_t first, size_t count) {
  segment_batch batch = {0};
  for (size_t done = 0; done < count; done += batch.count) {
    read_batch(setup, job, first + done, count - done, &batch);
    /* Shorter runs are never passed over, but one may reach into this batch at either end. */
    size_t leading = 0, trailing = batch.count;
    while (leading < batch.count && batch.bounds[leading + 1] == batch.bounds[0]) leading++;
    while (trailing > leading && batch.bounds[trailing - 1] == batch.bounds[batch.count])
      trailing--;
    if (leading) strake_scan_write_totals(setup, batch.first, leading, setup->empty, 0);
    if (trailing < batch.count)
      strake_scan_write_totals(setup, batch.first + trailing, batch.count - trailing, setup->empty,
                               0);
  }
}
