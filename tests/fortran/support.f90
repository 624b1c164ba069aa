! Checks, and arrays in the memory of the policy that $STRAKE_POLICY names.
module support
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: compiler_version, error_unit, int8, int16, int32, &
    int64, real32, real64
  use strake
  implicit none

  type(strake_policy) :: policy
  type(c_ptr), allocatable, private :: blocks(:)

  ! A view of a copy in the policy's memory.
  interface put
    module procedure put_i8, put_i32, put_i64, put_f64, put_c64, put_logical
  end interface

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, '(a)') "Wrong: " // what // ". Last error: " // strake_last_error()
    error stop
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call check(status == STRAKE_OK, "a status")
  end subroutine

  subroutine refused(status, expected, cause)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: cause
    character(:), allocatable :: message
    message = strake_last_error()
    call check(status == expected .and. index(message, cause) > 0, cause)
  end subroutine

  subroutine invalid(status, cause)
    integer, intent(in) :: status
    character(*), intent(in) :: cause
    call refused(status, STRAKE_ERROR_INVALID, cause)
  end subroutine

  subroutine open_policy()
    call ok(strake_policy_open(policy))
    call require_gpu()
  end subroutine

  subroutine require_gpu()
    character(1) :: required
    call get_environment_variable("STRAKE_REQUIRE_GPU", required)
    if (required == "1") call check(strake_policy_backend(policy) == "cuda", "a GPU is required")
  end subroutine

  subroutine close_policy()
    integer :: i
    if (.not. allocated(blocks)) blocks = [c_ptr ::]
    do i = 1, size(blocks)
      call ok(strake_free(policy, blocks(i)))
    end do
    deallocate (blocks)
    call strake_policy_close(policy)
  end subroutine

  ! It lasts until close_policy.
  type(c_ptr) function new_block(bytes) result(memory)
    integer, intent(in) :: bytes
    call ok(strake_alloc(policy, memory, bytes))
    if (.not. allocated(blocks)) blocks = [c_ptr ::]
    blocks = [blocks, memory]
  end function

  type(strake_view) function copy_of(host) result(view)
    type(strake_view), intent(in), target :: host
    view = host
    view%c%data = new_block(int(host%n * host%c%stride))
    call ok(strake_copy(policy, view, host))
  end function

  type(strake_view) function put_i8(x) result(view)
    integer(int8), intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  type(strake_view) function put_i32(x) result(view)
    integer(int32), intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  type(strake_view) function put_i64(x) result(view)
    integer(int64), intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  type(strake_view) function put_f64(x) result(view)
    real(real64), intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  type(strake_view) function put_c64(x) result(view)
    complex(real64), intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  type(strake_view) function put_logical(x) result(view)
    logical, intent(in), target :: x(:)
    view = copy_of(strake_array(x))
  end function

  ! Default integers of -1, for an output.
  type(strake_view) function blank(n) result(view)
    integer, intent(in) :: n
    view = put(spread(-1, 1, n))
  end function

  function bytes_of(view) result(bytes)
    type(strake_view), intent(in), target :: view
    integer(int8), allocatable, target :: bytes(:)
    allocate (bytes(view%n * view%c%stride))
    call ok(strake_copy(policy, strake_array(bytes), &
                        strake_array(STRAKE_I8, view%c%data, size(bytes))))
  end function

  ! Of default integers. A logical's bits are compared as one.
  subroutine expect(view, expected, what)
    type(strake_view), intent(in), target :: view
    integer, intent(in) :: expected(:)
    character(*), intent(in) :: what
    call expect_bytes(view, transfer(expected, [0_int8]), what)
  end subroutine

  subroutine expect_bytes(view, expected, what)
    type(strake_view), intent(in), target :: view
    integer(int8), intent(in) :: expected(:)
    character(*), intent(in) :: what
    call check(view%n * view%c%stride == size(expected), what // ", in length")
    call check(all(bytes_of(view) == expected), what)
  end subroutine

  ! Seeded, from 0 to range - 1.
  function random_integers(n, range) result(x)
    integer, intent(in) :: n, range
    integer :: x(n), i
    integer(int64) :: state
    state = 12345
    do i = 1, n
      state = mod(state * 48271, 2147483647_int64)
      x(i) = int(mod(state, int(range, int64)))
    end do
  end function

  ! The permutation, from 1, of a stable ascending sort.
  function stable_order(keys) result(order)
    integer, intent(in) :: keys(:)
    integer :: order(size(keys)), i
    do i = 1, size(keys)
      order(count(keys < keys(i)) + count(keys(:i) == keys(i))) = i
    end do
  end function
end module
