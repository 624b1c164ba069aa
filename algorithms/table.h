/* A table to sort: columns of n items, of which the leading ones are keys. Both sorts come to this.
 */
#ifndef STRAKE_ALGORITHMS_TABLE_H
#define STRAKE_ALGORITHMS_TABLE_H

#include <strake/backend.h>

typedef struct strake_column {
  const char *in_name, *out_name;
  strake_view in;
  strake_view out; /* once checked: in memory, or NONE if it is not wanted */
  bool descending;
} strake_column;

typedef struct strake_table {
  size_t n;
  size_t columns, keys;
  strake_column column[STRAKE_MAX_COLUMNS];
  strake_view limit;
  bool nans_greatest;
  uint32_t low_bit, bits; /* only with one key */
  bool has_less;          /* so the key may be of any type */
  size_t row_length;      /* 0, or the most that strake_position() counts to */
} strake_table;

/* Checks and normalises the views. A column with no `out` is sorted in place. */
strake_status strake_check_table(const strake_policy *policy, strake_table *table);

/* Whether an output of a checked table is where the column's items are. Each field of a struct that
 * is sorted in place counts. */
bool strake_is_overwritten(const strake_table *table, const strake_column *column);

/* Sorts a checked table. */
strake_status strake_sort_table(strake_policy *policy, const strake_table *table);

#endif
