/* Each row's cumulative probabilities from f16 logits, as top-p sampling needs them. The logits
 * stay 16 bits in memory, and the functions see them as floats. */
#include <math.h>

#include "example.h"

enum { ROWS = 200, TOKENS = 1000, ITEMS = ROWS * TOKENS };

static float logits[ITEMS], cumulative[ITEMS];

/* Taking off the row's largest logit keeps expf from overflowing. */
static const char source[] = STRAKE_SOURCE(
    float weight(float logit, uint32_t i, uint32_t tokens, const float *largest) {
      return expf(logit - largest[i / tokens]);
    }

    float share(float sum, uint32_t i, uint32_t tokens, const float *totals) {
      return sum / totals[i / tokens];
    });

static void check_row(const float *row_logits, const float *row_cumulative) {
  double total = 0, sum = 0;
  for (size_t i = 0; i < TOKENS; i++) total += exp((double)row_logits[i]);
  for (size_t i = 0; i < TOKENS; i++) {
    sum += exp((double)row_logits[i]);
    require(fabs(row_cumulative[i] - sum / total) < 1e-5, "wrong probability");
  }
  require(row_cumulative[TOKENS - 1] == 1, "a row does not end at exactly 1");
}

int main(void) {
  /* Sixteenths below 128 are exact in f16. */
  for (size_t i = 0; i < ITEMS; i++) logits[i] = 100 + floorf(random_fraction() * 128) / 16;
  strake_policy *policy = open_policy();
  float *data = upload(policy, logits, sizeof logits);
  const strake_view floats = STRAKE_ARRAY(data);
  /* C11 has no f16, so this view names its type. */
  const strake_view halves = strake_array(STRAKE_F16, allocate(policy, ITEMS * sizeof(uint16_t)));
  check(strake_transform(policy,
                         &(strake_transform_args){.n = ITEMS, .in = {floats}, .out = {halves}}));

  float *largest = allocate(policy, ROWS * sizeof(float));
  float *totals = allocate(policy, ROWS * sizeof(float));
  const uint32_t row_length = TOKENS;
  const strake_view tokens = STRAKE_VALUE(row_length);
  check(strake_reduce(policy, &(strake_reduce_args){.n = ITEMS,
                                                    .row_length = TOKENS,
                                                    .op = "max",
                                                    .in = {halves},
                                                    .out = STRAKE_ARRAY(largest)}));
  check(strake_scan(
      policy, &(strake_scan_args){.n = ITEMS,
                                  .row_length = TOKENS,
                                  .source = source,
                                  .map = "weight",
                                  .in = {halves, strake_index(), tokens, STRAKE_POINTER(largest)},
                                  .out = floats,
                                  .total = STRAKE_ARRAY(totals)}));
  check(strake_transform(policy, &(strake_transform_args){
                                     .n = ITEMS,
                                     .source = source,
                                     .fn = "share",
                                     .in = {floats, strake_index(), tokens, STRAKE_POINTER(totals)},
                                     .out = {floats}}));
  take_back(policy, cumulative, data, sizeof cumulative);
  check(strake_free(policy, halves.data));
  check(strake_free(policy, largest));
  check(strake_free(policy, totals));

  for (size_t first = 0; first < ITEMS; first += TOKENS)
    check_row(logits + first, cumulative + first);
  printf("%s: %d rows of %d probabilities each end at 1\n", strake_policy_backend(policy), ROWS,
         TOKENS);
  strake_policy_close(policy);
  return 0;
}
