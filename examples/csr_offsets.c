/* The row offsets of a sparse matrix from its row lengths, and then its product with a vector. */
#include "example.h"

enum { ROWS = 100000, LONGEST_ROW = 20 };

static int32_t lengths[ROWS];
static int64_t offsets[ROWS + 1], products[ROWS];

/* Entry k has the value k % 7, and the vector is all threes. */
static const char source[] = "int64_t term(uint64_t k) { return k % 7 * 3; }";

int main(void) {
  for (size_t row = 0; row < ROWS; row++) lengths[row] = (int32_t)(random_fraction() * LONGEST_ROW);
  strake_policy *policy = open_policy();
  int32_t *policy_lengths = upload(policy, lengths, sizeof lengths);
  int64_t *policy_offsets = allocate(policy, sizeof offsets);

  /* The sum is as wide as the output, and its total is the last offset. */
  check(strake_scan(policy, &(strake_scan_args){.n = ROWS,
                                                .exclusive = true,
                                                .in = {STRAKE_ARRAY(policy_lengths)},
                                                .out = STRAKE_ARRAY(policy_offsets),
                                                .total = STRAKE_ARRAY(policy_offsets + ROWS)}));
  int64_t entries;
  check(strake_copy(policy, &entries, policy_offsets + ROWS, sizeof entries));

  check(strake_reduce(policy, &(strake_reduce_args){.n = (size_t)entries,
                                                    .source = source,
                                                    .map = "term",
                                                    .in = {strake_index()},
                                                    .offsets = STRAKE_ARRAY(policy_offsets),
                                                    .segments = ROWS,
                                                    .out = STRAKE_RESULT(products[0])}));
  take_back(policy, offsets, policy_offsets, sizeof offsets);
  check(strake_free(policy, policy_lengths));

  int64_t k = 0;
  for (size_t row = 0; row < ROWS; row++) {
    require(offsets[row] == k, "wrong offset");
    int64_t product = 0;
    for (int32_t i = 0; i < lengths[row]; i++) product += k++ % 7 * 3;
    require(products[row] == product, "wrong product");
  }
  require(entries == k, "wrong number of entries");
  printf("%s: %d rows hold %jd entries\n", strake_policy_backend(policy), ROWS, (intmax_t)entries);
  strake_policy_close(policy);
  return 0;
}
