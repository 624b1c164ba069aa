/* A radix sort's loops. Each key has a rank: an unsigned number of its own width that ascends in
 * the order wanted. Keys are moved as they are, since the two zeros have one rank. */
#ifndef STRAKE_CPU_SORT_DIGITS_H
#define STRAKE_CPU_SORT_DIGITS_H

#include <strake/backend.h>

enum { STRAKE_DIGIT_BITS = 8, STRAKE_DIGITS = 1 << STRAKE_DIGIT_BITS, STRAKE_FEW_KEYS = 24 };

typedef struct strake_sort_order {
  size_t key_size;
  size_t value_size; /* 0, 4 or 8 */
  bool is_real;
  uint64_t flipped; /* the bits to invert in a rank */
  uint64_t counted; /* an integer's bits that count, or the greatest magnitude that is no NaN */
} strake_sort_order;

typedef struct strake_columns {
  char *keys;
  char *values;
} strake_columns;

/* Items [first, first + count) of the columns. */
typedef struct strake_sort_range {
  strake_columns at;
  size_t first;
  size_t count;
} strake_sort_range;

strake_sort_order strake_order_of(const strake_sort_job *job, size_t value_size);

void strake_rank_keys(const strake_sort_order *order, strake_sort_range range, uint64_t *ranks);

/* A digit is the bits of a rank from `shift` up. */
void strake_count_digits(const strake_sort_order *order, strake_sort_range range, unsigned shift,
                         size_t counts[STRAKE_DIGITS]);

/* Moves each item to the next place for its digit. `is_cold`: the places are not in the cache. */
void strake_distribute(const strake_sort_order *order, strake_sort_range range, unsigned shift,
                       strake_columns to, size_t places[STRAKE_DIGITS], bool is_cold);

/* Sorts up to STRAKE_FEW_KEYS items into the same places of `to`, which may be where they are. */
void strake_sort_few(const strake_sort_order *order, strake_sort_range range, strake_columns to);

#endif
