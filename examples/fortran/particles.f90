! Sorts particles along a Morton curve over all ranks, then gives each rank an equal share of the
! work. The last line is the same on any number of ranks, and on any policy.
program particles_along_a_curve
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use mpi_f08
  use strake_mpi
  implicit none

  type, bind(c) :: particle
    real(c_double) :: position(3) ! in the unit cube
    integer(c_int32_t) :: id, cost
  end type

  character(*), parameter :: SOURCE = &
    "typedef struct { double position[3]; int32_t id, cost; } particle;" // &
    "int64_t morton_key(particle p) {" // &
    "  int64_t key = 0;" // &
    "  for (int bit = 9; bit >= 0; bit--)" // &
    "    for (int axis = 0; axis < 3; axis++)" // &
    "      key = 2 * key + (((int)(p.position[axis] * 1024) >> bit) & 1);" // &
    "  return key;" // &
    "}" // &
    "int64_t owner(int64_t work_before, int64_t all_work, int ranks) {" // &
    "  return work_before * ranks / all_work;" // &
    "}" // &
    "int64_t weigh(int64_t place, int32_t id) { return place * id; }"
  integer, parameter :: ALL_PARTICLES = 100003, MOST_COST = 20
  type(MPI_Comm) :: comm
  type(strake_policy) :: policy
  type(particle), pointer, contiguous :: particles(:) ! in the policy's memory
  integer :: rank, ranks, n, particle_type

  call MPI_Init()
  comm = MPI_COMM_WORLD
  call MPI_Comm_rank(comm, rank)
  call MPI_Comm_size(comm, ranks)
  call check(strake_mpi_policy_open(policy, comm))
  call check(strake_type_define("particle", storage_size(particles) / 8, 8, particle_type))

  call keep(first_particles())
  call sort_along_curve()
  call report_balance("before")
  call rebalance()
  call report_balance("after")
  call report_checksum()

  call check(strake_free(policy, c_loc(particles)))
  call strake_policy_close(policy)
  call MPI_Finalize()

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == STRAKE_OK) return
    write (error_unit, '(a)') strake_last_error()
    call MPI_Abort(comm, 1)
  end subroutine

  ! A run of ids for each rank. Particles cost more near one face of the cube.
  function first_particles() result(host)
    type(particle), allocatable :: host(:)
    integer(int64), parameter :: STEPS(3) = [7919, 104729, 1299709], PRIME = 1000003
    integer :: id, before, last
    before = int(int(ALL_PARTICLES, int64) * rank / ranks)
    last = int(int(ALL_PARTICLES, int64) * (rank + 1) / ranks)
    allocate (host(last - before))
    do id = before + 1, last
      associate (p => host(id - before))
        p%position = real(mod(mod(id * STEPS, PRIME) * id, PRIME), real64) / PRIME
        p%id = int(id, c_int32_t)
        p%cost = 1 + int(MOST_COST * p%position(1)**2, c_int32_t)
      end associate
    end do
  end function

  ! Copies them to the policy's memory. An item to spare lets an empty rank name particles(1).
  subroutine keep(host)
    type(particle), intent(in), target, contiguous :: host(:)
    type(c_ptr) :: memory
    n = size(host)
    call check(strake_alloc(policy, memory, (n + 1) * c_sizeof(host(1))))
    call c_f_pointer(memory, particles, [n + 1])
    call check(strake_copy(policy, whole(particles), whole(host)))
  end subroutine

  type(strake_view) function whole(array)
    type(particle), intent(in), target :: array(*)
    whole = strake_array(particle_type, c_loc(array), n)
  end function

  type(strake_view) function costs()
    costs = strake_field(particles(:n), particles(1)%cost)
  end function

  subroutine sort_along_curve()
    integer(int64), pointer :: keys(:)
    call check(strake_alloc(policy, keys, n))
    call check(strake_transform(policy, [whole(particles)], [strake_array(keys)], SOURCE, &
                                "morton_key"))
    call check(strake_mpi_sort(policy, comm, strake_array(keys), whole(particles), bits=30))
    call check(strake_free(policy, keys))
  end subroutine

  ! Cuts the curve into pieces of equal work, and says how many particles go to each rank.
  subroutine count_departures(counts)
    integer, intent(out), target :: counts(:)
    integer(int64), pointer :: work_before(:)
    integer(int64), target :: all_work
    call check(strake_alloc(policy, work_before, n))
    call check(strake_mpi_scan(policy, comm, [costs()], strake_array(work_before), &
                               exclusive=.true., total=strake_result(all_work)))
    call check(strake_histogram(policy, [strake_array(work_before), strake_value(all_work), &
                                         strake_constant(ranks)], strake_result(counts), &
                                SOURCE, bin="owner"))
    call check(strake_free(policy, work_before))
  end subroutine

  ! They go through the host, so that MPI need not know about GPUs.
  subroutine rebalance()
    type(particle), allocatable, target :: leaving(:), arriving(:)
    integer, target :: sent(ranks), received(ranks)
    type(MPI_Datatype) :: item
    call count_departures(sent)
    call MPI_Alltoall(sent, 1, MPI_INTEGER, received, 1, MPI_INTEGER, comm)
    allocate (leaving(n), arriving(sum(received)))
    call check(strake_copy(policy, whole(leaving), whole(particles)))
    call check(strake_free(policy, c_loc(particles)))
    call MPI_Type_contiguous(storage_size(leaving) / 8, MPI_BYTE, item)
    call MPI_Type_commit(item)
    call MPI_Alltoallv(leaving, sent, starts(sent), item, arriving, received, starts(received), &
                       item, comm)
    call MPI_Type_free(item)
    call keep(arriving)
  end subroutine

  function starts(counts)
    integer, intent(in) :: counts(:)
    integer :: starts(size(counts)), i
    starts(1) = 0
    do i = 2, size(counts)
      starts(i) = starts(i - 1) + counts(i - 1)
    end do
  end function

  subroutine report_balance(when)
    character(*), intent(in) :: when
    integer(int64), target :: own
    integer(int64) :: work(ranks)
    call check(strake_reduce(policy, [costs()], strake_result(own)))
    call MPI_Gather(own, 1, MPI_INTEGER8, work, 1, MPI_INTEGER8, 0, comm)
    if (rank == 0) print '(a, ": the work of a rank is from ", i0, " to ", i0)', when, &
      minval(work), maxval(work)
  end subroutine

  ! Both sums depend on the order of the particles: one by its weights, the other by its rounding.
  subroutine report_checksum()
    integer(int64), target :: checksum
    real(real64), target :: x
    call check(strake_mpi_reduce(policy, comm, &
                                 [strake_index(), strake_field(particles(:n), particles(1)%id)], &
                                 strake_result(checksum), SOURCE, map="weigh", index_base=1))
    call check(strake_mpi_reduce(policy, comm, &
                                 [strake_field(particles(:n), particles(1)%position(1))], &
                                 strake_result(x)))
    if (rank == 0) print '("checksum ", i0, ", sum of x ", es23.17)', checksum, x
  end subroutine
end program
