/* The ranks of one call, and how they come to the same status. */
#ifndef STRAKE_MPI_GROUP_H
#define STRAKE_MPI_GROUP_H

#include <strake/mpi.h>

typedef struct strake_group {
  MPI_Comm comm; /* a duplicate, so that messages never meet the program's own */
  int rank;
  int ranks;
} strake_group;

strake_status strake_group_join(MPI_Comm comm, strake_group *group);

/* Matters only where the communicator's error handler returns. */
strake_status strake_mpi_status(int code, const char *function);
#define CALL_MPI(function, ...) strake_mpi_status(function(__VA_ARGS__), #function)

/* Collective: the status and message of the lowest rank whose `status` is a failure. */
strake_status strake_group_agree(const strake_group *group, strake_status status);

#endif
