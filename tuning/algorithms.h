/* What tuning knows about each algorithm. */
#ifndef STRAKE_TUNING_ALGORITHMS_H
#define STRAKE_TUNING_ALGORITHMS_H

#include "tuning/row.h"

enum { STRAKE_NAME_LIST_SIZE = 512 };

/* An algorithm's rows on one kind of target. */
typedef struct strake_target_entry {
  const strake_schema *schema; /* NULL: it has none there */
} strake_target_entry;

typedef struct strake_algorithm_entry {
  const char *name;
  strake_target_entry gpu, cpu;
  bool is_untyped;     /* its rows take no type= or op= */
  uint64_t item_limit; /* bytes; 0: none */
  /* Optional: the algorithm whose rows serve the calls that none of its own covers. It lends only
   * on a kind of target where the two have the same schema. */
  const struct strake_algorithm_entry *lender;
} strake_algorithm_entry;

extern const strake_algorithm_entry strake_algorithms[STRAKE_ALGORITHM_COUNT];

static inline const strake_target_entry *strake_algorithm_on(strake_algorithm algorithm,
                                                             uint32_t target) {
  const strake_algorithm_entry *entry = &strake_algorithms[algorithm];
  return target == STRAKE_TARGET_CPU ? &entry->cpu : &entry->gpu;
}

static inline const strake_schema *strake_row_schema(const strake_row *row) {
  return strake_algorithm_on(row->algorithm, row->target)->schema;
}

/* False if the algorithm borrows no rows on that target. */
bool strake_algorithm_lender(strake_algorithm algorithm, uint32_t target, strake_algorithm *lender);

/* Ignores case. False if no algorithm has that name. */
bool strake_algorithm_named(const char *name, strake_algorithm *algorithm);

/* Writes "fill, fill_rows, ..." for a message, and returns `list`. */
const char *strake_algorithm_list(char list[STRAKE_NAME_LIST_SIZE]);

#endif
