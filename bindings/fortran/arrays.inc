! The body of a module: the generic functions for arrays of ITEM. They read no items, so an array
! may be in memory that the host cannot read. But for a struct's component (q%m, z%im, or a pointer
! to one) gfortran 12 makes a temporary on the host, so those must go through the view forms.
  use strake_c_interface
  use strake_policies
  use strake_views
  use strake_algorithms
  implicit none
  private
  public :: strake_array, strake_value, strake_result, strake_pointer, strake_alloc, strake_free, &
    strake_copy, strake_fill, strake_transform, strake_scan, strake_reduce, strake_copy_if, &
    strake_sort

  ITEM, parameter :: ZERO = 0
  integer(c_int64_t), parameter :: ITEM_SIZE = storage_size(ZERO) / 8

  interface strake_array
    module procedure array_of
  end interface
  interface strake_value
    module procedure value_of
  end interface
  interface strake_result
    module procedure result_in, results_in
  end interface
  interface strake_pointer
    module procedure pointer_into
  end interface
  interface strake_alloc
    module procedure alloc_array
  end interface
  interface strake_free
    module procedure free_array
  end interface
  interface strake_copy
    module procedure copy_array
  end interface
  interface strake_fill
    module procedure fill_1, fill_2, fill_3
  end interface
  interface strake_transform
    module procedure transform_array
  end interface
  interface strake_scan
    module procedure scan_array
  end interface
  interface strake_reduce
    module procedure reduce_array
  end interface
  interface strake_copy_if
    module procedure copy_if_array
  end interface
  interface strake_sort
    module procedure sort_array
  end interface

