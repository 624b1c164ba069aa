/* Radix passes within one core's cache. */
#ifndef STRAKE_CPU_SORT_PASSES_H
#define STRAKE_CPU_SORT_PASSES_H

#include "backend/cpu/sort/items.h"

/* Sorts the items in place by the window that it returns, in which few of them should tie unless
 * they are equal. Their ranks are not all equal. `spare` has room for them. */
strake_rank_window strake_sort_by_high_bits(const strake_item_kind *kind, strake_items items,
                                            size_t count, strake_rank_bounds bounds,
                                            strake_items spare);

#endif
