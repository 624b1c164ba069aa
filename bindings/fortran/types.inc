! Item types: the user's, and the two structs that stand for complex numbers.
module strake_types
  use strake_c_interface
  use strake_scalars
  implicit none
  private
  public :: strake_type_define, COMPLEX_NAMES, complex_type, complex_kind, is_integer_type, holds

  ! A complex kind is an index into this.
  character(*), parameter :: COMPLEX_NAMES(2) = ["strake_complex_f32", "strake_complex_f64"]

contains

  recursive integer function strake_type_define(name, size, align, type) result(status)
    character(*), intent(in) :: name
    class(*), intent(in) :: size, align
    class(*), intent(inout) :: type
    type(c_text), target :: owner
    integer(c_int64_t) :: bytes, alignment
    integer(c_int32_t) :: id
    status = STRAKE_OK
    id = 0
    if (.not. read_integer(size, bytes)) call refuse(status, "size is not an integer")
    if (.not. read_integer(align, alignment)) call refuse(status, "align is not an integer")
    if (status == STRAKE_OK) status = c_type_define(to_c(name, owner), bytes, alignment, id)
    select type (type)
    type is (integer(c_int32_t))
      type = id
    type is (integer(c_int64_t))
      type = id
    class default
      call refuse(status, "type is not an integer of 4 or 8 bytes")
    end select
  end function

  ! 0 if it cannot be defined, which a call refuses.
  recursive integer(c_int32_t) function complex_type(kind) result(type)
    integer, intent(in) :: kind
    type(c_text), target :: owner
    integer(c_size_t) :: part
    part = 4 * kind
    if (c_type_define(to_c(COMPLEX_NAMES(kind), owner), 2 * part, part, type) /= STRAKE_OK) type = 0
  end function

  ! 0 for any other type.
  recursive integer function complex_kind(type) result(kind)
    integer(c_int32_t), intent(in) :: type
    if (type > STRAKE_BF16) then
      do kind = 1, size(COMPLEX_NAMES)
        if (c_type_size(type) /= 8 * kind) cycle
        if (type == complex_type(kind)) return
      end do
    end if
    kind = 0
  end function

  recursive pure logical function is_integer_type(type)
    integer(c_int32_t), intent(in) :: type
    is_integer_type = type >= STRAKE_I8 .and. type <= STRAKE_U64
  end function

  ! For an integer type.
  recursive pure logical function holds(type, number)
    integer(c_int32_t), intent(in) :: type
    integer(c_int64_t), intent(in) :: number
    integer, parameter :: BITS(STRAKE_I8:STRAKE_U64) = [7, 15, 31, 63, 8, 16, 32, 63]
    if (number < 0) then
      holds = type <= STRAKE_I64 .and. shiftr(not(number), BITS(type)) == 0
    else
      holds = shiftr(number, BITS(type)) == 0
    end if
  end function
end module
