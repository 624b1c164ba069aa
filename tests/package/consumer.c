/* A C99 user of an installed Strake. It sums 1 to 4 with its own operator. */
#include <stdio.h>
#include <strake/backend.h>
#include <strake/strake.h>

int main(void) {
  int32_t items[] = {1, 2, 3, 4};
  strake_policy *policy;
  if (strake_policy_open("cpu", &policy) != STRAKE_OK ||
      strake_scan(policy, &(strake_scan_args){.n = 4,
                                              .source = "int add(int a, int b) { return a + b; }",
                                              .op = "add",
                                              .in = {strake_array(STRAKE_I32, items)},
                                              .out = strake_array(STRAKE_I32, items)}) !=
          STRAKE_OK) {
    fprintf(stderr, "%s\n", strake_last_error());
    return 1;
  }
  strake_policy_close(policy);
  printf("Strake %s summed to %d\n", strake_version(), (int)items[3]);
  return items[3] != 10;
}
