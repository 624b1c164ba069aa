/* strake-released-mpi SPEC... scans and reduces reals. The bits do not depend on the ranks. */
#include <strake/mpi.h>

#include "fixture.h"

enum { N = 5003 };

static const uint64_t released = 0x21ba5486f9ce5294;

static bool has_released_bits(const char *spec, size_t first, size_t n) {
  struct {
    float prefixes[N], total, sum;
  } all = {{0}, 0, 0};
  const float init = 0.5F;
  float *part = all.prefixes + first;
  for (size_t i = 0; i < n; i++) part[i] = real_item(first + i);
  strake_policy *policy = open_or_skip(spec);
  void *memory;
  OK(strake_alloc(policy, n * sizeof *part, &memory));
  OK(strake_copy(policy, memory, part, n * sizeof *part));
  const strake_view items = strake_array(STRAKE_F32, memory);

  OK(strake_mpi_reduce(
      policy, MPI_COMM_WORLD,
      REDUCE_ARGS(.n = n, .in = {items}, .out = strake_result(STRAKE_F32, &all.sum))));
  OK(strake_mpi_scan(policy, MPI_COMM_WORLD,
                     SCAN_ARGS(.n = n, .exclusive = true, .in = {items}, .out = items,
                               .init = strake_value(STRAKE_F32, &init),
                               .total = strake_result(STRAKE_F32, &all.total))));

  OK(strake_copy(policy, part, memory, n * sizeof *part));
  OK(strake_free(policy, memory));
  strake_policy_close(policy);
  MPI_Allreduce(MPI_IN_PLACE, all.prefixes, sizeof all.prefixes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  return is_as_released(spec, checksum(&all, sizeof all), released);
}

int main(int count, char **arguments) {
  int rank, ranks;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  REQUIRE(count > 1);
  const size_t first = (size_t)(N * rank / ranks), end = (size_t)(N * (rank + 1) / ranks);
  bool passed = true;
  for (int i = 1; i < count; i++) passed &= has_released_bits(arguments[i], first, end - first);
  MPI_Finalize();
  return !passed;
}
