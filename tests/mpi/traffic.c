/* What is sent, seen through MPI's profiling interface. */
#include <stdio.h>

#include "harness.h"

static int messages, longest_message;

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  if (dest != MPI_PROC_NULL) {
    messages++;
    if (count > longest_message) longest_message = count;
  }
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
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

void test_traffic(strake_policy *policy) {
  snprintf(current_case, sizeof current_case, "the size of messages");
  enum { PART_BITS = 16, RANK_BITS = 8, HEADER_BYTES = 24 };
  messages = longest_message = 0;
  count_items(policy, MPI_COMM_WORLD, (1 << PART_BITS) - 1);
  CHECK(messages <= 3 && (messages > 0) == (ranks > 1));
  CHECK(longest_message <= HEADER_BYTES + 2 * (PART_BITS + RANK_BITS) * (int)sizeof(uint64_t));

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
