! The calls over ranks, against the whole array on each. Rank 1 has no items.
module integer_handles
  use mpi, only: MPI_COMM_WORLD, MPI_COMM_SELF
  implicit none
  private
  integer, parameter, public :: WORLD = MPI_COMM_WORLD, SELF = MPI_COMM_SELF
end module

program ranks_test
  use mpi_f08
  use strake_mpi
  use integer_handles
  use support
  implicit none

  integer, parameter :: N = 3001
  integer :: x(N), rank, ranks, first, last
  type(MPI_Comm) :: comm

  call MPI_Init()
  comm = MPI_COMM_WORLD
  call MPI_Comm_rank(comm, rank)
  call MPI_Comm_size(comm, ranks)
  x = random_integers(N, 60)
  first = items_before(rank) + 1
  last = items_before(rank + 1)

  call refused(strake_mpi_policy_open(policy, WORLD, "tpu"), STRAKE_ERROR_UNAVAILABLE, "tpu")
  call ok(strake_mpi_policy_open(policy, comm))
  call require_gpu()
  call test_scan()
  call test_reduce()
  call test_handles()
  call test_sort()
  call test_unlike_ranks()
  call test_refusals()
  call close_policy()
  if (rank == 0) print '(a, i0, a)', "The Fortran calls passed on ", ranks, " ranks"
  call MPI_Finalize()

