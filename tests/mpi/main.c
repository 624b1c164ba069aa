/* Runs every test on each policy that is named on the command line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "proxy.h"

static void test_handles(const char *spec) {
  snprintf(current_case, sizeof current_case, "Fortran's handles");
  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  const int comm = handle_of(reversed);
  strake_policy *policy;
  int32_t item = rank, total = 0, *cell;
  CHECK_OK(strake_mpi_policy_open_f(spec, comm, &policy));
  CHECK_OK(strake_alloc(policy, sizeof item, (void **)&cell));
  CHECK_OK(strake_copy(policy, cell, &item, sizeof item));
  const strake_view view = STRAKE_ARRAY(cell);
  const strake_sort_args sort = {.n = 1, .keys = view};
  const strake_reduce_args reduce = {.n = 1, .in = {view}, .out = STRAKE_RESULT(total)};
  const strake_scan_args scan = {.n = 1, .in = {view}, .out = view};
  CHECK_OK(strake_mpi_sort_f(policy, comm, &sort, sizeof sort));
  CHECK_OK(strake_mpi_reduce_f(policy, comm, &reduce, sizeof reduce));
  CHECK_OK(strake_mpi_scan_f(policy, comm, &scan, sizeof scan));
  CHECK_OK(strake_copy(policy, &item, cell, sizeof item));
  CHECK(total == ranks * (ranks - 1) / 2 && item == (ranks - rank) * (ranks - rank - 1) / 2);
  CHECK(strake_mpi_sort_f(policy, handle_of(MPI_COMM_NULL), &sort, sizeof sort) ==
        STRAKE_ERROR_INVALID);
  CHECK_OK(strake_free(policy, cell));
  strake_policy_close(policy);
  MPI_Comm_free(&reversed);
}

/* Through a proxy a host policy takes the paths of a GPU, or those of a plugin that only scans. */
static void test_proxies(strake_policy *policy) {
  proxy whole = proxy_of(policy, WHOLE_PROXY), first = proxy_of(policy, FIRST_RELEASE_PROXY);
  test_bits(&whole.base);
  test_sort(&whole.base);
  test_bits(&first.base);
  CHECK(whole.allocations == 0 && first.allocations == 0);
}

int main(int count, char **arguments) {
  CHECK(count > 1);
  CHECK(strake_mpi_scan(NULL, MPI_COMM_WORLD, NULL) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "MPI is not running"));
  start_mpi();
  const char *requires_gpu = getenv("STRAKE_REQUIRE_GPU");
  for (int i = 1; i < count; i++) {
    strake_policy *policy;
    CHECK_OK(strake_mpi_policy_open(arguments[i], MPI_COMM_WORLD, &policy));
    if (requires_gpu && strcmp(requires_gpu, "1") == 0 && strcmp(arguments[i], "auto") == 0)
      CHECK(strcmp(strake_policy_backend(policy), "cuda") == 0);
    test_bits(policy);
    test_launches(policy);
    test_errors(policy);
    test_sort(policy);
    test_sort_errors(policy);
    test_handles(arguments[i]);
    if (i == 1 && ranks % 2) test_proxies(policy);
    if (rank == 0) printf("%s passed on %d ranks\n", strake_policy_backend(policy), ranks);
    strake_policy_close(policy);
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}
