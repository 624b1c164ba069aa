! The algorithms on views, with every option of <strake/algorithms.h>. `n` defaults to the length of
! the first array, and every array must have n items.
module strake_algorithms
  use strake_c_interface
  use strake_policies
  use strake_views
  implicit none
  private
  public :: strake_transform, strake_scan, strake_reduce, strake_copy_if, strake_sort

  integer(c_int64_t), parameter :: ONE = 1

  interface strake_transform
    module procedure transform_views
  end interface
  interface strake_scan
    module procedure scan_views
  end interface
  interface strake_reduce
    module procedure reduce_views
  end interface
  interface strake_copy_if
    module procedure copy_if_views
  end interface
  interface strake_sort
    module procedure sort_views
  end interface

contains

  ! A negative `n` becomes the view's length.
  subroutine take_view(status, name, view, n, to)
    integer, intent(inout) :: status
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), intent(inout) :: n
    type(c_view), intent(inout), target :: to
    character(80) :: message
    if (.not. present(view)) return
    to = view%c
    if (n < 0) n = view%n
    if (view%n < 0 .or. view%n == n) return
    write (message, '(a, " has ", i0, " items, not ", i0)') name, view%n, n
    call refuse(status, message)
  end subroutine

  subroutine take_sized(status, name, view, n, to)
    integer, intent(inout) :: status
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), value :: n
    type(c_view), intent(inout), target :: to
    call take_view(status, name, view, n, to)
  end subroutine

  subroutine take_views(status, name, views, n, to)
    integer, intent(inout) :: status
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: views(:)
    integer(c_int64_t), intent(inout) :: n
    type(c_view), intent(inout), target :: to(:)
    integer :: i
    if (.not. present(views)) return
    if (size(views) > size(to)) call refuse(status, name // " has too many views")
    do i = 1, min(size(views), size(to))
      call take_view(status, name // "(" // achar(iachar("0") + i) // ")", views(i), n, to(i))
    end do
  end subroutine

  ! Starts a call: sets `status`, and `length` if `n` or an input gives it.
  subroutine take_inputs(status, in, n, length, to)
    integer, intent(out) :: status
    type(strake_view), intent(in), target :: in(:)
    integer(c_int64_t), intent(in), optional :: n
    integer(c_int64_t), intent(out) :: length
    type(c_view), intent(inout), target :: to(:)
    status = STRAKE_OK
    length = -1
    if (present(n)) length = n
    if (present(n) .and. length < 0) call refuse(status, "n is negative")
    call take_views(status, "in", in, length, to)
  end subroutine

  subroutine require_length(status, length)
    integer, intent(inout) :: status
    integer(c_int64_t), intent(in) :: length
    if (length < 0) call refuse(status, "n must be given, since no array has that many items")
  end subroutine

  subroutine take_segments(status, n, row_length, offsets, c_row_length, c_offsets, segments, &
                           totals)
    integer, intent(inout) :: status
    integer(c_int64_t), intent(in) :: n
    integer(c_int64_t), intent(in), optional :: row_length
    type(strake_view), intent(in), target, optional :: offsets
    integer(c_size_t), intent(inout) :: c_row_length, segments
    type(c_view), intent(inout), target :: c_offsets
    integer(c_int64_t), intent(out) :: totals
    totals = 1
    if (present(row_length)) then
      if (row_length < 1) call refuse(status, "row_length is not positive")
      c_row_length = max(row_length, ONE)
      totals = n / c_row_length + min(mod(n, c_row_length), ONE)
    end if
    if (present(offsets)) then
      if (offsets%n < 1) call refuse(status, "offsets must be an array of at least one item")
      c_offsets = offsets%c
      segments = offsets%n - 1
      totals = segments
    end if
  end subroutine

  integer function transform_views(policy, in, out, source, fn, when, n) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:)
    character(*), intent(in), optional :: source, fn, when
    integer(c_int64_t), intent(in), optional :: n
    type(c_transform_args), target :: args
    type(c_text), target :: texts(3)
    call take_inputs(status, in, n, args%n, args%in)
    call take_views(status, "out", out, args%n, args%out)
    call require_length(status, args%n)
    args%source = to_c(source, texts(1))
    args%fn = to_c(fn, texts(2))
    args%when = to_c(when, texts(3))
    if (status == STRAKE_OK) status = c_transform(policy%handle, c_loc(args), c_sizeof(args))
  end function

  integer function scan_views(policy, in, out, source, map, map_inputs, op, finish, init, total, &
                              accumulator, exclusive, row_length, keys, offsets, n) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out, init, total, keys, offsets
    character(*), intent(in), optional :: source, map, op, finish
    integer, intent(in), optional :: map_inputs, accumulator
    logical, intent(in), optional :: exclusive
    integer(c_int64_t), intent(in), optional :: row_length, n
    type(c_scan_args), target :: args
    type(c_text), target :: texts(4)
    integer(c_int64_t) :: totals
    call take_inputs(status, in, n, args%n, args%in)
    call take_view(status, "out", out, args%n, args%out)
    call take_view(status, "keys", keys, args%n, args%keys)
    call require_length(status, args%n)
    call take_segments(status, args%n, row_length, offsets, args%row_length, args%offsets, &
                       args%segments, totals)
    call take_sized(status, "init", init, ONE, args%init)
    call take_sized(status, "total", total, totals, args%total)
    args%source = to_c(source, texts(1))
    args%map = to_c(map, texts(2))
    args%op = to_c(op, texts(3))
    args%finish = to_c(finish, texts(4))
    if (present(map_inputs)) args%map_inputs = map_inputs
    if (present(accumulator)) args%accumulator = accumulator
    if (present(exclusive)) args%exclusive = logical(exclusive, c_bool)
    if (status == STRAKE_OK) status = c_scan(policy%handle, c_loc(args), c_sizeof(args))
  end function

  integer function reduce_views(policy, in, out, source, map, op, init, accumulator, row_length, &
                                offsets, n) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:), out
    type(strake_view), intent(in), target, optional :: init, offsets
    character(*), intent(in), optional :: source, map, op
    integer, intent(in), optional :: accumulator
    integer(c_int64_t), intent(in), optional :: row_length, n
    type(c_reduce_args), target :: args
    type(c_text), target :: texts(3)
    integer(c_int64_t) :: totals
    call take_inputs(status, in, n, args%n, args%in)
    call require_length(status, args%n)
    call take_segments(status, args%n, row_length, offsets, args%row_length, args%offsets, &
                       args%segments, totals)
    call take_sized(status, "init", init, ONE, args%init)
    call take_sized(status, "out", out, totals, args%out)
    args%source = to_c(source, texts(1))
    args%map = to_c(map, texts(2))
    args%op = to_c(op, texts(3))
    if (present(accumulator)) args%accumulator = accumulator
    if (status == STRAKE_OK) status = c_reduce(policy%handle, c_loc(args), c_sizeof(args))
  end function

  ! The outputs' length is the capacity.
  integer function copy_if_views(policy, in, out, count, source, when, fn, n) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), count
    character(*), intent(in) :: source, when
    character(*), intent(in), optional :: fn
    integer(c_int64_t), intent(in), optional :: n
    type(c_copy_if_args), target :: args
    type(c_text), target :: texts(3)
    integer(c_int64_t) :: room
    call take_inputs(status, in, n, args%n, args%in)
    call require_length(status, args%n)
    room = -1
    call take_views(status, "out", out, room, args%out)
    if (room == 0 .and. args%n > 0) call refuse(status, "out has no room for an item")
    args%has_capacity = room >= 0
    if (args%has_capacity) args%capacity = min(room, args%n)
    call take_sized(status, "count", count, ONE, args%count)
    args%source = to_c(source, texts(1))
    args%when = to_c(when, texts(2))
    args%fn = to_c(fn, texts(3))
    if (status == STRAKE_OK) status = c_copy_if(policy%handle, c_loc(args), c_sizeof(args))
  end function

  integer function sort_views(policy, keys, values, sorted_keys, sorted_values, descending) &
      result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: keys
    type(strake_view), intent(in), target, optional :: values, sorted_keys, sorted_values
    logical, intent(in), optional :: descending
    type(c_sort_args), target :: args
    status = STRAKE_OK
    args%n = max(keys%n, 0_c_int64_t)
    args%keys = keys%c
    call take_view(status, "values", values, args%n, args%values)
    call take_view(status, "sorted_keys", sorted_keys, args%n, args%sorted_keys)
    call take_view(status, "sorted_values", sorted_values, args%n, args%sorted_values)
    if (present(descending)) args%descending = logical(descending, c_bool)
    if (status == STRAKE_OK) status = c_sort(policy%handle, c_loc(args), c_sizeof(args))
  end function
end module
