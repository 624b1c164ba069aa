! Allocating, copying and filling, for addresses and views. A user's allocator may re-enter these.
module strake_memory
  use strake_calls
  use strake_descriptors
  use strake_literals
  implicit none
  private
  public :: strake_alloc, strake_alloc_async, strake_free, strake_free_async, strake_copy, &
    strake_fill, allocate_items, fill_items

  interface strake_alloc
    module procedure alloc_bytes
  end interface
  interface strake_alloc_async
    module procedure alloc_bytes_async
  end interface
  interface strake_free
    module procedure free_bytes
  end interface
  interface strake_free_async
    module procedure free_bytes_async
  end interface
  interface strake_copy
    module procedure copy_views
  end interface
  interface strake_fill
    module procedure fill_view
  end interface

contains

  ! Even an empty array gets an address, so that a pointer to it is associated.
  recursive integer function allocate_items(allocation, policy, name, n, size, memory, count) &
      result(status)
    procedure(c_allocation) :: allocation
    type(strake_policy), intent(in) :: policy
    character(*), intent(in) :: name
    class(*), intent(in) :: n
    integer(c_int64_t), intent(in) :: size
    type(c_ptr), intent(out) :: memory
    integer(c_int64_t), intent(out) :: count
    status = STRAKE_OK
    memory = c_null_ptr
    if (.not. read_integer(n, count)) call refuse(status, name // " is not an integer")
    if (count < 0 .or. count > huge(count) / size) call refuse(status, name // " is out of range")
    if (status == STRAKE_OK) status = allocation(policy%handle, max(count, ONE) * size, memory)
  end function

  recursive integer function alloc_bytes(policy, memory, bytes) result(status)
    type(strake_policy), intent(in) :: policy
    type(c_ptr), intent(out) :: memory
    class(*), intent(in) :: bytes
    integer(c_int64_t) :: count
    status = allocate_items(c_alloc, policy, "bytes", bytes, ONE, memory, count)
  end function

  recursive integer function alloc_bytes_async(policy, memory, bytes) result(status)
    type(strake_policy), intent(in) :: policy
    type(c_ptr), intent(out) :: memory
    class(*), intent(in) :: bytes
    integer(c_int64_t) :: count
    status = allocate_items(c_alloc_async, policy, "bytes", bytes, ONE, memory, count)
  end function

  recursive integer function free_bytes(policy, memory) result(status)
    type(strake_policy), intent(in) :: policy
    type(c_ptr), value :: memory
    status = c_free(policy%handle, memory)
  end function

  recursive integer function free_bytes_async(policy, memory) result(status)
    type(strake_policy), intent(in) :: policy
    type(c_ptr), value :: memory
    status = c_free_async(policy%handle, memory)
  end function

  recursive integer function copy_views(policy, to, from) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: to, from
    status = STRAKE_OK
    if (to%fault /= 0) call refuse(status, "to: " // FAULTS(to%fault))
    if (from%fault /= 0) call refuse(status, "from: " // FAULTS(from%fault))
    if (to%n /= from%n) call refuse(status, "to and from differ in length")
    if (to%c%kind /= VIEW_ARRAY .or. from%c%kind /= VIEW_ARRAY) &
      call refuse(status, "to and from must be contiguous")
    if (to%c%type /= from%c%type .or. (to%is_logical .and. .not. from%is_logical)) &
      call refuse(status, "to and from differ in type")
    if (to%c%stride == 0) call refuse(status, "to and from have an unknown type")
    if (to%n > huge(to%n) / max(to%c%stride, ONE)) call refuse(status, "n is out of range")
    if (status == STRAKE_OK) &
      status = c_copy(policy%handle, to%c%data, from%c%data, to%n * to%c%stride)
  end function

  ! `value` is a scalar, or a view of a value that has the type of `like`.
  recursive integer function fill_items(policy, items, like, value) result(status)
    type(strake_policy), intent(in) :: policy
    type(layout), intent(in), target :: items
    type(strake_view), intent(in) :: like
    class(*), intent(in), target :: value
    type(strake_view), target :: view
    select type (value)
    type is (strake_view)
      view = value
      if (view%c%kind /= VIEW_VALUE .or. view%c%type /= like%c%type .or. &
          (like%is_logical .and. .not. view%is_logical)) call set_fault(view, DOES_NOT_CONVERT)
    class default
      view = constant_like(value, like)
    end select
    if (view%is_constant) view%c%data = c_loc(view%bytes)
    status = STRAKE_OK
    if (items%is_assumed_size) call refuse(status, "x: " // FAULTS(NO_EXTENT))
    if (view%fault /= 0) call refuse(status, "value: " // FAULTS(view%fault))
    if (status /= STRAKE_OK) return
    if (items%n == 0) then
      status = c_fill_nd(policy%handle, c_null_ptr, ONE, [items%n], items%strides, view%c%data, &
                         c_type_size(like%c%type))
    else
      status = c_fill_nd(policy%handle, items%first, items%rank, items%extents, items%strides, &
                         view%c%data, c_type_size(like%c%type))
    end if
  end function

  recursive integer function fill_view(policy, x, value) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: x
    class(*), intent(in), target :: value
    type(layout), target :: items
    status = STRAKE_OK
    if (x%fault /= 0) call refuse(status, "x: " // FAULTS(x%fault))
    if (.not. in_memory(x%c)) call refuse(status, "x is not an array")
    items%first = x%c%data
    items%n = x%n
    items%rank = 1
    items%extents(1) = x%n
    items%strides(1) = x%c%stride
    if (status == STRAKE_OK) status = fill_items(policy, items, x, value)
  end function
end module
