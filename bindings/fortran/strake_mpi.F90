! <strake/mpi.h> for Fortran. Compile this after strake.F90, and `use strake_mpi`.
#include "collectives.inc"

module strake_mpi_f08_handles
#define COMMUNICATOR type(MPI_Comm)
#define HANDLE comm%MPI_VAL
#include "mpi_calls.inc"
end module

module strake_mpi_i32_handles
#define COMMUNICATOR integer(c_int)
#define HANDLE comm
#include "mpi_calls.inc"
end module

module strake_mpi_i64_handles
#define COMMUNICATOR integer(c_int64_t)
#define HANDLE int(comm, c_int)
#include "mpi_calls.inc"
end module

module strake_mpi
  use strake
  use strake_mpi_f08_handles
  use strake_mpi_i32_handles
  use strake_mpi_i64_handles
  implicit none
end module
