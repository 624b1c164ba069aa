/* The calls work on a session's communicator with no MPI_Init, and again in a later session. */
#include <stdlib.h>

#include "harness.h"

static void work_in_session(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "strake", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);

  strake_policy *policy;
  int32_t key = -rank, total = 0;
  const strake_view keys = strake_array(STRAKE_I32, &key);
  const strake_reduce_args sum = {.n = 1, .in = {keys}, .out = STRAKE_RESULT(total)};
  CHECK_OK(strake_mpi_policy_open("cpu", comm, &policy));
  CHECK_OK(strake_mpi_sort(policy, comm, &(strake_sort_args){.n = 1, .keys = keys}));
  CHECK_OK(strake_mpi_reduce_f(policy, handle_of(comm), &sum, sizeof sum));
  CHECK(key == rank + 1 - ranks && total == -ranks * (ranks - 1) / 2);
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &sum) == STRAKE_ERROR_INVALID);
  strake_policy_close(policy);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

int main(void) {
  work_in_session();
  work_in_session();
  return EXIT_SUCCESS;
}
