/* Assembles a sparse matrix from (row, column, value) triplets, and sums those that repeat. The
 * number of entries stays in the policy's memory, so nothing waits until the end. */
#include "example.h"

enum { TRIPLETS = 300000, ORDER = 1000, COLUMN_BITS = 10 };

static const char source[] = STRAKE_SOURCE(
    uint64_t pack(uint64_t row, uint32_t column, int bits) { return row << bits | column; }

    void unpack(uint64_t key, int bits, uint32_t *row, uint32_t *column) {
      *row = (uint32_t)(key >> bits);
      *column = (uint32_t)(key & ((1ULL << bits) - 1));
    });

/* In place: the columns and values become those of the entries. */
static void assemble(strake_policy *policy, strake_view rows, strake_view columns,
                     strake_view values, strake_view offsets) {
  void *memory;
  check(strake_alloc_async(policy, (TRIPLETS + 1) * sizeof(uint64_t), &memory));
  const strake_view count = strake_array(STRAKE_U64, memory);
  const strake_view keys = STRAKE_ARRAY((uint64_t *)memory + 1);
  const strake_view bits = STRAKE_VALUE((int){COLUMN_BITS});

  check(strake_transform(policy, &(strake_transform_args){.n = TRIPLETS,
                                                          .source = source,
                                                          .fn = "pack",
                                                          .in = {rows, columns, bits},
                                                          .out = {keys}}));
  check(strake_sort(policy, &(strake_sort_args){.n = TRIPLETS, .keys = keys, .values = values}));
  check(strake_reduce_by_key(policy, &(strake_reduce_by_key_args){.n = TRIPLETS,
                                                                  .keys = {keys},
                                                                  .in = {values},
                                                                  .out_keys = {keys},
                                                                  .out = values,
                                                                  .count = count}));
  check(strake_transform(policy, &(strake_transform_args){.n = TRIPLETS,
                                                          .limit = count,
                                                          .source = source,
                                                          .fn = "unpack",
                                                          .in = {keys, bits},
                                                          .out = {rows, columns}}));
  check(strake_search(policy, &(strake_search_args){.n = ORDER + 1,
                                                    .needles = strake_index(),
                                                    .sorted_n = TRIPLETS,
                                                    .sorted = rows,
                                                    .sorted_limit = count,
                                                    .lower = offsets}));
  check(strake_free_async(policy, memory));
}

static uint32_t rows[TRIPLETS], columns[TRIPLETS], offsets[ORDER + 1];
static double values[TRIPLETS], dense[ORDER][ORDER];

/* The values are positive whole numbers, so a sum is exact and never 0. */
static void check_entries(void) {
  uint32_t entry = 0;
  for (uint32_t row = 0; row < ORDER; row++) {
    require(offsets[row] == entry, "wrong offset");
    for (uint32_t column = 0; column < ORDER; column++) {
      if (dense[row][column] == 0) continue;
      require(columns[entry] == column && values[entry] == dense[row][column], "wrong entry");
      entry++;
    }
  }
  require(offsets[ORDER] == entry, "wrong number of entries");
}

int main(void) {
  /* Odd rows stay empty. */
  for (size_t i = 0; i < TRIPLETS; i++) {
    rows[i] = (uint32_t)(random_fraction() * ORDER) & ~1U;
    columns[i] = (uint32_t)(random_fraction() * ORDER);
    values[i] = (double)(1 + i % 9);
    dense[rows[i]][columns[i]] += values[i];
  }
  strake_policy *policy = open_policy();
  uint32_t *its_rows = upload(policy, rows, sizeof rows);
  uint32_t *its_columns = upload(policy, columns, sizeof columns);
  double *its_values = upload(policy, values, sizeof values);
  uint32_t *its_offsets = allocate(policy, sizeof offsets);

  assemble(policy, STRAKE_ARRAY(its_rows), STRAKE_ARRAY(its_columns), STRAKE_ARRAY(its_values),
           STRAKE_ARRAY(its_offsets));
  take_back(policy, offsets, its_offsets, sizeof offsets);
  take_back(policy, columns, its_columns, sizeof columns);
  take_back(policy, values, its_values, sizeof values);
  check(strake_free(policy, its_rows));

  check_entries();
  printf("%s: %d triplets make %u entries\n", strake_policy_backend(policy), TRIPLETS,
         offsets[ORDER]);
  strake_policy_close(policy);
  return 0;
}
