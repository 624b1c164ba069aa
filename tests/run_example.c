/* strake-run-example SPEC PROGRAM [ARGUMENT...] runs the program under that policy. Like the other
 * tests, it skips cuda where there is no GPU, unless STRAKE_REQUIRE_GPU=1. */
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>
#include <string.h>
#include <unistd.h>

static bool may_skip(const char *spec) {
  const char *required = getenv("STRAKE_REQUIRE_GPU");
  if (strcmp(spec, "cuda") != 0 || (required && strcmp(required, "1") == 0)) return false;
  strake_policy *policy;
  const strake_status status = strake_policy_open(spec, &policy);
  strake_policy_close(policy);
  return status == STRAKE_ERROR_UNAVAILABLE;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: strake-run-example SPEC PROGRAM [ARGUMENT...]\n", stderr);
    return 2;
  }
  if (may_skip(argv[1])) {
    printf("skipped: %s\n", strake_last_error());
    return SKIPPED_STATUS;
  }
  if (setenv("STRAKE_POLICY", argv[1], 1) == 0) execv(argv[2], argv + 2);
  perror(argv[2]);
  return 1;
}
