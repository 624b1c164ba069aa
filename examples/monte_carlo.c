/* Estimates pi from random points that are never stored. Every backend draws the same points. */
#include <strake/source.h>

#include "example.h"

enum { POINTS = 4000000 };

STRAKE_SHARED_SOURCE(
    source, static bool is_inside(uint64_t i, uint64_t seed) {
      const double x = strake_uniform(seed, 2 * i), y = strake_uniform(seed, 2 * i + 1);
      const double xx = x * x, yy = y * y;
      return xx + yy < 1;
    });

int main(void) {
  const uint64_t seed = 2718;
  strake_policy *policy = open_policy();
  uint64_t hits;
  check(strake_reduce(policy, &(strake_reduce_args){.n = POINTS,
                                                    .source = source,
                                                    .map = "is_inside",
                                                    .in = {strake_index(), STRAKE_VALUE(seed)},
                                                    .out = STRAKE_RESULT(hits)}));

  uint64_t expected = 0;
  for (uint64_t i = 0; i < POINTS; i++) expected += is_inside(i, seed);
  require(hits == expected, "the host drew other points");
  printf("%s: pi is near %.4f\n", strake_policy_backend(policy), 4.0 * (double)hits / POINTS);
  strake_policy_close(policy);
  return 0;
}
