/* Calls each algorithm once. All but the fills are refused, which must still end their ranges. */
#include <strake/strake.h>

int main(void) {
  strake_policy *policy;
  char byte, zero = 0;
  if (strake_policy_open("seq", &policy) != STRAKE_OK) return 1;
  strake_fill(policy, &byte, &byte + 1, &zero, 1);
  strake_fill_n(policy, &byte, 1, &zero, 1);
  strake_fill_nd(policy, &byte, 0, NULL, NULL, &zero, 1);
  strake_transform(policy, NULL);
  strake_scan(policy, NULL);
  strake_reduce(policy, NULL);
  strake_copy_if(policy, NULL);
  strake_sort(policy, NULL);
  strake_policy_close(policy);
  return 0;
}
