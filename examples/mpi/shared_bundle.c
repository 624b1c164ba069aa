/* Rank 0 compiles the program's kernels once and broadcasts them, so no other rank needs a compiler
 * or touches a shared file system. The ranks then sort events by time, and let each one's heat
 * decay into the next.
 *
 *   mpirun -n 4 example-shared-bundle sm_90,x86-64-v3 auto:compile=never */
#include <stdio.h>
#include <stdlib.h>
#include <strake/mpi.h>

enum { EVENTS = 10007 }; /* on each rank */

/* clang-format off */
STRAKE_SHARED_SOURCE(source,
  typedef struct { double keep, add; } decay;
  decay of_event(double heat) { return (decay){0.5, heat}; }
  decay then(decay f, decay g) { return (decay){f.keep * g.keep, f.add * g.keep + g.add}; }
  double heat_after(decay f, double heat) { (void)heat; return f.add; });
/* clang-format on */

static void check(strake_status status) {
  if (status == STRAKE_OK) return;
  fprintf(stderr, "%s\n", strake_last_error());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void step(strake_policy *policy, MPI_Comm comm, size_t n, const int32_t *times,
                 const double *heats) {
  check(strake_mpi_sort(
      policy, comm,
      &(strake_sort_args){.n = n, .keys = STRAKE_ARRAY(times), .values = STRAKE_ARRAY(heats)}));
  check(strake_mpi_scan(policy, comm,
                        &(strake_scan_args){.n = n,
                                            .source = source,
                                            .map = "of_event",
                                            .op = "then",
                                            .finish = "heat_after",
                                            .accumulator = STRAKE_TYPE(decay),
                                            .in = {STRAKE_ARRAY(heats)},
                                            .out = STRAKE_ARRAY(heats)}));
}

/* One step on one item, alone, compiles what any rank needs for any size. */
static void compile(const char *targets, void **bundle, size_t *size) {
  strake_policy *compiler;
  int32_t time = 0;
  double heat = 0;
  check(strake_policy_compiler(targets, &compiler));
  step(compiler, MPI_COMM_SELF, 1, &time, &heat);
  check(strake_kernels_save(compiler, bundle, size));
  strake_policy_close(compiler);
}

static void share_kernels(int rank, const char *targets) {
  void *bundle = NULL;
  size_t size = 0;
  if (rank == 0) compile(targets, &bundle, &size);
  MPI_Bcast(&size, sizeof size, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank != 0 && !(bundle = malloc(size)))
    check(strake_set_error(STRAKE_ERROR_MEMORY, "no room for the bundle"));
  MPI_Bcast(bundle, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD); /* a bundle has at most 1 GiB */
  check(strake_kernels_load(bundle, size));
  free(bundle);
}

/* The heat at time t is t + 1, so the sum after it tends to 2 t. */
static bool is_right(int rank, const double *sums) {
  double sum = 0;
  for (int time = 0; time < (rank + 1) * EVENTS; time++) {
    sum = sum / 2 + time + 1;
    const double error = time < rank * EVENTS ? 0 : sums[time - rank * EVENTS] - sum;
    if (!(error < 1e-6 && error > -1e-6)) return false;
  }
  return true;
}

int main(int count, char **arguments) {
  int rank, ranks;
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (count != 3) check(strake_set_error(STRAKE_ERROR_INVALID, "give the targets and a policy"));
  share_kernels(rank, arguments[1]);

  static int32_t host_times[EVENTS];
  static double host_heats[EVENTS];
  for (int i = 0; i < EVENTS; i++) {
    host_times[i] = (EVENTS - 1 - i) * ranks + rank;
    host_heats[i] = host_times[i] + 1;
  }

  strake_policy *policy;
  int32_t *times;
  double *heats;
  check(strake_mpi_policy_open(arguments[2], MPI_COMM_WORLD, &policy));
  check(strake_alloc(policy, sizeof host_times, (void **)&times));
  check(strake_alloc(policy, sizeof host_heats, (void **)&heats));
  check(strake_copy(policy, times, host_times, sizeof host_times));
  check(strake_copy(policy, heats, host_heats, sizeof host_heats));
  step(policy, MPI_COMM_WORLD, EVENTS, times, heats);
  check(strake_copy(policy, host_heats, heats, sizeof host_heats));

  const bool right = is_right(rank, host_heats);
  printf("rank %d on %s: the last heat is %g: %s\n", rank, strake_policy_backend(policy),
         host_heats[EVENTS - 1], right ? "right" : "WRONG");
  check(strake_free(policy, times));
  check(strake_free(policy, heats));
  strake_policy_close(policy);
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
