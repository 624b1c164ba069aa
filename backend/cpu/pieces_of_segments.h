/* Cuts a range of a transform's items into pieces for its loops. A piece is part of one long
 * segment, or is many short ones with a list of which holds each item. So a short segment costs no
 * mispredicted branch. Whatever the offsets hold, the pieces cover each item once. */
#ifndef STRAKE_CPU_PIECES_OF_SEGMENTS_H
#define STRAKE_CPU_PIECES_OF_SEGMENTS_H

#include "backend/cpu/vector/loops.h"

enum { STRAKE_WALK_SEGMENTS = 256, STRAKE_MAX_LISTED_ITEMS = 2048, STRAKE_STEPS_AT_ONCE = 32 };

typedef struct strake_segment_walk {
  const strake_segmented_transform_job *job;
  const strake_cpu_loops *loops;
  size_t item; /* the next */
  /* A batch of `count` segments from `segment`. Those before `step` end at or before `item`. */
  size_t segment, count, step;
  uint64_t starts[STRAKE_WALK_SEGMENTS + 1];
  uint16_t steps[STRAKE_MAX_LISTED_ITEMS + STRAKE_STEPS_AT_ONCE];
} strake_segment_walk;

/* `item` is not before the first segment. */
void strake_segment_walk_start(strake_segment_walk *walk, const strake_segmented_transform_job *job,
                               const strake_cpu_loops *loops, size_t item);

/* At least one item, and none from `end` on, which is not past the last segment. It lasts until the
 * next call. */
strake_cpu_piece strake_next_piece(strake_segment_walk *walk, size_t end);

#endif
