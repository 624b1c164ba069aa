/* Numbers the unknowns of a mesh that is spread over ranks. Each cell has 0 to 3 unknowns, and
 * learns the global number of its first one.
 *
 *   mpirun -n 4 example-global-numbering */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/mpi.h>

enum { MOST_CELLS = 3000 };

static size_t cells_on(int rank) { return (size_t)(rank + 1) * 1237 % MOST_CELLS; }
static int32_t unknowns_in(int rank, size_t cell) { return (int32_t)((cell * cell + rank) % 4); }

static void check(strake_status status) {
  if (status == STRAKE_OK) return;
  fprintf(stderr, "%s\n", strake_last_error());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static bool is_right(int rank, int ranks, const int64_t *numbers, int64_t total) {
  int64_t next = 0;
  for (int owner = 0; owner < ranks; owner++)
    for (size_t cell = 0; cell < cells_on(owner); next += unknowns_in(owner, cell++))
      if (owner == rank && numbers[cell] != next) return false;
  return total == next;
}

int main(int count, char **arguments) {
  int rank, ranks;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  static int32_t host_unknowns[MOST_CELLS];
  static int64_t host_numbers[MOST_CELLS];
  const size_t cells = cells_on(rank);
  for (size_t cell = 0; cell < cells; cell++) host_unknowns[cell] = unknowns_in(rank, cell);

  strake_policy *policy;
  int32_t *unknowns;
  int64_t *numbers;
  check(strake_mpi_policy_open(NULL, MPI_COMM_WORLD, &policy));
  check(strake_alloc(policy, cells * sizeof *unknowns, (void **)&unknowns));
  check(strake_alloc(policy, cells * sizeof *numbers, (void **)&numbers));
  check(strake_copy(policy, unknowns, host_unknowns, cells * sizeof(int32_t)));

  int64_t total;
  check(strake_mpi_scan(policy, MPI_COMM_WORLD,
                        &(strake_scan_args){.n = cells,
                                            .exclusive = true,
                                            .in = {STRAKE_ARRAY(unknowns)},
                                            .out = STRAKE_ARRAY(numbers),
                                            .total = STRAKE_RESULT(total)}));

  check(strake_copy(policy, host_numbers, numbers, cells * sizeof(int64_t)));
  const bool right = is_right(rank, ranks, host_numbers, total);
  printf("rank %d on %s: %zu cells, numbered from %" PRId64 " of %" PRId64 ": %s\n", rank,
         strake_policy_backend(policy), cells, host_numbers[0], total, right ? "right" : "WRONG");

  check(strake_free(policy, unknowns));
  check(strake_free(policy, numbers));
  strake_policy_close(policy);
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
