/* Runs every test on each policy that is named on the command line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

int rank, ranks;
char current_case[256];

void fail_check(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: rank %d of %d, in %s: not true: %s\nLast error: %s\n", file, line, rank,
          ranks, current_case, condition, strake_last_error());
  exit(EXIT_FAILURE);
}

uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 33);
}

float random_float(void) {
  const float mantissa = (float)next_random() / 0x1p30f - 1;
  return mantissa / (float)(1 << next_random() % 8);
}

int main(int count, char **arguments) {
  CHECK(count > 1);
  CHECK(strake_mpi_scan(NULL, MPI_COMM_WORLD, NULL) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "MPI is not running"));
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int i = 1; i < count; i++) {
    strake_policy *policy;
    CHECK_OK(strake_policy_open(arguments[i], &policy));
    test_bits(policy);
    test_traffic(policy);
    test_errors(policy);
    strake_policy_close(policy);
    if (rank == 0) printf("%s passed on %d ranks\n", arguments[i], ranks);
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}
