/* Times the MPI calls beside what they are built from.
 *
 *   mpirun -n 1 strake-bench-mpi collectives cuda [ITEMS]      doubles on each rank; 1e6
 *   mpirun -n 16 --bind-to none strake-bench-mpi sort cpu:threads=1 [ITEMS]    keys in all; 1e8
 *
 * The sort's peer is strake_sort of all the keys by rank 0, with a thread for each rank, while the
 * others sleep. So the ranks must not be bound. A time is the slowest rank's, and the median. */
#include <stdio.h>
#include <stdlib.h>
#include <strake/mpi.h>
#include <strake/source.h>
#include <string.h>
#include <unistd.h>

enum { CALL_ROUNDS = 501, SORT_ROUNDS = 7, WARM_ROUNDS = 2 };

static int rank, ranks;

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

static void check(strake_status status) {
  if (status != STRAKE_OK) fail(strake_last_error());
}

typedef struct job {
  strake_policy *policy;
  MPI_Comm comm;
  size_t n;
  strake_view in, out;
  double total;
} job;

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_seconds(void (*work)(job *), job *self, int rounds) {
  double times[CALL_ROUNDS];
  for (int round = -WARM_ROUNDS; round < rounds; round++) {
    MPI_Barrier(self->comm);
    const double start = MPI_Wtime();
    work(self);
    if (round >= 0) times[round] = MPI_Wtime() - start;
  }
  MPI_Allreduce(MPI_IN_PLACE, times, rounds, MPI_DOUBLE, MPI_MAX, self->comm);
  qsort(times, (size_t)rounds, sizeof *times, compare_times);
  return times[rounds / 2];
}

/* Items from `first` on of one random sequence. Reals are triangular about 0. */
static job make_job(const char *spec, MPI_Comm comm, strake_type type, size_t first, size_t n) {
  const size_t size = strake_type_size(type);
  job self = {.comm = comm, .n = n};
  char *items = malloc(n * size + 1);
  void *in, *out;
  if (!items) fail("out of memory");
  for (size_t i = 0; i < n; i++) {
    const uint64_t bits = strake_random(1, first + i);
    const double real = (double)(uint32_t)bits - (double)(bits >> 32);
    memcpy(items + i * size, type == STRAKE_F64 ? (const void *)&real : &bits, size);
  }
  check(strake_mpi_policy_open(spec, comm, &self.policy));
  check(strake_alloc(self.policy, n * size, &in));
  check(strake_alloc(self.policy, n * size, &out));
  check(strake_copy(self.policy, in, items, n * size));
  free(items);
  self.in = strake_array(type, in);
  self.out = strake_array(type, out);
  return self;
}

static void free_job(const job *self) {
  check(strake_free(self->policy, self->in.data));
  check(strake_free(self->policy, self->out.data));
  strake_policy_close(self->policy);
}

static strake_reduce_args reduction_of(job *self) {
  return (strake_reduce_args){.n = self->n, .in = {self->in}, .out = STRAKE_RESULT(self->total)};
}

static void reduce_by_strake(job *self) {
  const strake_reduce_args args = reduction_of(self);
  check(strake_mpi_reduce(self->policy, self->comm, &args));
}

static void reduce_by_hand(job *self) {
  const strake_reduce_args args = reduction_of(self);
  check(strake_reduce(self->policy, &args));
  MPI_Allreduce(MPI_IN_PLACE, &self->total, 1, MPI_DOUBLE, MPI_SUM, self->comm);
}

static void scan_by_strake(job *self) {
  check(strake_mpi_scan(self->policy, self->comm,
                        &(strake_scan_args){.n = self->n, .in = {self->in}, .out = self->out}));
}

/* The last rank's total is of no use to anyone, so one rank makes only the scan. */
static void scan_by_hand(job *self) {
  const strake_reduce_args args = reduction_of(self);
  strake_scan_args scan = {.n = self->n, .in = {self->in}, .out = self->out};
  double before = 0;
  if (rank + 1 < ranks) check(strake_reduce(self->policy, &args));
  MPI_Exscan(&self->total, &before, 1, MPI_DOUBLE, MPI_SUM, self->comm);
  if (rank) scan.init = STRAKE_VALUE(before);
  check(strake_scan(self->policy, &scan));
  check(strake_sync(self->policy));
}

