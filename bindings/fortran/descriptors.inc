! Finds where the items of an array of any rank are, from its C descriptor. It reads no item.
!
! A descriptor's layout belongs to the Fortran compiler. So this relies only on its first two
! fields, which the standard fixes, and on CFI_address from that compiler's own library.
!
! The functions that users call are not bind(C) themselves. Given a%x of an allocatable or pointer
! `a`, gfortran 12 and 16 would add the offset of x to the address in a's own descriptor, for good.
module strake_descriptors
  use strake_c_interface
  use strake_views
  implicit none
  private
  public :: address_of, layout, layout_of, view_along, view_of_pointer, field_of, strake_field

  integer, parameter :: MAX_RANK = 15

  ! Axes of one item are dropped, and those that continue the one before are joined to it.
  type :: layout
    type(c_ptr) :: first = c_null_ptr
    integer(c_size_t) :: item_size = 0, n = 1
    integer(c_size_t) :: rank = 0, extents(MAX_RANK) = 1
    integer(c_int64_t) :: strides(MAX_RANK) = 0
    logical :: is_assumed_size = .false.
  end type

  type, bind(c) :: descriptor_head
    type(c_ptr) :: base_addr
    integer(c_size_t) :: elem_len
  end type

  interface
    function address_in(x, subscripts) bind(c, name="CFI_address")
      import
      type(*), intent(in), target :: x(..)
      integer(c_ptrdiff_t), intent(in) :: subscripts(*)
      type(c_ptr) :: address_in
    end function

    ! C receives the descriptor of `x`, and so copies that.
    subroutine copy_head(head, x, bytes) bind(c, name="memcpy")
      import
      type(descriptor_head), intent(out) :: head
      type(*), intent(in), target :: x(..)
      integer(c_size_t), value :: bytes
    end subroutine
  end interface

  interface strake_field
    module procedure field_of_type
  end interface

contains

  ! Unlike c_loc, it takes any type, and an empty array.
  recursive type(c_ptr) function address_of(x)
    type(*), intent(in), target :: x(..)
    type(descriptor_head) :: head
    call copy_head(head, x, c_sizeof(head))
    address_of = head%base_addr
  end function

  ! A pointer's owner gives its `shape`, since gfortran loses that of one whose last bound is -1.
  recursive type(layout) function layout_of(x, shape) result(items)
    type(*), intent(in), target :: x(..)
    integer(c_int64_t), intent(in), optional :: shape(:)
    type(descriptor_head) :: head
    integer(c_ptrdiff_t) :: subscripts(MAX_RANK)
    integer(c_int64_t) :: extents(MAX_RANK), stride
    integer :: axis
    call copy_head(head, x, c_sizeof(head))
    items%item_size = head%elem_len
    extents = 1
    do axis = 1, rank(x)
      extents(axis) = size(x, axis, c_int64_t)
      if (present(shape)) extents(axis) = shape(axis)
    end do
    items%n = product(max(extents, 0_c_int64_t))
    if (rank(x) > 0 .and. .not. present(shape)) items%is_assumed_size = extents(rank(x)) == -1
    if (items%n == 0) return
    items%first = head%base_addr
    do axis = 1, rank(x)
      if (extents(axis) == 1) cycle
      subscripts = 0
      subscripts(axis) = 1
      stride = bytes_between(items%first, address_in(x, subscripts))
      call add_axis(items, extents(axis), stride)
    end do
  end function

  recursive subroutine add_axis(items, extent, stride)
    type(layout), intent(inout) :: items
    integer(c_int64_t), intent(in) :: extent, stride
    if (items%rank > 0) then
      if (stride == items%strides(items%rank) * items%extents(items%rank)) then
        items%extents(items%rank) = items%extents(items%rank) * extent
        return
      end if
    end if
    items%rank = items%rank + 1
    items%extents(items%rank) = extent
    items%strides(items%rank) = stride
  end subroutine

  ! The items in array element order, of the type of `like`.
  recursive type(strake_view) function view_along(items, like) result(view)
    type(layout), intent(in), target :: items
    type(strake_view), intent(in) :: like
    view%c = items_at(like%c%type, items%first)
    if (items%rank > 0) view%c = items_at(like%c%type, items%first, items%strides(1))
    view%n = items%n
    view%is_logical = like%is_logical
    if (like%fault /= 0) call set_fault(view, like%fault)
    if (items%is_assumed_size) call set_fault(view, NO_EXTENT)
    if (items%rank > 1) call set_fault(view, NO_STRIDE)
  end function

  ! What a pointer dummy of that `shape` has received.
  !
  ! For a%x gfortran passes the descriptor of `a`, with no sign of which component is meant. Version
  ! 12 leaves that descriptor's item size in p after p => a%x too, so it cannot be told from a%x.
  recursive type(strake_view) function view_of_pointer(x, shape, like) result(view)
    type(*), intent(in), target :: x(..)
    integer(c_int64_t), intent(in) :: shape(:)
    type(strake_view), intent(in) :: like
    type(layout) :: items
    items = layout_of(x, shape)
    view = view_along(items, like)
    if (items%item_size /= c_type_size(like%c%type)) then
      view%fault = 0
      call set_fault(view, LOST_COMPONENT)
    end if
  end function

  ! A temporary copy of `structs` would not hold `first`, and so is refused.
  recursive type(strake_view) function field_of(structs, first, like) result(view)
    type(*), intent(in), target :: structs(..)
    type(c_ptr), value, target :: first
    type(strake_view), intent(in) :: like
    type(layout) :: items
    integer(c_int64_t) :: offset, room
    items = layout_of(structs)
    offset = bytes_between(items%first, first)
    room = items%item_size - c_type_size(like%c%type)
    if (items%n > 0) items%first = first
    view = view_along(items, like)
    if (items%n > 0 .and. (offset < 0 .or. offset > room)) call set_fault(view, NOT_A_FIELD)
  end function

  recursive type(strake_view) function field_of_type(type, structs, part) result(view)
    class(*), intent(in) :: type
    type(*), intent(in), target :: structs(..), part
    view = field_of(structs, c_loc(part), view_at(VIEW_ARRAY, type, c_null_ptr))
  end function
end module
