/* A stable sort in rounds. The first splits all the items into buckets, and sorts those that fit a
 * core's cache. Each later round does the same to the buckets that did not. */
#ifndef STRAKE_CPU_SORT_ROUNDS_H
#define STRAKE_CPU_SORT_ROUNDS_H

#include "backend/cpu/sort/sorter.h"

/* Each of the given columns is the sorted one, or else is only read. */
void strake_sort_in_rounds(const strake_sorter *sorter, strake_items given);

#endif
