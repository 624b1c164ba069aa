! Literals, integers of any kind, logical and complex. It also runs with -fdefault-integer-8.
program kinds_test
  use support
  implicit none

  call open_policy()
  call test_counts()
  call test_absent_counts()
  call test_column_flags()
  call test_literals()
  call test_values()
  call test_logicals()
  call test_logicals_stay_logical()
  call test_complex()
  call test_complex_source()
  call test_short_forms()
  call close_policy()
  print '(a)', "Fortran's kinds passed"

contains

  subroutine test_counts()
    integer, pointer :: x(:)
    integer(int16) :: kept
    call ok(strake_alloc(policy, x, 1000))
    call check(size(x) == 1000, "a default integer as n")
    call ok(strake_fill(policy, x, 1))
    call ok(strake_scan(policy, x(:4), row_length=2_int8, exclusive=.true._c_bool))
    call expect(strake_array(x(:4)), [0, 1, 0, 1], "small kinds as arguments")
    call ok(strake_copy_if(policy, x(:500), x(501:), kept))
    call check(kept == 498, "a count of 2 bytes")
    call invalid(strake_scan(policy, x, row_length=2.0), "row_length is not an integer")
    call invalid(strake_scan(policy, x, exclusive=1), "exclusive is not a logical")
    call invalid(strake_sort(policy, strake_array(STRAKE_I32, c_loc(x), 2.0)), "must be integers")
    call ok(strake_free(policy, x))
    call invalid(strake_alloc(policy, x, 1e3), "n is not an integer")
  end subroutine

  ! Programs pass their own optional arguments on.
  subroutine test_absent_counts(row_length, exclusive, init, view)
    integer(int64), intent(in), optional :: row_length
    logical, intent(in), optional :: exclusive
    integer, intent(in), optional :: init
    type(strake_view), intent(in), optional :: view
    integer(int64), allocatable :: never
    integer, pointer :: x(:)
    call ok(strake_alloc(policy, x, 3))
    call ok(strake_fill(policy, x, 1))
    call ok(strake_scan(policy, x, row_length=row_length, exclusive=exclusive, init=init))
    call ok(strake_scan(policy, [strake_array(x)], strake_array(x), init=view, n=never))
    call expect(strake_array(x), [1, 3, 6], "absent arguments")
    call ok(strake_free(policy, x))
  end subroutine

  subroutine test_column_flags()
    type :: column
      integer(int32) :: width
      logical(1) :: descending
    end type
    type(column) :: columns(2)
    type(strake_view) :: rows(2)
    integer :: form
    columns = [column(1, .false.), column(0, .true.)]
    do form = 1, 5
      rows = [put([2, 1, 2, 1]), put([5, 6, 7, 8])]
      select case (form)
      case (1)
        call ok(strake_sort_columns(policy, rows, key_inputs=2, &
                                    descending=[logical(1) :: .false., .true.]))
      case (2)
        call ok(strake_sort_columns(policy, rows, key_inputs=2, &
                                    descending=[logical(2) :: .false., .true.]))
      case (3)
        call ok(strake_sort_columns(policy, rows, key_inputs=2, &
                                    descending=[logical(4) :: .false., .true.]))
      case (4)
        call ok(strake_sort_columns(policy, rows, key_inputs=2, &
                                    descending=[logical(8) :: .false., .true.]))
      case (5)
        call ok(strake_sort_columns(policy, rows, key_inputs=2, descending=columns%descending))
      end select
      call expect(rows(2), [8, 6, 7, 5], "descending of any kind")
    end do
  end subroutine

  subroutine test_literals()
    real(real64), pointer :: x(:)
    integer(int8), pointer :: bytes(:)
    real(real64) :: total
    call ok(strake_alloc(policy, x, 2))
    call ok(strake_alloc(policy, bytes, 2))
    call ok(strake_fill(policy, x, 3))
    call ok(strake_fill(policy, x(2:), 0.5_real32))
    call ok(strake_reduce(policy, x, total, init=1))
    call check(nint(2 * total) == 9, "literals of other kinds")
    call ok(strake_fill(policy, bytes, -127))
    call ok(strake_fill(policy, strake_array(STRAKE_U8, c_loc(bytes), 1), 255))
    call invalid(strake_fill(policy, bytes, 128), "does not convert")
    call invalid(strake_fill(policy, bytes, 0.5), "does not convert")
    call invalid(strake_fill(policy, x, (1, 2)), "does not convert")
    call invalid(strake_fill(policy, x, "1"), "no item type")
    call expect_bytes(strake_array(bytes), [-1_int8, -127_int8], "bytes from literals")
    call ok(strake_free(policy, x))
    call ok(strake_free(policy, bytes))
  end subroutine

  subroutine test_values()
    type(strake_view) :: in(3), out
    integer, target :: step
    step = 1
    in = [strake_value(step), strake_constant(2 * step), strake_constant(0.5)]
    step = 5
    out = blank(1)
    call ok(strake_transform(policy, in, [out], &
                             "int f(int a, int b, double c) { return 100 * a + 10 * b + 2 * c; }", &
                             "f"))
    call expect(out, [521], "a value is read at the call, and a constant when it is made")
  end subroutine

  subroutine test_logicals()
    logical, pointer :: mask(:)
    logical(c_bool), pointer :: small(:)
    logical :: answer
    integer, target :: count
    call ok(strake_alloc(policy, mask, 3))
    call ok(strake_alloc(policy, small, 3))
    call ok(strake_copy(policy, mask, [.true., .false., .true.]))
    call ok(strake_reduce(policy, [strake_array(mask)], strake_result(count)))
    call check(count == 2, "count")
    call ok(strake_reduce(policy, mask, answer, op="&"))
    call check(.not. answer, "all")
    call ok(strake_reduce(policy, mask, answer, op="|"))
    call check(answer, "any")
    call ok(strake_fill(policy, small, .true.))
    call ok(strake_transform(policy, [strake_array(mask(2:))], [strake_array(small(2:))]))
    call expect_bytes(strake_array(small), [1_int8, 0_int8, 1_int8], "logicals of two kinds")
    call ok(strake_scan(policy, mask, op="&", exclusive=.true.))
    call expect(strake_array(mask), transfer([.true., .true., .false.], [0]), "an exclusive and")
    call ok(strake_free(policy, mask))
    call ok(strake_free(policy, small))
  end subroutine

  subroutine test_logicals_stay_logical()
    type(strake_view) :: mask, numbers
    mask = put([.true., .true.])
    numbers = put([2, 3])
    call invalid(strake_scan(policy, [mask], mask), "for a logical result")
    call invalid(strake_scan(policy, [mask], mask, op="min"), "for a logical result")
    call invalid(strake_scan(policy, [numbers], mask, op="|"), "in(1) is not")
    call invalid(strake_scan(policy, [mask], mask, op="|", init=2), "init is not logical")
    call invalid(strake_adjacent_difference(policy, mask, mask), "for a logical result")
    call invalid(strake_transform(policy, [numbers], [mask]), "its input is not")
    call invalid(strake_copy_if(policy, [numbers], [mask]), "its input is not")
    call invalid(strake_sort(policy, numbers, strake_index(), sorted_values=mask), &
                 "its input is not")
    call invalid(strake_histogram(policy, [numbers], mask), "gets numbers")
    call invalid(strake_fill(policy, mask, 1), "does not convert")
    call invalid(strake_copy(policy, mask, numbers), "differ in type")
  end subroutine

  subroutine expect_complex(view, expected, what)
    type(strake_view), intent(in), target :: view
    complex(real64), intent(in) :: expected(:)
    character(*), intent(in) :: what
    call expect_bytes(view, transfer(expected, [0_int8]), what)
  end subroutine

  subroutine test_complex()
    complex(real64), parameter :: Z(3) = [(1, 2), (3, -1), (-2, 5)], ZERO = 0
    complex(real32), pointer :: single(:)
    complex(real32) :: total
    type(strake_view) :: x, out
    x = put(Z)
    out = put([ZERO, ZERO, ZERO])
    call ok(strake_scan(policy, [x], out, exclusive=.true.))
    call expect_complex(out, [ZERO, Z(1), Z(1) + Z(2)], "complex sums")
    call ok(strake_scan(policy, [x], out, op="*", init=2))
    call expect_complex(out, 2 * [Z(1), product(Z(:2)), product(Z)], "complex products")
    call ok(strake_adjacent_difference(policy, x, out))
    call expect_complex(out, Z - eoshift(Z, -1), "complex differences")
    call ok(strake_transform(policy, [x], [out]))
    call ok(strake_sort(policy, put([3, 1, 2]), out))
    call expect_complex(out, Z([2, 3, 1]), "complex values")
    out = put([ZERO, ZERO])
    call ok(strake_reduce_by_key(policy, [put([1, 1, 2])], [x], out))
    call expect_complex(out, [Z(1) + Z(2), Z(3)], "complex sums by key")
    call ok(strake_copy_if(policy, [x, put([0, 1, 1])], [out]))
    call expect_complex(out, Z(2:), "complex items kept")
    call invalid(strake_sort(policy, x), "strake_complex_f64 is not a built-in type")

    call ok(strake_alloc(policy, single, 3))
    call ok(strake_fill(policy, single, Z(1)))
    call ok(strake_reduce(policy, single, total, op="*"))
    call check(abs(total - Z(1)**3) < 1e-6, "a product of single precision")
    call ok(strake_reduce(policy, single(:0), total, op="*"))
    call check(abs(total - 1) < 1e-6, "an empty product")
    call ok(strake_free(policy, single))
  end subroutine

  subroutine test_complex_source()
    character(*), parameter :: SOURCE = "#include <math.h>" // new_line("") // &
      "strake_complex_f64 turn(int k) { return (strake_complex_f64){1.0 * k, 1}; }" // &
      "double norm(strake_complex_f64 z, int k) { return z.re * z.re + z.im * z.im; }"
    type(strake_view) :: out
    out = blank(2)
    call ok(strake_scan(policy, [put([2, 4])], out, SOURCE, "turn", finish="norm", &
                        accumulator=strake_type_of((0.0_real64, 0.0_real64))))
    call expect(out, [5, 40], "a complex accumulator")
    call refused(strake_transform(policy, [out], [out], SOURCE // new_line("") // &
                                  "int f(int x) { return oops; }", "f"), STRAKE_ERROR_COMPILE, &
                                  "line 3:")
  end subroutine

  subroutine test_short_forms()
    integer, pointer :: x(:), y(:)
    integer :: count, least
    call ok(strake_alloc(policy, x, 5))
    call ok(strake_alloc(policy, y, 5))
    call ok(strake_copy(policy, x, [0, 4, 4, -1, 9]))
    call ok(strake_find(policy, x, count, index_base=1))
    call check(count == 2, "find")
    call ok(strake_reduce(policy, x, least, op="min", at=count, index_base=1))
    call check(least == -1 .and. count == 4, "minloc")
    call ok(strake_partition(policy, x, y, count))
    call expect(strake_array(y), [4, 4, -1, 9, 0], "partition")
    call check(count == 4, "partition's count")
    call ok(strake_unique(policy, y, count=count))
    call expect(strake_array(y(:count)), [4, -1, 9, 0], "unique")
    call ok(strake_top_k(policy, x, y(:2), smallest=.true.))
    call expect(strake_array(y(:2)), [-1, 0], "top_k")
    call ok(strake_merge(policy, x(:3), x(3::2), y, STRAKE_UNION, count))
    call expect(strake_array(y(:count)), [0, 4, 4, 9], "merge")
    call ok(strake_adjacent_difference(policy, x))
    call ok(strake_sort(policy, x, row_length=3))
    call expect(strake_array(x), [0, 0, 4, -5, 10], "differences, sorted by row")
    call ok(strake_free(policy, x))
    call ok(strake_free(policy, y))
  end subroutine
end program
