! Reads scalar arguments of any kind. They are class(*), so that 1000 and 1000_int64 both serve.
module strake_scalars
  use strake_c_interface
  implicit none
  private
  public :: read_integer, read_logical, read_number

contains

  ! Each says whether `x` is of its type.
  recursive logical function read_integer(x, value) result(is_integer)
    class(*), intent(in) :: x
    integer(c_int64_t), intent(out) :: value
    is_integer = .true.
    select type (x)
    type is (integer(c_int8_t))
      value = x
    type is (integer(c_int16_t))
      value = x
    type is (integer(c_int32_t))
      value = x
    type is (integer(c_int64_t))
      value = x
    class default
      value = 0
      is_integer = .false.
    end select
  end function

  recursive logical function read_logical(x, value) result(is_logical)
    class(*), intent(in) :: x
    logical, intent(out) :: value
    is_logical = .true.
    select type (x)
    type is (logical(1))
      value = x
    type is (logical(2))
      value = x
    type is (logical(4))
      value = logical(x)
    type is (logical(8))
      value = logical(x)
    class default
      value = .false.
      is_logical = .false.
    end select
  end function

  ! An integer or a real.
  recursive logical function read_number(x, value) result(is_number)
    class(*), intent(in) :: x
    real(c_double), intent(out) :: value
    integer(c_int64_t) :: whole
    is_number = .true.
    select type (x)
    type is (real(c_float))
      value = x
    type is (real(c_double))
      value = x
    class default
      is_number = read_integer(x, whole)
      value = real(whole, c_double)
    end select
  end function
end module
