/* Scan and reduce of one array that is spread over the ranks of a communicator, in rank order.
 * The bits are those that one process would get from the whole array.
 *
 * The calls are collective, and return when the work is done. Each rank passes its own policy, and
 * its own part as `n` and the views; a part may be empty. strake_index() counts through the whole
 * array. All ranks pass the same source, op, accumulator and `exclusive`. All or none pass `init`,
 * and rank 0's is used. Any rank may ask for the total. Segments and `limit` are UNSUPPORTED.
 *
 * If a rank fails, all return the status and message of the lowest rank that did. */
#ifndef STRAKE_MPI_H
#define STRAKE_MPI_H

#include <mpi.h>
#include <strake/strake.h>

#ifdef __cplusplus
extern "C" {
#endif

STRAKE_API strake_status strake_mpi_scan_sized(strake_policy *policy, MPI_Comm comm,
                                               const strake_scan_args *args, size_t size);
STRAKE_API strake_status strake_mpi_reduce_sized(strake_policy *policy, MPI_Comm comm,
                                                 const strake_reduce_args *args, size_t size);

static inline strake_status strake_mpi_scan(strake_policy *policy, MPI_Comm comm,
                                            const strake_scan_args *args) {
  return strake_mpi_scan_sized(policy, comm, args, sizeof *args);
}

/* Every rank gets the result. */
static inline strake_status strake_mpi_reduce(strake_policy *policy, MPI_Comm comm,
                                              const strake_reduce_args *args) {
  return strake_mpi_reduce_sized(policy, comm, args, sizeof *args);
}

#ifdef __cplusplus
}
#endif
#endif
