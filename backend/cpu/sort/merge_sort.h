/* Sorts adjacent items by the user's `less`. */
#ifndef STRAKE_CPU_SORT_MERGE_SORT_H
#define STRAKE_CPU_SORT_MERGE_SORT_H

#include <strake/backend.h>

/* After the header that gives it its types. */
#include "backend/cpu/kernels/merge_sort_interface.h"

typedef struct strake_merge_sorter {
  const strake_merge_sort_kernel *kernel;
  const strake_view *context;
  size_t item_size;
} strake_merge_sorter;

strake_status strake_open_merge_sorter(const strake_policy *policy, const strake_order *order,
                                       size_t value_size, strake_merge_sorter *sorter);

/* In place. `spare` has room for the items. */
void strake_merge_sort(const strake_merge_sorter *sorter, size_t threads, char *items, char *spare,
                       size_t count);

#endif
