! The calls of release 0.1.0, with the results that it gave. Mend the module, not these.
! Optional arguments go by position too, since a new one may only come last.
program released_test
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use strake
  implicit none

  character(*), parameter :: SOURCE = &
    "bool is_odd(int x) { return x & 1; }" // &
    "int negate(int x) { return -x; }" // &
    "int pick(uint64_t i, int *from, int last) { return from[last - i]; }"
  integer, parameter :: ITEMS(6) = [3, 1, 4, 1, 5, 9]
  type(strake_policy) :: policy

  call ok(strake_policy_open(policy, "cpu"))
  call test_real_bits()
  call test_arrays()
  call test_views()
  call test_policies()
  call strake_policy_close(policy)
  print '(a)', "The released Fortran calls passed"

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, '(a)') "Wrong: " // what // ". Last error: " // strake_last_error()
    error stop
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call check(status == STRAKE_OK, "a status")
  end subroutine

  subroutine test_real_bits()
    real(real32) :: x(5003), total
    integer :: i
    do i = 1, size(x)
      x(i) = real(mod(i * 7919, 2003) - 1001, real32) / real(i, real32)
    end do
    call ok(strake_reduce(policy, x, total))
    call ok(strake_scan(policy, x))
    call check(transfer(total, 0_int32) == 1155995330, "a real sum")
    call check(sum(int(transfer(x, [0_int32]), int64)) == 5783417678585_int64, "real prefixes")
  end subroutine

  subroutine test_arrays()
    integer, target :: x(6), y(6), table(2, 3), total
    integer(int64) :: count
    table = 0
    call ok(strake_fill(policy, table(:, ::2), 7))
    call check(all(reshape(table, [6]) == [7, 7, 0, 0, 7, 7]), "fill")
    x = ITEMS
    y = 0
    call ok(strake_transform(policy, x, y, SOURCE, "negate", "is_odd"))
    call check(all(y == [-3, -1, 0, -1, -5, -9]), "transform")
    call ok(strake_scan(policy, x, y, SOURCE, "*", 2, total, .true.))
    call check(all(y == [2, 6, 6, 24, 24, 120]) .and. total == 1080, "scan")
    call ok(strake_scan(policy, x, out=y, row_length=4_int64))
    call check(all(y == [3, 4, 8, 9, 5, 14]), "scan of rows")
    call ok(strake_reduce(policy, x, total, SOURCE, "negate", "+", 100))
    call check(total == 77, "reduce")
    call ok(strake_copy_if(policy, x, y(:3), count, SOURCE, "is_odd"))
    call check(count == 5 .and. all(y == [3, 1, 1, 9, 5, 14]), "copy_if")
    y = [0, 1, 2, 3, 4, 5]
    call ok(strake_sort(policy, x, strake_array(y), .true.))
    call check(all(x == [9, 5, 4, 3, 1, 1]) .and. all(y == [5, 4, 2, 0, 1, 3]), "sort")
  end subroutine

  subroutine test_views()
    integer, target :: x(6), y(6), keys(6), offsets(4), totals(3), last
    integer(int64), target :: count
    integer :: pair
    x = ITEMS
    last = 5
    call ok(strake_transform(policy, [strake_index(), strake_pointer(x), strake_value(last)], &
                             [strake_array(y)], SOURCE, "pick"))
    call check(all(y == x(6:1:-1)), "transform of views")
    keys = [7, 7, 2, 2, 2, 7]
    call ok(strake_scan(policy, [strake_array(x)], strake_array(y), keys=strake_array(keys)))
    call check(all(y == [3, 4, 4, 5, 10, 9]), "scan by key")
    offsets = [0, 2, 2, 6]
    call ok(strake_reduce(policy, [strake_array(x)], strake_result(totals), &
                          offsets=strake_array(offsets)))
    call check(all(totals == [4, 0, 19]), "reduce by offsets")
    call ok(strake_copy_if(policy, [strake_array(x)], [strake_array(y)], source=SOURCE, &
                           when="is_odd", count=strake_result(count)))
    call check(count == 5 .and. all(y == [3, 1, 1, 5, 9, 9]), "copy_if of views")
    call ok(strake_type_define("pair", 8_c_size_t, 4, pair))
    totals = [30, 10, 20]
    call ok(strake_sort(policy, strake_array(STRAKE_I32, c_loc(totals), 3_int64), &
                        strake_array(pair, c_loc(x), 3_int64)))
    call check(all(x == [4, 1, 5, 9, 3, 1]), "sort of views")
  end subroutine

  subroutine test_policies()
    type(strake_policy) :: child, warm_up
    integer, pointer :: x(:)
    integer :: host(6)
    call ok(strake_policy_on(policy, c_null_ptr, child))
    call check(strake_policy_backend(child) == "cpu", "backend")
    call ok(strake_alloc(child, x, 6_int64))
    call ok(strake_copy(child, x, ITEMS))
    call ok(strake_policy_warm_up(child, warm_up))
    call ok(strake_fill(warm_up, x, 0))
    call strake_policy_close(warm_up)
    call ok(strake_sync(child))
    call ok(strake_copy(child, host, x))
    call check(all(host == ITEMS), "a warm-up writes nothing")
    call check(strake_scan(child, x, host(:5)) == STRAKE_ERROR_INVALID, "a refusal")
    call ok(strake_free(child, x))
    call strake_policy_close(child)
  end subroutine
end program
