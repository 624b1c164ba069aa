! The body of a module: the generic functions for arrays of ITEM, of which SAMPLE is one. They read
! no items, so an array may be in memory that the host cannot read.
  use strake_c_interface
  use strake_policies
  use strake_views
  use strake_literals
  use strake_descriptors
  use strake_memory
  use strake_transforms
  use strake_scans
  use strake_selection
  use strake_ordering
  implicit none
  private
  public :: strake_array, strake_field, strake_value, strake_result, strake_pointer, strake_alloc, &
    strake_alloc_async, strake_free, strake_free_async, strake_copy, strake_fill, &
    strake_transform, strake_adjacent_difference, strake_scan, strake_reduce, strake_copy_if, &
    strake_unique, strake_partition, strake_find, strake_sort, strake_top_k, strake_merge

  ITEM, parameter :: AN_ITEM = SAMPLE
  integer(c_int64_t), parameter :: ITEM_SIZE = storage_size(AN_ITEM) / 8

  interface strake_array
    module procedure array_of
  end interface
  interface strake_field
    module procedure field_in
  end interface
  interface strake_value
    module procedure value_of
  end interface
  interface strake_result
    module procedure result_in
  end interface
  interface strake_pointer
    module procedure pointer_into
  end interface
  interface strake_alloc
    module procedure alloc_array
  end interface
  interface strake_alloc_async
    module procedure alloc_async_array
  end interface
  interface strake_free
    module procedure free_array
  end interface
  interface strake_free_async
    module procedure free_async_array
  end interface
  interface strake_copy
    module procedure copy_array
  end interface
  interface strake_fill
    module procedure fill_array
  end interface
  interface strake_transform
    module procedure transform_array
  end interface
  interface strake_adjacent_difference
    module procedure adjacent_difference_array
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
  interface strake_unique
    module procedure unique_array
  end interface
  interface strake_partition
    module procedure partition_array
  end interface
  interface strake_find
    module procedure find_array
  end interface
  interface strake_sort
    module procedure sort_array
  end interface
  interface strake_top_k
    module procedure top_k_array
  end interface
  interface strake_merge
    module procedure merge_array
  end interface

contains

  recursive type(strake_view) function items(x) result(view)
    ITEM, intent(in), target :: x(..)
    view = view_along(layout_of(x), strake_constant(AN_ITEM))
  end function

  ! A view outlives the function that makes it. Taking a pointer has the compiler insist on a
  ! target, and so refuse a temporary.
  recursive type(strake_view) function array_of(x) result(view)
    ITEM, pointer, intent(in) :: x(..)
    if (associated(x)) then
      view = view_of_pointer(x, shape(x, c_int64_t), strake_constant(AN_ITEM))
    else
      view = view_along(layout(n=0), strake_constant(AN_ITEM))
    end if
  end function

  recursive type(strake_view) function field_in(structs, first) result(view)
    type(*), intent(in), target :: structs(..)
    ITEM, pointer, intent(in) :: first
    view = field_of(structs, address_of(first), strake_constant(AN_ITEM))
  end function

  recursive type(strake_view) function value_of(x) result(view)
    ITEM, pointer, intent(in) :: x
    view = strake_constant(AN_ITEM)
    view%is_constant = .false.
    if (associated(x)) view%c%data = address_of(x)
  end function

  recursive type(strake_view) function result_in(x) result(view)
    ITEM, pointer, intent(in) :: x(..)
    view = as_kind(VIEW_RESULT, array_of(x))
  end function

  recursive type(strake_view) function pointer_into(x) result(view)
    ITEM, pointer, intent(in) :: x(..)
    view = as_kind(VIEW_POINTER, array_of(x))
  end function

  recursive integer function allocate_with(allocation, policy, x, n) result(status)
    procedure(c_allocation) :: allocation
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(out) :: x(:)
    class(*), intent(in) :: n
    type(c_ptr) :: memory
    integer(c_int64_t) :: count
    nullify (x)
    status = allocate_items(allocation, policy, "n", n, ITEM_SIZE, memory, count)
    if (status == STRAKE_OK) call c_f_pointer(memory, x, [count])
  end function

  recursive integer function alloc_array(policy, x, n) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(out) :: x(:)
    class(*), intent(in) :: n
    status = allocate_with(c_alloc, policy, x, n)
  end function

  recursive integer function alloc_async_array(policy, x, n) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(out) :: x(:)
    class(*), intent(in) :: n
    status = allocate_with(c_alloc_async, policy, x, n)
  end function

  recursive integer function free_with(release, policy, x) result(status)
    procedure(c_release) :: release
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(inout) :: x(:)
    status = STRAKE_OK
    if (associated(x)) status = release(policy%handle, address_of(x))
    if (status == STRAKE_OK) nullify (x)
  end function

  recursive integer function free_array(policy, x) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(inout) :: x(:)
    status = free_with(c_free, policy, x)
  end function

  recursive integer function free_async_array(policy, x) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, pointer, intent(inout) :: x(:)
    status = free_with(c_free_async, policy, x)
  end function

  recursive integer function copy_array(policy, to, from) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: to(..)
    ITEM, intent(in), target :: from(..)
    status = strake_copy(policy, items(to), items(from))
  end function

  recursive integer function fill_array(policy, x, value) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(..)
    class(*), intent(in), target :: value
    status = fill_items(policy, layout_of(x), strake_constant(AN_ITEM), value)
  end function

#include "short_forms.inc"

#undef ITEM
#undef SAMPLE
