! Views, and those made from an address and a type. arrays.inc makes them from Fortran's own data.
!
! Every dummy argument that carries an address is a target. Otherwise gfortran assumes that the call
! neither keeps the address nor writes through it.
module strake_views
  use strake_c_interface
  use strake_scalars
  implicit none
  private
  public :: strake_view, strake_array, strake_value, strake_result, strake_pointer, strake_index, &
    strake_segment, strake_position, strake_discard
  public :: FAULTS, NO_STRIDE, NOT_CONTIGUOUS, NO_EXTENT, LOST_COMPONENT, NOT_A_FIELD, &
    NOT_AN_INTEGER, UNKNOWN_TYPE, DOES_NOT_CONVERT, NOT_A_COUNT, set_fault, items_at, as_kind, &
    view_at, in_memory

  ! Making a view returns no status, so it keeps what is wrong for the call that takes it.
  integer, parameter :: NO_STRIDE = 1, NOT_CONTIGUOUS = 2, NO_EXTENT = 3, LOST_COMPONENT = 4, &
    NOT_A_FIELD = 5, NOT_AN_INTEGER = 6, UNKNOWN_TYPE = 7, DOES_NOT_CONVERT = 8, NOT_A_COUNT = 9
  character(*), parameter :: FAULTS(9) = [character(160) :: &
    "the items of this section are not evenly spaced", &
    "a result or a pointer must be contiguous", &
    "an assumed-size array has no length, and gfortran passes a section like x(2:0) as one; for &
    &x(i:j) write x(i:max(j, i - 1))", &
    "gfortran does not pass the address of a%x; write strake_field(a, a(1)%x)", &
    "strake_field needs an array of structs, and a part of its first item; gfortran copies &
    &a%sub, so for that write strake_field(a, a(1)%sub%x)", &
    "the type, n and stride of a view must be integers", &
    "Strake has no item type for this type and kind", &
    "this value does not convert to the type of the items", &
    "it must be an integer variable"]

  ! No kind of C's, so that C refuses such a view too.
  integer(c_int32_t), parameter :: VIEW_FAULTY = -1

  ! Unlike C's, it knows its length, so that calls can check it.
  type :: strake_view
    type(c_view) :: c
    integer(c_int64_t) :: n = -1 ! -1: as many items as are asked for
    integer :: fault = 0
    logical :: is_logical = .false.
    logical :: is_constant = .false. ! the value is in `bytes`, and not at an address
    integer(c_int8_t) :: bytes(16) = 0
  end type

  interface strake_array
    module procedure array_at
  end interface
  interface strake_value
    module procedure value_at
  end interface
  interface strake_result
    module procedure result_at
  end interface
  interface strake_pointer
    module procedure pointer_to
  end interface

contains

  ! Keeps an earlier fault.
  recursive subroutine set_fault(view, fault)
    type(strake_view), intent(inout) :: view
    integer, intent(in) :: fault
    if (view%fault == 0) view%fault = fault
    view%c%kind = VIEW_FAULTY
  end subroutine

  elemental logical function in_memory(view)
    type(c_view), intent(in) :: view
    in_memory = view%kind == VIEW_ARRAY .or. view%kind == VIEW_STRIDED
  end function

  recursive type(c_view) function items_at(type, data, stride) result(view)
    integer(c_int32_t), intent(in) :: type
    type(c_ptr), value, target :: data
    integer(c_int64_t), intent(in), optional :: stride
    view = c_view(data, c_type_size(type), type, VIEW_ARRAY)
    if (.not. present(stride)) return
    if (stride /= view%stride) view = c_view(data, stride, type, VIEW_STRIDED)
  end function

  ! Makes an array a result or a pointer, which have no stride in C.
  recursive type(strake_view) function as_kind(kind, array) result(view)
    integer(c_int32_t), intent(in) :: kind
    type(strake_view), intent(in), target :: array
    view = array
    view%c = c_view(array%c%data, 0, array%c%type, kind)
    if (kind == VIEW_POINTER) view%n = -1
    if (array%c%kind /= VIEW_ARRAY) call set_fault(view, NOT_CONTIGUOUS)
  end function

  recursive type(strake_view) function view_at(kind, type, data, n) result(view)
    integer(c_int32_t), intent(in) :: kind
    class(*), intent(in) :: type
    type(c_ptr), value, target :: data
    class(*), intent(in), optional :: n
    integer(c_int64_t) :: id
    view%c = c_view(data, 0, 0, kind)
    if (.not. read_integer(type, id)) call set_fault(view, NOT_AN_INTEGER)
    if (id > 0 .and. id <= huge(view%c%type)) view%c%type = int(id, c_int32_t)
    if (.not. present(n)) return
    if (.not. read_integer(n, view%n)) call set_fault(view, NOT_AN_INTEGER)
    view%n = max(view%n, 0_c_int64_t)
  end function

  ! `stride` is in bytes.
  recursive type(strake_view) function array_at(type, data, n, stride) result(view)
    class(*), intent(in) :: type, n
    type(c_ptr), value, target :: data
    class(*), intent(in), optional :: stride
    integer(c_int64_t) :: bytes
    view = view_at(VIEW_ARRAY, type, data, n)
    bytes = c_type_size(view%c%type)
    if (present(stride)) then
      if (.not. read_integer(stride, bytes)) call set_fault(view, NOT_AN_INTEGER)
    end if
    if (view%fault == 0) view%c = items_at(view%c%type, data, bytes)
  end function

  recursive type(strake_view) function value_at(type, data) result(view)
    class(*), intent(in) :: type
    type(c_ptr), value, target :: data
    view = view_at(VIEW_VALUE, type, data)
  end function

  recursive type(strake_view) function result_at(type, data, n) result(view)
    class(*), intent(in) :: type
    type(c_ptr), value, target :: data
    class(*), intent(in), optional :: n
    view = view_at(VIEW_RESULT, type, data, n)
    if (.not. present(n)) view%n = 1
  end function

  recursive type(strake_view) function pointer_to(type, data) result(view)
    class(*), intent(in) :: type
    type(c_ptr), value, target :: data
    view = view_at(VIEW_POINTER, type, data)
  end function

  ! These three count from the call's `index_base`.
  recursive type(strake_view) function strake_index() result(view)
    view%c = c_view(c_null_ptr, 0, STRAKE_U64, VIEW_INDEX)
  end function

  recursive type(strake_view) function strake_segment() result(view)
    view%c = c_view(c_null_ptr, 0, STRAKE_U64, VIEW_SEGMENT)
  end function

  recursive type(strake_view) function strake_position() result(view)
    view%c = c_view(c_null_ptr, 0, STRAKE_U64, VIEW_POSITION)
  end function

  recursive type(strake_view) function strake_discard() result(view)
    view%c = c_view(c_null_ptr, 0, 0, VIEW_DISCARD)
  end function
end module
