/* A stable radix sort. A range that is large is split by its highest digit, on several threads if
 * it is worth them. One that fits a core's cache is sorted there, lowest digit first. */
#ifndef STRAKE_CPU_SORT_RANGES_H
#define STRAKE_CPU_SORT_RANGES_H

#include "backend/cpu/plan.h"
#include "backend/cpu/sort/digits.h"

/* One thread's part of a range that is being split. */
typedef struct strake_sort_part {
  size_t places[STRAKE_DIGITS];
  uint64_t differing_bits;
} strake_sort_part;

typedef struct strake_sorter {
  const strake_cpu_plan *plan;
  strake_sort_order order;
  strake_columns sorted;
  strake_columns spare;    /* as long, and apart from all the others */
  strake_sort_part *parts; /* one for each of the plan's threads */
} strake_sorter;

/* Each of the given columns is the sorted one, or else is only read. */
void strake_sort_ranges(const strake_sorter *sorter, strake_columns given, size_t n);

#endif
