/* One split of a range into buckets. Each tile is dealt into pieces, and each bucket then gathers
 * its pieces into the sorted items. So no count has to read the keys first, and every scatter stays
 * within one core's cache. */
#ifndef STRAKE_CPU_SORT_SPLIT_H
#define STRAKE_CPU_SORT_SPLIT_H

#include "backend/cpu/sort/sorter.h"

/* How a range is cut. */
typedef struct strake_split_shape {
  size_t tiles;
  unsigned bucket_bits; /* at most; from 2 */
} strake_split_shape;

/* For a range that is at least as long as the smallest tile. */
strake_split_shape strake_shape_split(const strake_sorter *sorter, size_t count, size_t threads);

/* Leaves the range in the sorted items, with each bucket sorted or else added to `unsorted`.
 * `given` starts at the range. */
void strake_split(const strake_sorter *sorter, strake_sort_team team, strake_items given,
                  strake_sort_range range, size_t tiles, const strake_bucket_map *map,
                  strake_range_list *unsorted);

#endif
