/* Sorts items that fit one core's cache: by as many of their highest bits as tell most of them
 * apart, and then by insertion. */
#ifndef STRAKE_CPU_SORT_LEAF_H
#define STRAKE_CPU_SORT_LEAF_H

#include "backend/cpu/sort/items.h"

/* In place. `spare` has room for the items, of which there are under 2^32. */
void strake_sort_leaf(const strake_item_kind *kind, strake_items items, size_t count,
                      strake_items spare);

/* The same for up to STRAKE_FEW_KEYS items, with no branch on a key. */
void strake_sort_few(const strake_item_kind *kind, strake_items items, size_t count);

#endif
