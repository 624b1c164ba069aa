#include "backend/cpu/pieces_of_segments.h"

#include <string.h>

#include "backend/cpu/vector/convert.h"
#include "backend/host/segment_starts.h"

/* From this length, a segment is worth a loop of its own. */
enum { LONG_SEGMENT = 128 };

/* The last segment, from `low` on, that starts at or before the item. */
static size_t segment_of(const strake_segmented_transform_job *job, size_t low, size_t item) {
  if (job->row_length) return item / job->row_length;
  for (size_t high = job->segments - 1; low < high;) {
    const size_t middle = high - (high - low) / 2;
    if (strake_segment_start(job, middle) <= item)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static void read_batch(strake_segment_walk *walk, size_t segment) {
  const strake_segmented_transform_job *job = walk->job;
  const size_t count = strake_min(STRAKE_WALK_SEGMENTS, job->segments - segment);
  uint64_t *starts = walk->starts;
  if (job->row_length) {
    const size_t length = job->row_length;
    for (size_t j = 0; j <= count; j++) starts[j] = (segment + j) * length;
  } else {
    strake_cpu_convert(walk->loops, strake_array(STRAKE_U64, starts), 0, job->offsets, segment,
                       count + 1, false);
    const uint64_t base = (uint64_t)job->offset_base;
    for (size_t j = 0; base && j <= count; j++) starts[j] -= base;
  }
  /* So that the walk ends even if a function changes the offsets. */
  starts[0] = strake_min(starts[0], walk->item);
  if (segment + count == job->segments) starts[count] = UINT64_MAX;
  walk->segment = segment;
  walk->count = count;
  walk->step = 0;
}

void strake_segment_walk_start(strake_segment_walk *walk, const strake_segmented_transform_job *job,
                               const strake_cpu_loops *loops, size_t item) {
  walk->job = job;
  walk->loops = loops;
  walk->item = item;
  read_batch(walk, segment_of(job, 0, item));
}

/* Moves to the segment that holds the next item. A search passes over long runs of empty ones. */
static void find_segment(strake_segment_walk *walk) {
  for (bool was_empty = false;; was_empty = true) {
    size_t step = walk->step;
    while (step < walk->count && walk->starts[step + 1] <= walk->item) step++;
    walk->step = step;
    if (step < walk->count) return;
    const size_t next = walk->segment + walk->count;
    read_batch(walk, was_empty ? segment_of(walk->job, next, walk->item) : next);
  }
}

/* Lists items up to `end`, a long segment or the end of the batch, and returns where it stopped.
 * Each segment writes past its own items, and the next one writes over that. */
static size_t list_steps(strake_segment_walk *walk, size_t end) {
  typedef uint16_t eight_steps __attribute__((vector_size(16)));
  const size_t first = walk->item, count = walk->count;
  size_t item = first, step = walk->step;
  eight_steps same = (eight_steps){0} + (uint16_t)step;
  for (; step < count; step++, same += 1) {
    const size_t stop = strake_min(walk->starts[step + 1], end);
    const size_t length = stop - item; /* huge if the offsets fall */
    if (length >= LONG_SEGMENT) break;
    uint16_t *steps = walk->steps + (item - first);
    size_t done = 0;
    do {
      for (size_t j = 0; j < STRAKE_STEPS_AT_ONCE; j += 8)
        memcpy(steps + done + j, &same, sizeof same);
      done += STRAKE_STEPS_AT_ONCE;
    } while (done < length);
    item = stop;
    if (item == end) break;
  }
  walk->step = step;
  return item;
}

strake_cpu_piece strake_next_piece(strake_segment_walk *walk, size_t end) {
  find_segment(walk);
  const size_t first = walk->item, step = walk->step;
  const size_t stop = strake_min(walk->starts[step + 1], end);
  if (stop == end || stop - first >= LONG_SEGMENT) {
    walk->item = stop;
    return (strake_cpu_piece){first, stop - first, walk->segment + step, walk->starts + step, NULL};
  }
  walk->item = list_steps(walk, strake_min(end, first + STRAKE_MAX_LISTED_ITEMS));
  return (strake_cpu_piece){first, walk->item - first, walk->segment, walk->starts, walk->steps};
}