contains

  ! A view outlives the function that makes it. Taking a pointer has the compiler insist on a
  ! target, and so refuse a temporary.
  type(strake_view) function array_of(x) result(view)
    ITEM, pointer, intent(in) :: x(:)
    integer(c_int64_t) :: n, first, stride
    n = 0
    if (associated(x)) n = size(x, kind=c_int64_t)
    view = strake_array(ITEM_TYPE, c_null_ptr, n)
    if (n == 0) return
    first = lbound(x, 1, c_int64_t)
    stride = ITEM_SIZE
    if (n > 1) stride = bytes_between(c_loc(x(first)), c_loc(x(first + 1)))
    view = strake_array(ITEM_TYPE, c_loc(x(first)), n, stride)
  end function

  type(strake_view) function value_of(x) result(view)
    ITEM, pointer, intent(in) :: x
    view = strake_value(ITEM_TYPE, c_loc(x))
  end function

  type(strake_view) function result_in(x) result(view)
    ITEM, pointer, intent(in) :: x
    view = strake_result(ITEM_TYPE, c_loc(x))
  end function

  ! C's view has no stride here. An array with gaps loses its address, so that a call refuses it.
  type(strake_view) function results_in(x) result(view)
    ITEM, pointer, intent(in) :: x(:)
    view = array_of(x)
    if (view%c%kind /= VIEW_ARRAY) view%c%data = c_null_ptr
    view%c = c_view(view%c%data, 0, ITEM_TYPE, VIEW_RESULT)
  end function

  ! Likewise; but a pointer may be NULL, so one with gaps loses its kind.
  type(strake_view) function pointer_into(x) result(view)
    ITEM, pointer, intent(in) :: x(:)
    type(strake_view) :: items
    items = array_of(x)
    view = strake_pointer(ITEM_TYPE, items%c%data)
    if (items%c%kind /= VIEW_ARRAY) view%c%kind = VIEW_NONE
  end function

  integer function alloc_array(policy, x, n) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(out) :: x(:)
    integer(c_int64_t), intent(in) :: n
    type(c_ptr) :: memory
    nullify (x)
    status = STRAKE_OK
    if (n < 0 .or. n > ishft(huge(n), -trailz(ITEM_SIZE))) call refuse(status, "n is out of range")
    ! Even an empty array needs an address, to be associated.
    if (status == STRAKE_OK) status = c_alloc(policy%handle, max(n * ITEM_SIZE, ITEM_SIZE), memory)
    if (status == STRAKE_OK) call c_f_pointer(memory, x, [n])
  end function

  integer function free_array(policy, x) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(inout) :: x(:)
    status = STRAKE_OK
    if (associated(x)) status = c_free(policy%handle, c_loc(x))
    if (status == STRAKE_OK) nullify (x)
  end function

  integer function copy_array(policy, to, from) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: to(:)
    ITEM, intent(in), target :: from(:)
    type(strake_view) :: views(2)
    views = [array_of(to), array_of(from)]
    status = STRAKE_OK
    if (views(1)%n /= views(2)%n) call refuse(status, "to and from differ in length")
    if (any(views%c%kind /= VIEW_ARRAY)) call refuse(status, "to and from must be contiguous")
    if (status == STRAKE_OK) &
      status = c_copy(policy%handle, views(1)%c%data, views(2)%c%data, views(1)%n * ITEM_SIZE)
  end function

  ! `axes` are the lines of an array, one along each axis, that meet at its first item.
  integer function fill_axes(policy, axes, value) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: axes(:)
    ITEM, value, target :: value
    status = c_fill_nd(policy%handle, axes(1)%c%data, size(axes, kind=c_size_t), [axes%n], &
                       [axes%c%stride], c_loc(value), ITEM_SIZE)
  end function

  integer function fill_1(policy, x, value) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(:)
    ITEM, intent(in) :: value
    status = fill_axes(policy, [array_of(x)], value)
  end function

  integer function fill_2(policy, x, value) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(:, :)
    ITEM, intent(in) :: value
    type(strake_view) :: axes(2)
    axes%n = 0
    if (size(x, kind=c_int64_t) > 0) axes = [array_of(x(:, 1)), array_of(x(1, :))]
    status = fill_axes(policy, axes, value)
  end function

  integer function fill_3(policy, x, value) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(:, :, :)
    ITEM, intent(in) :: value
    type(strake_view) :: axes(3)
    axes%n = 0
    if (size(x, kind=c_int64_t) > 0) &
      axes = [array_of(x(:, 1, 1)), array_of(x(1, :, 1)), array_of(x(1, 1, :))]
    status = fill_axes(policy, axes, value)
  end function

  ! Without `out`, in place.
  integer function transform_array(policy, x, out, source, fn, when) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(:)
    ITEM, intent(inout), target, optional :: out(:)
    character(*), intent(in) :: source, fn
    character(*), intent(in), optional :: when
    type(strake_view) :: to
    to = array_of(x)
    if (present(out)) to = array_of(out)
    status = strake_transform(policy, [array_of(x)], [to], source, fn, when)
  end function

  ! Without `out`, in place.
  integer function scan_array(policy, x, out, source, op, init, total, exclusive, row_length) &
      result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(:)
    ITEM, intent(inout), target, optional :: out(:), total
    character(*), intent(in), optional :: source, op
    ITEM, intent(in), target, optional :: init
    logical, intent(in), optional :: exclusive
    integer(c_int64_t), intent(in), optional :: row_length
    type(strake_view) :: to, init_view, total_view
    to = array_of(x)
    if (present(out)) to = array_of(out)
    if (present(init)) init_view = value_of(init)
    if (present(total)) total_view = result_in(total)
    status = strake_scan(policy, [array_of(x)], to, source=source, op=op, init=init_view, &
                         total=total_view, exclusive=exclusive, row_length=row_length)
  end function

  integer function reduce_array(policy, x, total, source, map, op, init) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(:)
    ITEM, intent(inout), target :: total
    character(*), intent(in), optional :: source, map, op
    ITEM, intent(in), target, optional :: init
    type(strake_view) :: init_view
    if (present(init)) init_view = value_of(init)
    status = strake_reduce(policy, [array_of(x)], result_in(total), source, map, op, init_view)
  end function

  integer function copy_if_array(policy, x, out, count, source, when) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(:)
    ITEM, intent(inout), target :: out(:)
    integer(c_int64_t), intent(inout), target :: count
    character(*), intent(in) :: source, when
    status = strake_copy_if(policy, [array_of(x)], [array_of(out)], &
                            strake_result(STRAKE_I64, c_loc(count)), source, when)
  end function

  integer function sort_array(policy, x, values, descending) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(:)
    type(strake_view), intent(in), target, optional :: values
    logical, intent(in), optional :: descending
    status = strake_sort(policy, array_of(x), values, descending=descending)
  end function

#undef ITEM
#undef ITEM_TYPE
