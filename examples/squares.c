#include <stdio.h>
#include <strake/strake.h>

int main(void) {
  const size_t n = 1000000;
  strake_policy *policy; /* the GPU if there is one; STRAKE_POLICY overrides */
  uint64_t *sums, total = 0;
  if (strake_policy_open(NULL, &policy) || strake_alloc(policy, n * sizeof *sums, (void **)&sums) ||
      strake_scan(policy,
                  &(strake_scan_args){.n = n,
                                      .source = "uint64_t square(uint64_t i) { return i * i; }",
                                      .map = "square",
                                      .in = {strake_index()},
                                      .out = STRAKE_ARRAY(sums),
                                      .total = STRAKE_RESULT(total)})) {
    fprintf(stderr, "%s\n", strake_last_error());
    return 1;
  }
  printf("%s: the squares add up to %ju\n", strake_policy_backend(policy), (uintmax_t)total);
  strake_free(policy, sums);
  strake_policy_close(policy);
  return total != (n - 1) * n * (2 * n - 1) / 6;
}
