module strake_constants
  implicit none
  integer, parameter :: STRAKE_OK = 0, STRAKE_ERROR_INVALID = 1, STRAKE_ERROR_UNAVAILABLE = 2, &
    STRAKE_ERROR_UNSUPPORTED = 3, STRAKE_ERROR_COMPILE = 4, STRAKE_ERROR_MEMORY = 5, &
    STRAKE_ERROR_DEVICE = 6
  integer, parameter :: STRAKE_I8 = 1, STRAKE_I16 = 2, STRAKE_I32 = 3, STRAKE_I64 = 4, &
    STRAKE_U8 = 5, STRAKE_U16 = 6, STRAKE_U32 = 7, STRAKE_U64 = 8, STRAKE_F32 = 9, &
    STRAKE_F64 = 10, STRAKE_F16 = 11, STRAKE_BF16 = 12
  integer, parameter :: STRAKE_MAX_INPUTS = 8, STRAKE_MAX_OUTPUTS = 4
end module

! The C interface as it is, and strings to and from it.
module strake_c_interface
  use, intrinsic :: iso_c_binding
  use strake_constants
  implicit none

  integer, parameter :: VIEW_NONE = 0, VIEW_ARRAY = 1, VIEW_STRIDED = 2, VIEW_VALUE = 3, &
    VIEW_RESULT = 4, VIEW_INDEX = 5, VIEW_POINTER = 6

  type, bind(c) :: c_view
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: stride = 0
    integer(c_int32_t) :: type = 0, kind = VIEW_NONE
  end type

  type, bind(c) :: c_transform_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, fn = c_null_ptr, when = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out(STRAKE_MAX_OUTPUTS)
  end type

  type, bind(c) :: c_scan_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, map = c_null_ptr
    integer(c_size_t) :: map_inputs = 0
    type(c_ptr) :: op = c_null_ptr, finish = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out, init, total
    integer(c_int32_t) :: accumulator = 0
    logical(c_bool) :: exclusive = .false.
    integer(c_size_t) :: row_length = 0
    type(c_view) :: keys, offsets
    integer(c_size_t) :: segments = 0
  end type

  type, bind(c) :: c_reduce_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, map = c_null_ptr, op = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out, init
    integer(c_int32_t) :: accumulator = 0
    integer(c_size_t) :: row_length = 0
    type(c_view) :: offsets
    integer(c_size_t) :: segments = 0
  end type

  type, bind(c) :: c_copy_if_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, when = c_null_ptr, fn = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out(STRAKE_MAX_OUTPUTS)
    integer(c_size_t) :: capacity = 0
    type(c_view) :: count
    logical(c_bool) :: has_capacity = .false.
  end type

  type, bind(c) :: c_sort_args
    integer(c_size_t) :: n = 0
    type(c_view) :: keys, values, sorted_keys, sorted_values
    logical(c_bool) :: descending = .false.
  end type

  ! Owns a string with its NUL.
  type :: c_text
    character(:, kind=c_char), allocatable :: characters
  end type

  interface
    function c_last_error() bind(c, name="strake_last_error")
      import
      type(c_ptr) :: c_last_error
    end function

    function c_policy_open(spec, policy) bind(c, name="strake_policy_open")
      import
      type(c_ptr), value :: spec
      type(c_ptr), intent(out) :: policy
      integer(c_int) :: c_policy_open
    end function

    function c_policy_on(parent, stream, policy) bind(c, name="strake_policy_on")
      import
      type(c_ptr), value :: parent, stream
      type(c_ptr), intent(out) :: policy
      integer(c_int) :: c_policy_on
    end function

    function c_policy_warm_up(policy, warm_up) bind(c, name="strake_policy_warm_up")
      import
      type(c_ptr), value :: policy
      type(c_ptr), intent(out) :: warm_up
      integer(c_int) :: c_policy_warm_up
    end function

    subroutine c_policy_close(policy) bind(c, name="strake_policy_close")
      import
      type(c_ptr), value :: policy
    end subroutine

    function c_policy_backend(policy) bind(c, name="strake_policy_backend")
      import
      type(c_ptr), value :: policy
      type(c_ptr) :: c_policy_backend
    end function

    function c_sync(policy) bind(c, name="strake_sync")
      import
      type(c_ptr), value :: policy
      integer(c_int) :: c_sync
    end function

    function c_alloc(policy, bytes, memory) bind(c, name="strake_alloc")
      import
      type(c_ptr), value :: policy
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: memory
      integer(c_int) :: c_alloc
    end function

    function c_free(policy, memory) bind(c, name="strake_free")
      import
      type(c_ptr), value :: policy, memory
      integer(c_int) :: c_free
    end function

    function c_copy(policy, to, from, bytes) bind(c, name="strake_copy")
      import
      type(c_ptr), value :: policy, to, from
      integer(c_size_t), value :: bytes
      integer(c_int) :: c_copy
    end function

    function c_type_define(name, size, align, type) bind(c, name="strake_type_define")
      import
      type(c_ptr), value :: name
      integer(c_size_t), value :: size, align
      integer(c_int32_t), intent(out) :: type
      integer(c_int) :: c_type_define
    end function

    function c_type_size(type) bind(c, name="strake_type_size")
      import
      integer(c_int32_t), value :: type
      integer(c_size_t) :: c_type_size
    end function

    function c_set_error(status, message) bind(c, name="strake_set_error")
      import
      integer(c_int), value :: status
      type(c_ptr), value :: message
      integer(c_int) :: c_set_error
    end function

    function c_fill_nd(policy, first, rank, extents, strides, value, size) &
        bind(c, name="strake_fill_nd")
      import
      type(c_ptr), value :: policy, first, value
      integer(c_size_t), value :: rank, size
      integer(c_size_t), intent(in) :: extents(*)
      integer(c_int64_t), intent(in) :: strides(*)
      integer(c_int) :: c_fill_nd
    end function

    function c_transform(policy, args, size) bind(c, name="strake_transform_sized")
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_transform
    end function

    function c_scan(policy, args, size) bind(c, name="strake_scan_sized")
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_scan
    end function

    function c_reduce(policy, args, size) bind(c, name="strake_reduce_sized")
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_reduce
    end function

    function c_copy_if(policy, args, size) bind(c, name="strake_copy_if_sized")
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_copy_if
    end function

    function c_sort(policy, args, size) bind(c, name="strake_sort_sized")
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_sort
    end function

    function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: c_strlen
    end function
  end interface

contains

  ! NULL if `string` is absent. Otherwise it points into `owner`. Trailing blanks are dropped.
  type(c_ptr) function to_c(string, owner)
    character(*), intent(in), optional :: string
    type(c_text), intent(inout), target :: owner
    to_c = c_null_ptr
    if (.not. present(string)) return
    owner%characters = trim(string) // c_null_char
    to_c = c_loc(owner%characters)
  end function

  function from_c(text) result(string)
    type(c_ptr), value :: text
    character(:), allocatable :: string
    character(kind=c_char), pointer :: characters(:)
    string = ""
    if (.not. c_associated(text)) return
    call c_f_pointer(text, characters, [c_strlen(text)])
    string = transfer(characters, repeat(" ", size(characters)))
  end function

  ! Keeps an earlier failure.
  subroutine refuse(status, message)
    integer, intent(inout) :: status
    character(*), intent(in) :: message
    type(c_text), target :: owner
    if (status == STRAKE_OK) status = c_set_error(STRAKE_ERROR_INVALID, to_c(message, owner))
  end subroutine

  integer(c_int64_t) function bytes_between(first, second)
    type(c_ptr), value :: first, second
    bytes_between = transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t)
  end function
end module
