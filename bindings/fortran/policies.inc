! Policies and errors. Each integer function returns a status.
module strake_policies
  use strake_c_interface
  implicit none
  private
  public :: strake_policy, strake_policy_open, strake_policy_on, strake_policy_warm_up, &
    strake_allocator, strake_policy_with_allocator, strake_policy_trim, strake_policy_close, &
    strake_policy_backend, strake_sync, strake_last_error

  type :: strake_policy
    type(c_ptr) :: handle = c_null_ptr ! the strake_policy *, for code in C
  end type

  ! The two functions are bind(C), with the arguments that <strake/policy.h> gives them.
  type :: strake_allocator
    type(c_funptr) :: allocate = c_null_funptr, release = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  type, bind(c) :: c_allocator
    integer(c_size_t) :: size
    type(c_ptr) :: context
    type(c_funptr) :: allocate, release
  end type

contains

  ! Without `spec`: $STRAKE_POLICY, else "auto".
  recursive integer function strake_policy_open(policy, spec) result(status)
    type(strake_policy), intent(out) :: policy
    character(*), intent(in), optional :: spec
    type(c_text), target :: owner
    status = c_policy_open(to_c(spec, owner), policy%handle)
  end function

  recursive integer function strake_policy_on(parent, stream, policy) result(status)
    type(strake_policy), intent(in) :: parent
    type(c_ptr), value :: stream
    type(strake_policy), intent(out) :: policy
    status = c_policy_on(parent%handle, stream, policy%handle)
  end function

  recursive integer function strake_policy_warm_up(policy, warm_up) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_policy), intent(out) :: warm_up
    status = c_policy_warm_up(policy%handle, warm_up%handle)
  end function

  recursive integer function strake_policy_with_allocator(parent, allocator, policy) result(status)
    type(strake_policy), intent(in) :: parent
    type(strake_allocator), intent(in), target :: allocator
    type(strake_policy), intent(out) :: policy
    type(c_allocator), target :: given
    given%size = c_sizeof(given)
    given%context = allocator%context
    given%allocate = allocator%allocate
    given%release = allocator%release
    status = c_policy_with_allocator(parent%handle, c_loc(given), policy%handle)
  end function

  recursive integer function strake_policy_trim(policy) result(status)
    type(strake_policy), intent(in) :: policy
    status = c_policy_trim(policy%handle)
  end function

  recursive subroutine strake_policy_close(policy)
    type(strake_policy), intent(inout) :: policy
    call c_policy_close(policy%handle)
    policy%handle = c_null_ptr
  end subroutine

  recursive function strake_policy_backend(policy) result(name)
    type(strake_policy), intent(in) :: policy
    character(length_of(c_policy_backend(policy%handle))) :: name
    name = from_c(c_policy_backend(policy%handle))
  end function

  recursive integer function strake_sync(policy) result(status)
    type(strake_policy), intent(in) :: policy
    status = c_sync(policy%handle)
  end function

  recursive function strake_last_error() result(message)
    character(length_of(c_last_error())) :: message
    message = from_c(c_last_error())
  end function
end module
