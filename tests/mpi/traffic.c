/* strake-mpi-traffic [ITEMS] counts what each call sends with that many items on each rank, through
 * MPI's profiling interface. It prints the most of any rank, and checks the bounds in docs/mpi.md.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/source.h>

#include "harness.h"

/* A collective's bytes are those of one rank's buffer. */
static struct {
  int64_t collectives, collective_bytes, rounds, messages, message_bytes, item_bytes;
} sent;

static int64_t bytes_of(int64_t count, MPI_Datatype type) {
  int size;
  MPI_Type_size(type, &size);
  return count * size;
}

static void count_collective(int64_t count, MPI_Datatype type) {
  sent.collectives++;
  sent.collective_bytes += bytes_of(count, type);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between MPIs */
int MPI_Send(const void *from, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  sent.messages++;
  sent.message_bytes += bytes_of(count, type);
  return PMPI_Send(from, count, type, to, tag, comm);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  count_collective(count, type);
  sent.rounds += op == MPI_BOR; /* only pivots are spread so */
  return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Scan(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  count_collective(count, type);
  return PMPI_Scan(from, to, count, type, op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  count_collective(count, type);
  return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Allgather(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                  MPI_Datatype to_type, MPI_Comm comm) {
  count_collective((int64_t)to_count * ranks, to_type);
  return PMPI_Allgather(from, count, type, to, to_count, to_type, comm);
}

int MPI_Alltoall(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                 MPI_Datatype to_type, MPI_Comm comm) {
  count_collective((int64_t)count * ranks, type);
  return PMPI_Alltoall(from, count, type, to, to_count, to_type, comm);
}

int MPI_Alltoallv(const void *from, const int *counts, const int *places, MPI_Datatype type,
                  void *to, const int *to_counts, const int *to_places, MPI_Datatype to_type,
                  MPI_Comm comm) {
  sent.collectives++;
  for (int other = 0; other < ranks; other++)
    if (other != rank) sent.item_bytes += bytes_of(counts[other], type);
  return PMPI_Alltoallv(from, counts, places, type, to, to_counts, to_places, to_type, comm);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void start(const char *name) {
  snprintf(current_case, sizeof current_case, "%s", name);
  sent = (__typeof__(sent)){0};
}

static void report(void) {
  PMPI_Allreduce(MPI_IN_PLACE, &sent, sizeof sent / sizeof(int64_t), MPI_INT64_T, MPI_MAX,
                 MPI_COMM_WORLD);
  if (rank == 0)
    printf("%-24s %11" PRId64 " %9" PRId64 " %6" PRId64 " %8" PRId64 " %6" PRId64 " %10" PRId64
           "\n",
           current_case, sent.collectives, sent.collective_bytes, sent.rounds, sent.messages,
           sent.message_bytes, sent.item_bytes);
}

static int64_t bits_in(uint64_t number) { return 64 - __builtin_clzll(number); }

static void count_scans(strake_policy *policy, size_t n, void *items) {
  const int64_t longest_message = 24 + 8 * 2 * bits_in(n * ranks);
  const double init = 1;
  double total;
  const strake_view array = strake_array(STRAKE_F64, items), result = STRAKE_RESULT(total);
  CHECK_OK(strake_fill_n(policy, items, n, &init, sizeof init));

  start("reduce");
  CHECK_OK(strake_mpi_reduce(policy, MPI_COMM_WORLD,
                             &(strake_reduce_args){.n = n, .in = {array}, .out = result}));
  report();
  CHECK(sent.collectives == 5 && sent.collective_bytes == 496);
  CHECK(sent.messages == 1 && sent.message_bytes <= longest_message);

  start("scan with init and total");
  CHECK_OK(strake_mpi_scan(
      policy, MPI_COMM_WORLD,
      &(strake_scan_args){
          .n = n, .in = {array}, .out = array, .init = STRAKE_VALUE(init), .total = result}));
  report();
  CHECK(sent.collectives == 6 && sent.collective_bytes == 504);
  CHECK(sent.messages <= 3 && sent.message_bytes <= 3 * longest_message);
}

static void count_sorts(strake_policy *policy, size_t n, void *items) {
  enum { RANDOM, EQUAL, RISING, FALLING, SPREADS };
  static const char *const names[] = {"sort of random keys", "sort of equal keys",
                                      "sort of rising keys", "sort of falling keys"};
  uint64_t *keys = malloc(n * sizeof *keys);
  CHECK(keys);
  for (int spread = 0; spread < SPREADS; spread++) {
    for (uint64_t i = 0, place = rank * n; i < n; i++, place++)
      keys[i] = spread == RANDOM   ? strake_random(1, place)
                : spread == EQUAL  ? 7
                : spread == RISING ? place
                                   : ~place;
    CHECK_OK(strake_copy(policy, items, keys, n * sizeof *keys));
    start(names[spread]);
    CHECK_OK(strake_mpi_sort(policy, MPI_COMM_WORLD,
                             &(strake_sort_args){.n = n, .keys = strake_array(STRAKE_U64, items)}));
    report();
    const int64_t deal_bytes = n < 1 << 16 ? 0 : (ranks < 64 ? ranks : 64) * 2048 + 256;
    CHECK(sent.rounds <= (spread == EQUAL || spread == RISING ? 1 : 2 * bits_in(n * ranks)));
    CHECK(sent.collectives <= (deal_bytes ? 14 : 10) + 4 * sent.rounds && sent.messages == 0);
    CHECK(sent.collective_bytes <= 488 + deal_bytes + ranks * (32 + 64 * sent.rounds));
    CHECK(sent.item_bytes <=
          (spread == EQUAL || spread == RISING ? 0 : (int64_t)(n * sizeof *keys)));
  }
  free(keys);
}

static void count_items(strake_policy *policy, MPI_Comm comm, size_t n) {
  const uint64_t one = 1;
  uint64_t total = 0;
  int size;
  MPI_Comm_size(comm, &size);
  CHECK_OK(strake_mpi_reduce(policy, comm,
                             &(strake_reduce_args){.n = n,
                                                   .in = {strake_value(STRAKE_U64, &one)},
                                                   .out = strake_result(STRAKE_U64, &total)}));
  CHECK(total == n * (size_t)size);
}

static void keep_messages_apart(strake_policy *policy) {
  snprintf(current_case, sizeof current_case, "the program's own pending receive");
  int received = -1;
  MPI_Request request;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  count_items(policy, MPI_COMM_WORLD, 5);
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(received == rank);

  snprintf(current_case, sizeof current_case, "communicators that come and go");
  for (int groups = 2; groups <= 3; groups++) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank % groups, -rank, &comm);
    count_items(policy, comm, 7);
    MPI_Comm_free(&comm);
  }
}

int main(int count, char **arguments) {
  const size_t n = count > 1 ? strtoul(arguments[1], NULL, 10) : 50001;
  start_mpi();
  CHECK(ranks > 1 && n > 0);
  strake_policy *policy;
  void *items;
  CHECK_OK(strake_mpi_policy_open(NULL, MPI_COMM_WORLD, &policy));
  CHECK_OK(strake_alloc(policy, n * sizeof(uint64_t), &items));
  if (rank == 0)
    printf(
        "%d ranks, %zu 8-byte items on each\n%24s collectives     bytes rounds messages  bytes "
        "item bytes\n",
        ranks, n, "");
  count_scans(policy, n, items);
  count_sorts(policy, n, items);
  keep_messages_apart(policy);
  CHECK_OK(strake_free(policy, items));
  strake_policy_close(policy);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
