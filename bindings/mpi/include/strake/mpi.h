/* Scan, reduce and sort of one array that is spread over the ranks of a communicator, in rank
 * order. The bits are those that one process would get from the whole array.
 *
 * The calls are collective, and return when the work is done. Each rank passes its own policy, and
 * its own part as `n` and the views; a part may be empty. strake_index() counts through the whole
 * array. Rows, segments and `limit` are UNSUPPORTED.
 *
 * If a rank fails, all return the status and message of the lowest rank that did. */
#ifndef STRAKE_MPI_H
#define STRAKE_MPI_H

#include <mpi.h>
#include <strake/strake.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like strake_policy_open, but the ranks of `comm` that share a node share out its GPUs and cores.
 * A device, `cores` or `threads` that `spec` gives is kept. If any rank fails, *policy is NULL on
 * all. */
STRAKE_API strake_status strake_mpi_policy_open(const char *spec, MPI_Comm comm,
                                                strake_policy **policy);

STRAKE_API strake_status strake_mpi_scan_sized(strake_policy *policy, MPI_Comm comm,
                                               const strake_scan_args *args, size_t size);
STRAKE_API strake_status strake_mpi_reduce_sized(strake_policy *policy, MPI_Comm comm,
                                                 const strake_reduce_args *args, size_t size);
STRAKE_API strake_status strake_mpi_sort_sized(strake_policy *policy, MPI_Comm comm,
                                               const strake_sort_args *args, size_t size);

/* All ranks pass the same source, op, accumulator and `exclusive`. All or none pass `init`, and
 * rank 0's is used. Any rank may ask for the total. */
static inline strake_status strake_mpi_scan(strake_policy *policy, MPI_Comm comm,
                                            const strake_scan_args *args) {
  return strake_mpi_scan_sized(policy, comm, args, sizeof *args);
}

/* Every rank gets the result. */
static inline strake_status strake_mpi_reduce(strake_policy *policy, MPI_Comm comm,
                                              const strake_reduce_args *args) {
  return strake_mpi_reduce_sized(policy, comm, args, sizeof *args);
}

/* Stable, and each rank gets back as many items as it gave. All ranks, empty ones too, pass the
 * same types and order, and all or none sort values. */
static inline strake_status strake_mpi_sort(strake_policy *policy, MPI_Comm comm,
                                            const strake_sort_args *args) {
  return strake_mpi_sort_sized(policy, comm, args, sizeof *args);
}

/* The same calls for bindings, on a communicator's Fortran handle: the integer of `use mpi`, or
 * comm%MPI_VAL of `use mpi_f08`. On the MPI 5 ABI it is what MPI_Comm_toint gives. */
STRAKE_API strake_status strake_mpi_policy_open_f(const char *spec, int comm,
                                                  strake_policy **policy);
STRAKE_API strake_status strake_mpi_scan_f(strake_policy *policy, int comm,
                                           const strake_scan_args *args, size_t size);
STRAKE_API strake_status strake_mpi_reduce_f(strake_policy *policy, int comm,
                                             const strake_reduce_args *args, size_t size);
STRAKE_API strake_status strake_mpi_sort_f(strake_policy *policy, int comm,
                                           const strake_sort_args *args, size_t size);

#ifdef __cplusplus
}
#endif
#endif