contains

  integer function items_before(r)
    integer, intent(in) :: r
    items_before = N * r / ranks
    if (r == 1 .and. ranks > 1) items_before = N * 2 / ranks
  end function

  subroutine expect_share(view, whole, what)
    type(strake_view), intent(in), target :: view
    integer, intent(in) :: whole(N)
    character(*), intent(in) :: what
    call expect(view, whole(first:last), what)
  end subroutine

  subroutine test_scan()
    character(*), parameter :: SOURCE = "int low(int x) { return x % 7; }" // &
      "int less(int64_t most, int x, int y) { return most - y; }"
    type(strake_view) :: items, out
    integer, target :: total
    integer :: i
    items = put(x(first:last))
    out = blank(last - first + 1)
    call ok(strake_mpi_scan(policy, comm, [items], out, init=5, exclusive=.true., &
                            total=strake_result(total)))
    call expect_share(out, [(5 + sum(x(:i - 1)), i = 1, N)], "an exclusive scan")
    call check(total == 5 + sum(x), "a scan's total")
    call ok(strake_mpi_scan(policy, WORLD, [items, strake_index()], out, SOURCE, "low", 1, "max", &
                            "less", accumulator=STRAKE_I64, index_base=1))
    call expect_share(out, [(maxval(mod(x(:i), 7)) - i, i = 1, N)], "map and finish")
  end subroutine

  subroutine test_reduce()
    real(real64) :: reals(N)
    real(real64), target :: across, alone
    complex(real64), target :: z
    logical, target :: all_small
    integer, target :: total
    reals = 1 / (x - 30.3_real64)
    call ok(strake_mpi_reduce(policy, comm, [put(reals(first:last))], strake_result(across)))
    call ok(strake_reduce(policy, [put(reals)], strake_result(alone)))
    call check(transfer(across, 0_int64) == transfer(alone, 0_int64), "the bits of one process")
    call ok(strake_mpi_reduce(policy, comm, [put(cmplx(x(first:last), 1, real64))], &
                              strake_result(z)))
    call check(nint(real(z)) == sum(x) .and. nint(aimag(z)) == N, "a complex sum")
    call ok(strake_mpi_reduce(policy, comm, [put(x(first:last) < 60)], strake_result(all_small), &
                              op="&"))
    call check(transfer(all_small, 0) == transfer(.true., 0), "all")
    call ok(strake_mpi_reduce(policy, comm, [strake_index()], strake_result(total), &
                              "int twice(int i) { return 2 * i; }", "twice", init=1, &
                              n=last - first + 1))
    call check(total == N * (N - 1) + 1, "indices through the ranks")
  end subroutine

  subroutine test_handles()
    type(MPI_Comm) :: half
    integer, target :: total
    call MPI_Comm_split(comm, mod(rank, 2), 0, half)
    call ok(strake_mpi_reduce(policy, half, [put([1])], strake_result(total)))
    call check(total == (ranks + 1 - mod(rank, 2)) / 2, "half the ranks")
    call ok(strake_mpi_reduce(policy, int(half%MPI_VAL, int64), [put([2])], strake_result(total)))
    call check(total == 2 * ((ranks + 1 - mod(rank, 2)) / 2), "a handle of 8 bytes")
    call MPI_Comm_free(half)
    call ok(strake_mpi_reduce(policy, SELF, [put([3])], strake_result(total)))
    call check(total == 3, "one rank")
    call invalid(strake_mpi_reduce(policy, MPI_COMM_NULL, [put([3])], strake_result(total)), "comm")
  end subroutine

  subroutine test_sort()
    type(strake_view) :: keys, order
    keys = put(x(first:last))
    order = blank(last - first + 1)
    call ok(strake_mpi_sort(policy, comm, keys, strake_index(), strake_discard(), order, &
                            low_bit=1, bits=2))
    call expect_share(order, stable_order(ibits(x, 1, 2)) - 1, "a sort by bits")
    call ok(strake_mpi_sort(policy, comm, keys, strake_position(), strake_discard(), order, &
                            source="bool near(int a, int b, int to) { return abs(a - to) < &
                                   &abs(b - to); }", less="near", context=[strake_constant(20)], &
                            index_base=1))
    call expect_share(order, stable_order(abs(x - 20)), "a sort by less")
    call ok(strake_mpi_sort(policy, WORLD, keys, strake_index(), sorted_values=order, &
                            descending=.true., nans_greatest=.true., index_base=1))
    call expect_share(order, stable_order(-x), "a permutation from 1")
    call expect_share(keys, x(stable_order(-x)), "keys in place")
  end subroutine

  ! Each rank has two items, and only the last one's are an index.
  subroutine test_unlike_ranks()
    type(strake_view) :: items, out
    integer, target :: total
    integer :: base
    logical :: is_last
    is_last = rank == ranks - 1
    items = put([2 * rank + 1, 2 * rank + 2])
    if (is_last) items = strake_index()
    out = blank(2)
    call ok(strake_mpi_reduce(policy, comm, [items], strake_result(total), n=2, index_base=1))
    call check(total == ranks * (2 * ranks + 1), "a sum with an index on one rank")
    call ok(strake_mpi_scan(policy, comm, [items], out, op="max", index_base=1))
    call expect(out, 2 * rank + [1, 2], "a scan with an index on one rank")
    call ok(strake_mpi_sort(policy, comm, put(-2 * rank - [1, 2]), items, strake_discard(), out, &
                            index_base=1))
    call expect(out, 2 * (ranks - rank) - [0, 1], "a sort with an index on one rank")
    if (ranks == 1) return
    out = blank(2)
    base = merge(1, 0, is_last)
    call invalid(strake_mpi_reduce(policy, comm, [items], strake_result(total), n=2, &
                                   index_base=base), "index_base differs")
    call invalid(strake_mpi_scan(policy, comm, [strake_index()], out, index_base=1 - base), &
                 "index_base differs")
    call invalid(strake_mpi_sort(policy, comm, put([2, 1]), strake_index(), strake_discard(), out, &
                                 index_base=base), "index_base differs")
    call invalid(strake_mpi_scan(policy, comm, [strake_index()], out, index_base=1 + base), &
                 "index_base must be 0 or 1")
    call expect(out, [-1, -1], "the output of ranks that disagree")
  end subroutine

  ! Only the last rank is at fault, and all must hear why.
  subroutine test_refusals()
    type(strake_view) :: keys, out
    integer, target :: total
    keys = put([2, 1])
    out = blank(merge(3, 2, rank == ranks - 1))
    call invalid(strake_mpi_scan(policy, comm, [keys], out), "out has 3 items, not 2")
    call invalid(strake_mpi_reduce(policy, comm, [keys, out], strake_result(total), &
                                   "int f(int a, int b) { return a; }", "f"), &
                                   "in(2) has 3 items, not 2")
    call invalid(strake_mpi_sort(policy, comm, keys, strake_index(), sorted_values=out, &
                                 index_base=1), "sorted_values has 3 items, not 2")
    call invalid(strake_mpi_scan(policy, comm, [keys], blank(3 + rank)), "out has 3 items")
    out = blank(2)
    if (rank == ranks - 1) out = strake_array(STRAKE_I32, out%c%data, 2.0)
    call invalid(strake_mpi_sort(policy, comm, keys, strake_index(), sorted_values=out, &
                                 index_base=1), "must be integers")
    call invalid(strake_mpi_sort(policy, comm, keys, strake_index(), index_base=1), "must be set")
    call expect(keys, [2, 1], "a refused sort")
    keys = put(x(128 * rank / ranks + 1:128 * (rank + 1) / ranks))
    call invalid(strake_mpi_sort(policy, comm, keys, strake_index(), index_base=1, &
                                 sorted_values=put(spread(0_int8, 1, keys%n))), "the index 128")
    call ok(strake_mpi_reduce(policy, comm, [put([1])], strake_result(total)))
    call check(total == ranks, "a call after a refusal")
  end subroutine
end program
