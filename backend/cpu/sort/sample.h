/* Chooses the buckets of a split. A poor choice costs time, and never changes the result. */
#ifndef STRAKE_CPU_SORT_SAMPLE_H
#define STRAKE_CPU_SORT_SAMPLE_H

#include "backend/cpu/sort/sorter.h"

enum { STRAKE_BYTES_PER_SAMPLE = 2 * sizeof(uint64_t) };

/* Up to 2^bits buckets of about equal size, where bits is at least 2. A key that is common gets one
 * to itself. A workspace has room for a sample from each bucket, at least. */
void strake_map_by_sample(const strake_sorter *sorter, strake_sort_team team, const char *keys,
                          size_t count, unsigned bits, strake_bucket_map *map);

/* Up to 2^bits buckets of equal width. */
void strake_map_evenly(uint64_t low, uint64_t high, unsigned bits, strake_bucket_map *map);

#endif
