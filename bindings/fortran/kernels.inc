! Headers for `source`, and bundles of compiled kernels.
module strake_kernels
  use strake_c_interface
  use strake_policies
  implicit none
  private
  public :: strake_header_define, strake_policy_compiler, strake_kernels_save, strake_kernels_load

  interface
    function c_header_define(name, text) bind(c, name="strake_header_define")
      import
      type(c_ptr), value :: name, text
      integer(c_int) :: c_header_define
    end function

    function c_policy_compiler(targets, policy) bind(c, name="strake_policy_compiler")
      import
      type(c_ptr), value :: targets
      type(c_ptr), intent(out) :: policy
      integer(c_int) :: c_policy_compiler
    end function

    function c_kernels_save(compiler, bundle, size) bind(c, name="strake_kernels_save")
      import
      type(c_ptr), value :: compiler
      type(c_ptr), intent(out) :: bundle
      integer(c_size_t), intent(out) :: size
      integer(c_int) :: c_kernels_save
    end function

    function c_kernels_load(bundle, size) bind(c, name="strake_kernels_load")
      import
      integer(c_int8_t), intent(in) :: bundle(*)
      integer(c_size_t), value :: size
      integer(c_int) :: c_kernels_load
    end function

    subroutine libc_free(memory) bind(c, name="free")
      import
      type(c_ptr), value :: memory
    end subroutine
  end interface

contains

  recursive integer function strake_header_define(name, text) result(status)
    character(*), intent(in) :: name, text
    type(c_text), target :: owners(2)
    status = c_header_define(to_c(name, owners(1)), to_c(text, owners(2)))
  end function

  recursive integer function strake_policy_compiler(targets, policy) result(status)
    character(*), intent(in) :: targets
    type(strake_policy), intent(out) :: policy
    type(c_text), target :: owner
    status = c_policy_compiler(to_c(targets, owner), policy%handle)
  end function

  recursive integer function strake_kernels_save(compiler, bundle) result(status)
    type(strake_policy), intent(in) :: compiler
    integer(c_int8_t), allocatable, intent(out) :: bundle(:)
    integer(c_int8_t), pointer :: bytes(:)
    type(c_ptr) :: memory
    integer(c_size_t) :: size
    integer :: failure
    type(c_text), target :: owner
    status = c_kernels_save(compiler%handle, memory, size)
    if (status /= STRAKE_OK) return
    call c_f_pointer(memory, bytes, [size])
    allocate (bundle, source=bytes, stat=failure)
    call libc_free(memory)
    if (failure /= 0) &
      status = c_set_error(int(STRAKE_ERROR_MEMORY, c_int), to_c("no memory for bundle", owner))
  end function

  recursive integer function strake_kernels_load(bundle) result(status)
    integer(c_int8_t), intent(in), contiguous :: bundle(:)
    status = c_kernels_load(bundle, size(bundle, kind=c_size_t))
  end function
end module
