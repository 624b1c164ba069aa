! The module on ordinary host arrays, against Fortran's own intrinsics.
program module_test
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use strake
  use support, only: check, ok, refused
  implicit none

  character(*), parameter :: ODD = "bool is_odd(int x) { return x & 1; }"
  type(strake_policy) :: policy

  call refused(strake_policy_open(policy, "tpu"), STRAKE_ERROR_UNAVAILABLE, "unknown policy")
  call refused(strake_sync(policy), STRAKE_ERROR_INVALID, "policy is NULL")
  call ok(strake_policy_open(policy, "seq   "))
  call check(strake_policy_backend(policy) == "seq", "backend")
  call test_each_kind()
  call test_sections()
  call test_scan_options()
  call test_segments()
  call test_structs()
  call test_transform()
  call test_copy_if_and_sort()
  call test_memory()
  call test_derived_policies()
  call test_unreadable_memory()
  call test_refusals()
  call strake_policy_close(policy)
  print '(a)', "The Fortran module passed"

contains

  subroutine test_each_kind()
    integer(int8) :: a(3)
    integer(int16) :: b(3)
    integer(int32) :: c(3)
    integer(int64) :: d(3)
    real(real32) :: e(3)
    real(real64) :: f(3)
    integer, parameter :: SUMS(3) = [-2, -4, -6]
    call ok(strake_fill(policy, a, -2_int8) + strake_fill(policy, b, -2_int16))
    call ok(strake_fill(policy, c, -2_int32) + strake_fill(policy, d, -2_int64))
    call ok(strake_fill(policy, e, -2.0_real32) + strake_fill(policy, f, -2.0_real64))
    call ok(strake_scan(policy, a) + strake_scan(policy, b) + strake_scan(policy, c))
    call ok(strake_scan(policy, d) + strake_scan(policy, e) + strake_scan(policy, f))
    call check(all(a == SUMS .and. b == SUMS .and. c == SUMS .and. d == SUMS), "integer kinds")
    call check(all(nint(e) == SUMS .and. nint(f) == SUMS), "real kinds")
  end subroutine

  subroutine test_sections()
    integer :: box(4, 5, 6), expected(4, 5, 6), line(0:5), total
    box = 0
    expected = 0
    call ok(strake_fill(policy, box(2:3, 5:1:-2, ::3), 7))
    expected(2:3, 5:1:-2, ::3) = 7
    call ok(strake_fill(policy, box(4, :, 2:3), 8))
    expected(4, :, 2:3) = 8
    call ok(strake_fill(policy, box(:, 2:1, :), 9))
    call check(all(box == expected), "fill of sections")

    line = [1, 2, 3, 4, 5, 6]
    call ok(strake_scan(policy, line(5:0:-2)))
    call check(all(line == [1, 12, 3, 10, 5, 6]), "scan of a reversed section")
    call ok(strake_reduce(policy, line(3:2), total, init=5))
    call check(total == 5, "reduce of nothing")
  end subroutine

  subroutine test_scan_options()
    integer :: y(4), total
    integer(int32), target :: counts(3)
    integer(int64), target :: offsets(3), entries
    call ok(strake_scan(policy, [1, 2, 3, 4], y, op="*", init=2, total=total, exclusive=.true.))
    call check(all(y == [2, 2, 4, 12]) .and. total == 48, "exclusive product")
    counts = huge(counts)
    call ok(strake_scan(policy, [strake_array(counts)], strake_array(offsets), exclusive=.true., &
                        total=strake_result(entries)))
    call check(all(offsets == [0, 1, 2] * int(huge(counts), int64)), "offsets of a wider type")
    call check(entries == 3 * int(huge(counts), int64), "total of a wider type")
  end subroutine

  subroutine test_segments()
    integer, target :: x(6), y(6), keys(6), offsets(4), totals(3)
    x = [1, 2, 3, 4, 5, 6]
    keys = [8, 8, 2, 2, 2, 8]
    offsets = [0, 2, 5, 6]
    call ok(strake_scan(policy, x, y, row_length=4_int64))
    call check(all(y == [1, 3, 6, 10, 5, 11]), "rows")
    call ok(strake_scan(policy, [strake_array(x)], strake_array(y), keys=strake_array(keys)))
    call check(all(y == [1, 3, 3, 7, 12, 6]), "keys")
    call ok(strake_scan(policy, [strake_array(x)], strake_array(y), op="min", &
                        offsets=strake_array(offsets), total=strake_array(totals)))
    call check(all(y == [1, 1, 3, 3, 3, 6]) .and. all(totals == [1, 3, 6]), "offsets")
    call ok(strake_reduce(policy, [strake_array(x)], strake_result(totals), &
                          offsets=strake_array(offsets)))
    call check(all(totals == [3, 12, 6]), "reduce by offsets")
    call ok(strake_reduce(policy, [strake_array(x)], strake_array(totals), row_length=2_int64))
    call check(all(totals == sum(reshape(x, [2, 3]), dim=1)), "reduce by rows")
  end subroutine

  subroutine test_structs()
    character(*), parameter :: SOURCE = &
      "typedef struct { int a, b; } affine;" // &
      "affine compose(affine f, affine g) { return (affine){g.a * f.a, g.a * f.b + g.b}; }" // &
      "affine digit(int x) { return (affine){10, x}; }" // &
      "int plus(affine f, int x, int extra) { return f.b + extra; }"
    type, bind(c) :: affine
      integer(c_int) :: a, b
    end type
    type(affine), target :: steps(3), total
    integer, target :: x(3), extra
    integer, pointer :: digits(:)
    integer :: id
    call ok(strake_type_define("affine", c_sizeof(total), 4, id))
    steps = [affine(10, 1), affine(10, 2), affine(10, 3)]
    call ok(strake_reduce(policy, [strake_array(id, c_loc(steps), 3_int64)], &
                          strake_result(id, c_loc(total)), source=SOURCE, op="compose"))
    call check(total%a == 1000 .and. total%b == 123, "reduce of structs")
    extra = 5000
    digits => steps%b
    call ok(strake_scan(policy, [strake_array(digits), strake_value(extra)], strake_array(x), &
                        source=SOURCE, map="digit", map_inputs=1, op="compose", finish="plus", &
                        accumulator=id))
    call check(all(x == [5001, 5012, 5123]), "map and finish over a component")
  end subroutine

  subroutine test_transform()
    integer, target :: x(4), y(4)
    x = [1, 2, 3, 4]
    call ok(strake_transform(policy, x, source=ODD // "int negate(int x) { return -x; }", &
                             fn="negate", when="is_odd"))
    call check(all(x == [-1, 2, -3, 4]), "transform in place")
    call ok(strake_transform(policy, [strake_index(), strake_pointer(x)], [strake_array(y)], &
                             "int mirror(uint64_t i, int *x) { return x[3 - i]; }", "mirror"))
    call check(all(y == x(4:1:-1)), "gather")
  end subroutine

  subroutine test_copy_if_and_sort()
    integer :: x(6), kept(6)
    integer(int64) :: count
    real(real64), target :: places(6)
    x = [5, 2, 7, 2, 1, 4]
    kept = 0
    call ok(strake_copy_if(policy, x, kept(:2), count, ODD, "is_odd"))
    call check(count == 3 .and. all(kept == [5, 7, 0, 0, 0, 0]), "copy_if with little room")
    call ok(strake_copy_if(policy, x, kept, count, ODD, "is_odd"))
    call check(all(kept(:count) == pack(x, mod(x, 2) == 1)), "copy_if")
    places = [1, 2, 3, 4, 5, 6]
    call ok(strake_sort(policy, x, strake_array(places), descending=.true.))
    call check(all(x == [7, 5, 4, 2, 2, 1]) .and. all(nint(places) == [3, 1, 6, 2, 4, 5]), "sort")
    call ok(strake_sort(policy, x(::2), strake_array(places(6:1:-2))))
    call check(all(x == [2, 5, 4, 2, 7, 1]) .and. all(nint(places) == [3, 5, 6, 2, 4, 1]), &
               "sort of sections")
  end subroutine

  subroutine test_memory()
    integer, pointer :: x(:)
    integer :: host(3)
    call ok(strake_alloc(policy, x, 3_int64))
    call ok(strake_copy(policy, x, [4, 5, 6]))
    call ok(strake_copy(policy, host, x))
    call check(all(host == [4, 5, 6]), "copy")
    call ok(strake_free(policy, x))
    call check(.not. associated(x), "free")
    call ok(strake_alloc(policy, x, 0_int64))
    call check(size(x) == 0, "an empty allocation")
    call ok(strake_free(policy, x))
    call refused(strake_alloc(policy, x, huge(0_int64)), STRAKE_ERROR_INVALID, "out of range")
  end subroutine

  subroutine test_derived_policies()
    type(strake_policy) :: child, warm_up
    integer :: x(2)
    x = 1
    call ok(strake_policy_on(policy, c_null_ptr, child))
    call ok(strake_policy_warm_up(child, warm_up))
    call ok(strake_scan(warm_up, x))
    call strake_policy_close(warm_up)
    call ok(strake_scan(child, x))
    call strake_policy_close(child)
    call check(all(x == [1, 2]), "one scan after a warm-up")
  end subroutine

  ! As a GPU's memory would, this array faults if the module or a temporary copy touches it.
  subroutine test_unreadable_memory()
    type(strake_policy) :: warm_up
    type, bind(c) :: pair
      integer(c_int) :: first, second
    end type
    type(pair), pointer :: pairs(:)
    integer, pointer :: x(:), table(:, :)
    integer :: total
    call c_f_pointer(transfer(4096_c_intptr_t, c_null_ptr), x, [100])
    table(1:10, 1:10) => x
    call ok(strake_policy_warm_up(policy, warm_up))
    call ok(strake_fill(warm_up, table(2:9, ::2), 1))
    call ok(strake_scan(warm_up, x(1::2), x(2::2)))
    call ok(strake_reduce(warm_up, x, total))
    call ok(strake_sort(warm_up, x(:50), strake_array(x(51:))))
    call ok(strake_copy(warm_up, x(:50), x(51:)))
    call ok(strake_scan(warm_up, table(:, 2:5)))
    call c_f_pointer(transfer(4096_c_intptr_t, c_null_ptr), pairs, [50])
    call ok(strake_sort(warm_up, strake_field(pairs(::2), pairs(1)%second)))
    call strake_policy_close(warm_up)
  end subroutine

  subroutine test_refusals()
    integer, parameter :: INVALID = STRAKE_ERROR_INVALID
    integer, target :: x(6), y(6), total
    x = 1
    y = 0
    call refused(strake_scan(policy, x, y(:5)), INVALID, "out has 5 items, not 6")
    call refused(strake_scan(policy, x, y, total=total, row_length=2_int64), INVALID, "total has 1")
    call refused(strake_scan(policy, x, y, row_length=0_int64), INVALID, "row_length")
    call refused(strake_transform(policy, [strake_index()], source="", fn="f"), INVALID, "n must")
    call refused(strake_transform(policy, spread(strake_array(x), 1, 9)), INVALID, "too many")
    call refused(strake_transform(policy, [strake_pointer(x(::2))], n=1_int64), INVALID, &
                 "in(1): a result or a pointer must be contiguous")
    call refused(strake_reduce(policy, [strake_array(x)], strake_result(y(::2)), &
                               row_length=2_int64), INVALID, "out")
    call refused(strake_copy(policy, y(::2), x(:3)), INVALID, "contiguous")
    call refused(strake_sort(policy, y, strake_array(x(:2))), INVALID, "values has 2")
    call refused(strake_transform(policy, x, y, "int f(int x) { return oops; }", "f"), &
                 STRAKE_ERROR_COMPILE, "oops")
    call check(all(x == 1) .and. all(y == 0), "nothing is written")
  end subroutine
end program
