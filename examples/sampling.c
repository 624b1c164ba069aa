/* Samples a token from each row of logits. It keeps the K likeliest, then the fewest of those that
 * hold a share p of their probability, and draws among these. Only the first step reads all the
 * logits. */
#include <math.h>

#include "example.h"

enum { ROWS = 32, TOKENS = 32000, K = 50, KEPT = ROWS * K };
static const float top_p = 0.9F;

/* Taking off the row's first and largest logit keeps expf from overflowing. */
static const char source[] = STRAKE_SOURCE(
    float weight(float logit, uint32_t i, uint32_t k, const float *logits) {
      return expf(logit - logits[i - i % k]);
    }

    uint32_t first_to_reach(const float *sums, uint32_t k, float wanted) {
      uint32_t j = 0;
      while (j + 1 < k && sums[j] < wanted) j++;
      return j;
    }

    uint32_t sample(float draw, uint32_t row, uint32_t k, float p, const float *all_sums,
                    const uint32_t *tokens) {
      const float *sums = all_sums + row * k;
      const float nucleus = sums[first_to_reach(sums, k, p * sums[k - 1])];
      return tokens[row * k + first_to_reach(sums, k, draw * nucleus)];
    });

static void sample(strake_policy *policy, const float *logits, const float *draws,
                   strake_view sampled) {
  void *memory;
  check(strake_alloc_async(policy, KEPT * (2 * sizeof(float) + sizeof(uint32_t)), &memory));
  const float *best = memory, *sums = best + KEPT;
  const uint32_t *tokens = (const uint32_t *)(sums + KEPT);
  const strake_view k = STRAKE_VALUE((uint32_t){K});

  check(strake_top_k(policy, &(strake_top_k_args){.n = (size_t)ROWS * TOKENS,
                                                  .row_length = TOKENS,
                                                  .k = K,
                                                  .keys = STRAKE_ARRAY(logits),
                                                  .values = strake_position(),
                                                  .top_keys = STRAKE_ARRAY(best),
                                                  .top_values = STRAKE_ARRAY(tokens)}));
  check(strake_scan(policy, &(strake_scan_args){
                                .n = KEPT,
                                .row_length = K,
                                .source = source,
                                .map = "weight",
                                .in = {STRAKE_ARRAY(best), strake_index(), k, STRAKE_POINTER(best)},
                                .out = STRAKE_ARRAY(sums)}));
  check(strake_transform(
      policy,
      &(strake_transform_args){.n = ROWS,
                               .source = source,
                               .fn = "sample",
                               .in = {STRAKE_ARRAY(draws), strake_index(), k, STRAKE_VALUE(top_p),
                                      STRAKE_POINTER(sums), STRAKE_POINTER(tokens)},
                               .out = {sampled}}));
  check(strake_free_async(policy, memory));
}

/* Takes the K likeliest out of the row, one at a time. */
static uint32_t sample_on_host(float *row, float draw) {
  uint32_t tokens[K] = {0};
  double sums[K];
  for (size_t j = 0; j < K; j++) {
    for (uint32_t token = 1; token < TOKENS; token++)
      if (row[token] > row[tokens[j]]) tokens[j] = token;
    sums[j] = (j ? sums[j - 1] : 0) + exp((double)row[tokens[j]]);
    row[tokens[j]] = -INFINITY;
  }
  size_t last = 0, drawn = 0;
  while (sums[last] < top_p * sums[K - 1]) last++;
  while (sums[drawn] < draw * sums[last]) drawn++;
  return tokens[drawn];
}

static float logits[ROWS][TOKENS], draws[ROWS];

int main(void) {
  /* Logits come in eighths, so many tie, as they do in 16 bits. */
  for (size_t row = 0; row < ROWS; row++) {
    for (size_t i = 0; i < TOKENS; i++)
      logits[row][i] = floorf(-8 * logf(1 - random_fraction())) / 8;
    draws[row] = random_fraction();
  }
  strake_policy *policy = open_policy();
  float *its_logits = upload(policy, logits, sizeof logits);
  float *its_draws = upload(policy, draws, sizeof draws);
  uint32_t sampled[ROWS], *its_sampled = allocate(policy, sizeof sampled);

  sample(policy, its_logits, its_draws, STRAKE_ARRAY(its_sampled));
  take_back(policy, sampled, its_sampled, sizeof sampled);
  check(strake_free(policy, its_logits));
  check(strake_free(policy, its_draws));

  for (size_t row = 0; row < ROWS; row++)
    require(sampled[row] == sample_on_host(logits[row], draws[row]), "wrong token");
  printf("%s: sampled one of %d tokens for each of %d rows\n", strake_policy_backend(policy),
         TOKENS, ROWS);
  strake_policy_close(policy);
  return 0;
}
