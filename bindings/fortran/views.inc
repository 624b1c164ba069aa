! Views, and those made from an address and a type. arrays.inc makes them from Fortran's own data.
!
! Every dummy argument that carries an address is a target. Otherwise gfortran assumes that the call
! neither keeps the address nor writes through it.
module strake_views
  use strake_c_interface
  implicit none
  private
  public :: strake_view, strake_type_define, strake_array, strake_value, strake_result, &
    strake_index, strake_pointer

  ! Unlike C's, it knows its length, so that calls can check it.
  type :: strake_view
    type(c_view) :: c
    integer(c_int64_t) :: n = -1 ! -1: as many items as are asked for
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

  integer function strake_type_define(name, size, align, type) result(status)
    character(*), intent(in) :: name
    integer(c_size_t), intent(in) :: size
    integer, intent(in) :: align
    integer, intent(out) :: type
    type(c_text), target :: owner
    status = c_type_define(to_c(name, owner), size, int(align, c_size_t), type)
  end function

  ! `stride` is in bytes.
  type(strake_view) function array_at(type, data, n, stride) result(view)
    integer, intent(in) :: type
    type(c_ptr), value, target :: data
    integer(c_int64_t), intent(in) :: n
    integer(c_int64_t), intent(in), optional :: stride
    view = strake_view(c_view(data, c_type_size(type), type, VIEW_ARRAY), max(n, 0_c_int64_t))
    if (.not. present(stride)) return
    if (stride /= view%c%stride) view%c = c_view(data, stride, type, VIEW_STRIDED)
  end function

  type(strake_view) function value_at(type, data) result(view)
    integer, intent(in) :: type
    type(c_ptr), value, target :: data
    view = strake_view(c_view(data, 0, type, VIEW_VALUE))
  end function

  type(strake_view) function result_at(type, data, n) result(view)
    integer, intent(in) :: type
    type(c_ptr), value, target :: data
    integer(c_int64_t), intent(in), optional :: n
    view = strake_view(c_view(data, 0, type, VIEW_RESULT), 1)
    if (present(n)) view%n = max(n, 0_c_int64_t)
  end function

  ! It counts from 0, as the C in `source` does.
  type(strake_view) function strake_index() result(view)
    view = strake_view(c_view(c_null_ptr, 0, STRAKE_U64, VIEW_INDEX))
  end function

  type(strake_view) function pointer_to(type, data) result(view)
    integer, intent(in) :: type
    type(c_ptr), value, target :: data
    view = strake_view(c_view(data, 0, type, VIEW_POINTER))
  end function
end module
