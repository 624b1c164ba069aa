/* Checks a call's arguments, before any rank writes anything. */
#ifndef STRAKE_MPI_ARGUMENTS_H
#define STRAKE_MPI_ARGUMENTS_H

#include "group.h"

/* Each gives `scan`, with its accumulator set and widened. */
strake_status strake_mpi_read_scan(const strake_scan_args *args, size_t size,
                                   strake_scan_args *scan);
strake_status strake_mpi_read_reduce(const strake_reduce_args *args, size_t size,
                                     strake_scan_args *scan);

/* Collective: INVALID on all ranks if they differ in what they must share. */
strake_status strake_mpi_compare(const strake_group *group, const strake_scan_args *scan,
                                 bool is_warm_up);

#endif
