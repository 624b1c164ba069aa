/* The segments of a scan by offsets. Whatever the offsets hold, these functions stay inside the
 * arrays, and no two tiles store the same total. */
#ifndef STRAKE_CPU_OFFSETS_H
#define STRAKE_CPU_OFFSETS_H

#include "backend/cpu/scan/headed_tree.h"

enum { STRAKE_OFFSET_BATCH = 256 };

/* A tile's items, and the offsets that point at them. The last tile also has those at its end. */
typedef struct strake_tile_offsets {
  const strake_scan_setup *setup;
  const strake_segmented_job *job;
  size_t first_item;
  size_t items;
  size_t first;
  size_t end;
} strake_tile_offsets;

strake_tile_offsets strake_find_offsets(const strake_scan_setup *setup,
                                        const strake_segmented_job *job, size_t first_item,
                                        size_t items);

/* `heads` has room for one more than the items. True if this function and the next pass over a long
 * run of empty segments, whose totals are then left to strake_store_empty_totals. */
bool strake_heads_from_offsets(const strake_tile_offsets *offsets, uint8_t *heads);

/* Stores the totals of the segments that end at these offsets, given the tile's tree, swept down.
 * `totals` has room for STRAKE_OFFSET_BATCH accumulators. */
void strake_store_segment_totals(const strake_tile_offsets *offsets, const strake_headed_tree *tree,
                                 char *totals);

/* Stores the totals of the long runs of empty segments among `count` segments from `first`. */
void strake_store_empty_totals(const strake_scan_setup *setup, const strake_segmented_job *job,
                               size_t first, size_t count);

#endif