static void race(const char *name, void (*ours)(job *), void (*peer)(job *), job *self) {
  const double plain = 1e6 * median_seconds(peer, self, CALL_ROUNDS);
  const double own = 1e6 * median_seconds(ours, self, CALL_ROUNDS);
  if (rank == 0)
    printf("%-17s %8.1f us; local calls and plain MPI %8.1f us; more by %.1f us\n", name, own,
           plain, own - plain);
}

static void time_collectives(const char *spec, size_t n) {
  job self = make_job(spec, MPI_COMM_WORLD, STRAKE_F64, n * rank, n);
  if (rank == 0)
    printf("%zu doubles on each of %d ranks, on %s\n", n, ranks,
           strake_policy_backend(self.policy));
  race("strake_mpi_reduce", reduce_by_strake, reduce_by_hand, &self);
  race("strake_mpi_scan", scan_by_strake, scan_by_hand, &self);
  free_job(&self);
}

static strake_sort_args sort_of(const job *self) {
  return (strake_sort_args){.n = self->n, .keys = self->in, .sorted_keys = self->out};
}

static void sort_over_ranks(job *self) {
  const strake_sort_args args = sort_of(self);
  check(strake_mpi_sort(self->policy, self->comm, &args));
}

static void sort_alone(job *self) {
  const strake_sort_args args = sort_of(self);
  check(strake_sort(self->policy, &args));
  check(strake_sync(self->policy));
}

/* It depends on each sorted key and its place in the whole array. */
static uint64_t checksum(const job *self, size_t first) {
  const size_t size = strake_type_size(self->out.type);
  char *keys = malloc(self->n * size + 1);
  uint64_t sum = 0;
  if (!keys) fail("out of memory");
  check(strake_copy(self->policy, keys, self->out.data, self->n * size));
  for (size_t i = 0; i < self->n; i++) {
    uint64_t key = 0;
    memcpy(&key, keys + i * size, size);
    sum += (key ^ key >> 31) * (2 * (first + i) + 1);
  }
  free(keys);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, self->comm);
  return sum;
}

/* MPI would spin on the cores that the peer's threads need. */
static void sleep_until_all_arrive(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), !is_done;) usleep(50000);
}

static void time_sort(const char *spec, strake_type type, size_t n) {
  const size_t first = n * rank / ranks;
  job spread = make_job(spec, MPI_COMM_WORLD, type, first, n * (rank + 1) / ranks - first);
  const double own = median_seconds(sort_over_ranks, &spread, SORT_ROUNDS);
  const uint64_t sum = checksum(&spread, first);
  char threaded[32];
  snprintf(threaded, sizeof threaded, "cpu:threads=%d", ranks);
  const char *peer = strcmp(strake_policy_backend(spread.policy), "cpu") == 0 ? threaded : spec;
  free_job(&spread);
  if (rank == 0) {
    job whole = make_job(peer, MPI_COMM_SELF, type, 0, n);
    const double alone = median_seconds(sort_alone, &whole, SORT_ROUNDS);
    if (checksum(&whole, 0) != sum) fail("the two sorts differ");
    printf(
        "%zu %s keys: strake_mpi_sort on %d ranks %.1f ms; strake_sort on %s %.1f ms; "
        "%.2f of its speed\n",
        n, strake_type_name(type), ranks, 1e3 * own, peer, 1e3 * alone, alone / own);
    free_job(&whole);
  }
  sleep_until_all_arrive();
}

int main(int count, char **arguments) {
  static const strake_type key_types[] = {STRAKE_U32, STRAKE_U64, STRAKE_F64};
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool sorts = count > 1 && strcmp(arguments[1], "sort") == 0;
  const double items = count > 3 ? strtod(arguments[3], NULL) : sorts ? 1e8 : 1e6;
  if (count < 3 || count > 4 || !(items >= 1 && items <= 1e12) ||
      (!sorts && strcmp(arguments[1], "collectives") != 0))
    fail("usage: strake-bench-mpi collectives|sort POLICY [ITEMS]");
  if (!sorts) time_collectives(arguments[2], (size_t)items);
  for (size_t i = 0; sorts && i < sizeof key_types / sizeof *key_types; i++)
    time_sort(arguments[2], key_types[i], (size_t)items);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
