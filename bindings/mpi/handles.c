/* The calls on Fortran's handles. */
#include "group.h"
#include "try.h"

static strake_status from_handle(int handle, MPI_Comm *comm) {
  if (MPI_VERSION < 4) TRY(strake_mpi_check_running());
#ifdef MPI_ABI_VERSION
  *comm = MPI_Comm_fromint(handle);
#else
  *comm = MPI_Comm_f2c(handle);
#endif
  return STRAKE_OK;
}

strake_status strake_mpi_policy_open_f(const char *spec, int comm, strake_policy **policy) {
  MPI_Comm own;
  if (policy) *policy = NULL;
  TRY(from_handle(comm, &own));
  return strake_mpi_policy_open(spec, own, policy);
}

strake_status strake_mpi_scan_f(strake_policy *policy, int comm, const strake_scan_args *args,
                                size_t size) {
  MPI_Comm own;
  TRY(from_handle(comm, &own));
  return strake_mpi_scan_sized(policy, own, args, size);
}

strake_status strake_mpi_reduce_f(strake_policy *policy, int comm, const strake_reduce_args *args,
                                  size_t size) {
  MPI_Comm own;
  TRY(from_handle(comm, &own));
  return strake_mpi_reduce_sized(policy, own, args, size);
}

strake_status strake_mpi_sort_f(strake_policy *policy, int comm, const strake_sort_args *args,
                                size_t size) {
  MPI_Comm own;
  TRY(from_handle(comm, &own));
  return strake_mpi_sort_sized(policy, own, args, size);
}
