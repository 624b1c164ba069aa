/* Checks a call's arguments, before any rank writes anything. */
#ifndef STRAKE_MPI_ARGUMENTS_H
#define STRAKE_MPI_ARGUMENTS_H

#include <strake/strake.h>

/* Each gives `scan`, with its accumulator set and widened. */
strake_status strake_mpi_read_scan(strake_policy *policy, const strake_scan_args *args, size_t size,
                                   strake_scan_args *scan);
strake_status strake_mpi_read_reduce(strake_policy *policy, const strake_reduce_args *args,
                                     size_t size, strake_scan_args *scan);

/* Whether a checked scan's operator is the library's. A source may have a "min" of its own. */
strake_status strake_mpi_is_built_in(strake_policy *policy, const strake_scan_args *scan,
                                     bool *is_built_in);

/* Gives `sort` with each output either in memory or discarded, and no values unless they have an
 * output. A key that moves with its struct is discarded. */
strake_status strake_mpi_read_sort(strake_policy *policy, const strake_sort_args *args, size_t size,
                                   strake_sort_args *sort);

#endif
