/* The steps of a counting sort, by digits that are already found. */
#ifndef STRAKE_CPU_SORT_DIGITS_H
#define STRAKE_CPU_SORT_DIGITS_H

#include "backend/cpu/sort/items.h"

/* Adds to the counts. */
void strake_count_digits(const uint16_t *digits, size_t count, uint32_t *counts);

/* Turns each digit's count into its first place. */
void strake_assign_places(uint32_t *counts, size_t digits);

/* Moves each item to the next place for its digit. `is_wide`: the places are too many and too far
 * apart for the first-level cache. */
void strake_scatter(const strake_item_kind *kind, strake_items to, strake_items from, size_t count,
                    const uint16_t *digits, uint32_t *places, bool is_wide);

#endif
