! Views that hold a copy of one scalar, so that it may be a literal or an expression.
module strake_literals
  use strake_c_interface
  use strake_scalars
  use strake_types
  use strake_views
  implicit none
  private
  public :: strake_constant, strake_type_of, constant_like, scalar_result

contains

  recursive type(strake_view) function strake_constant(x) result(view)
    class(*), intent(in) :: x
    view%c%kind = VIEW_VALUE
    view%is_constant = .true.
    select type (x)
    type is (integer(c_int8_t))
      call hold(STRAKE_I8, [x])
    type is (integer(c_int16_t))
      call hold(STRAKE_I16, transfer(x, view%bytes))
    type is (integer(c_int32_t))
      call hold(STRAKE_I32, transfer(x, view%bytes))
    type is (integer(c_int64_t))
      call hold(STRAKE_I64, transfer(x, view%bytes))
    type is (real(c_float))
      call hold(STRAKE_F32, transfer(x, view%bytes))
    type is (real(c_double))
      call hold(STRAKE_F64, transfer(x, view%bytes))
    type is (complex(c_float))
      call hold(int(complex_type(1)), transfer(x, view%bytes))
    type is (complex(c_double))
      call hold(int(complex_type(2)), transfer(x, view%bytes))
    type is (logical(1))
      call hold_logical(STRAKE_U8, transfer(x, view%bytes))
    type is (logical(2))
      call hold_logical(STRAKE_I16, transfer(x, view%bytes))
    type is (logical(4))
      call hold_logical(STRAKE_I32, transfer(x, view%bytes))
    type is (logical(8))
      call hold_logical(STRAKE_I64, transfer(x, view%bytes))
    class default
      call set_fault(view, UNKNOWN_TYPE)
    end select

  contains

    recursive subroutine hold(type, bytes)
      integer, intent(in) :: type
      integer(c_int8_t), intent(in) :: bytes(:)
      view%c%type = int(type, c_int32_t)
      view%bytes(:size(bytes)) = bytes
    end subroutine

    recursive subroutine hold_logical(type, bytes)
      integer, intent(in) :: type
      integer(c_int8_t), intent(in) :: bytes(:)
      call hold(type, bytes)
      view%is_logical = .true.
    end subroutine
  end function

  ! 0 if Strake has none.
  recursive integer function strake_type_of(x) result(type)
    class(*), intent(in) :: x
    type(strake_view) :: view
    view = strake_constant(x)
    type = view%c%type
  end function

  ! `x` as an item of `like`. It converts as in an assignment, but may lose only precision.
  recursive type(strake_view) function constant_like(x, like) result(view)
    class(*), intent(in) :: x
    type(strake_view), intent(in) :: like
    integer(c_int64_t) :: whole
    real(c_double) :: number
    logical :: truth
    view = strake_constant(x)
    if (view%fault /= 0) return
    if (view%is_logical .neqv. like%is_logical) then
      call set_fault(view, DOES_NOT_CONVERT)
    else if (view%c%type == like%c%type) then
      return
    else if (read_logical(x, truth)) then
      view = integer_as(like%c%type, merge(1_c_int64_t, 0_c_int64_t, truth))
    else if (read_integer(x, whole)) then
      view = number_as(like%c%type, real(whole, c_float), real(whole, c_double))
      if (is_integer_type(like%c%type)) view = integer_as(like%c%type, whole)
    else if (read_number(x, number)) then
      view = number_as(like%c%type, narrowed(number), number)
    else
      call set_fault(view, DOES_NOT_CONVERT)
      if (complex_kind(like%c%type) == 0) return
      select type (x)
      type is (complex(c_float))
        view = strake_constant(cmplx(x, kind=c_double))
      type is (complex(c_double))
        view = strake_constant(cmplx(x, kind=c_float))
      end select
    end if
    view%is_logical = like%is_logical

  contains

    ! Only where it is wanted, since an overflow may trap.
    recursive real(c_float) function narrowed(wide)
      real(c_double), intent(in) :: wide
      narrowed = 0
      if (like%c%type /= STRAKE_F64) then
        if (complex_kind(like%c%type) /= 2) narrowed = real(wide, c_float)
      end if
    end function
  end function

  recursive type(strake_view) function integer_as(type, x) result(view)
    integer(c_int32_t), intent(in) :: type
    integer(c_int64_t), intent(in) :: x
    integer(c_int64_t) :: bits, signed
    if (.not. holds(type, x)) then
      call set_fault(view, DOES_NOT_CONVERT)
      return
    end if
    ! An unsigned number has the bits of this signed one.
    bits = 8 * c_type_size(type)
    signed = shifta(shiftl(x, 64 - bits), 64 - bits)
    if (bits == 8) view = strake_constant(int(signed, c_int8_t))
    if (bits == 16) view = strake_constant(int(signed, c_int16_t))
    if (bits == 32) view = strake_constant(int(signed, c_int32_t))
    if (bits == 64) view = strake_constant(signed)
    view%c%type = type
  end function

  recursive type(strake_view) function number_as(type, single, double) result(view)
    integer(c_int32_t), intent(in) :: type
    real(c_float), intent(in) :: single
    real(c_double), intent(in) :: double
    call set_fault(view, DOES_NOT_CONVERT)
    if (type == STRAKE_F32) view = strake_constant(single)
    if (type == STRAKE_F64) view = strake_constant(double)
    if (complex_kind(type) == 1) view = strake_constant(cmplx(single, kind=c_float))
    if (complex_kind(type) == 2) view = strake_constant(cmplx(double, kind=c_double))
  end function

  ! A count or an index for the host, in an integer of any kind. An empty view if `x` is absent.
  recursive type(strake_view) function scalar_result(x) result(view)
    class(*), target, optional :: x
    if (.not. present(x)) return
    select type (x)
    type is (integer(c_int8_t))
      view = strake_result(STRAKE_I8, c_loc(x))
    type is (integer(c_int16_t))
      view = strake_result(STRAKE_I16, c_loc(x))
    type is (integer(c_int32_t))
      view = strake_result(STRAKE_I32, c_loc(x))
    type is (integer(c_int64_t))
      view = strake_result(STRAKE_I64, c_loc(x))
    class default
      call set_fault(view, NOT_A_COUNT)
    end select
  end function
end module
