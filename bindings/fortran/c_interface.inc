! The C functions as they are, and strings to and from them.
module strake_c_interface
  use strake_c_structs
  implicit none

  ! Owns a string with its NUL.
  type :: c_text
    character(:, kind=c_char), allocatable :: characters
  end type

  abstract interface
    function c_algorithm(policy, args, size) bind(c)
      import
      type(c_ptr), value :: policy, args
      integer(c_size_t), value :: size
      integer(c_int) :: c_algorithm
    end function

    function c_allocation(policy, bytes, memory) bind(c)
      import
      type(c_ptr), value :: policy
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(out) :: memory
      integer(c_int) :: c_allocation
    end function

    function c_release(policy, memory) bind(c)
      import
      type(c_ptr), value :: policy, memory
      integer(c_int) :: c_release
    end function

    function c_wait(policy) bind(c)
      import
      type(c_ptr), value :: policy
      integer(c_int) :: c_wait
    end function
  end interface

  procedure(c_algorithm), bind(c, name="strake_transform_sized") :: c_transform
  procedure(c_algorithm), bind(c, name="strake_scan_sized") :: c_scan
  procedure(c_algorithm), bind(c, name="strake_reduce_sized") :: c_reduce
  procedure(c_algorithm), bind(c, name="strake_reduce_by_key_sized") :: c_reduce_by_key
  procedure(c_algorithm), bind(c, name="strake_find_sized") :: c_find
  procedure(c_algorithm), bind(c, name="strake_copy_if_sized") :: c_copy_if
  procedure(c_algorithm), bind(c, name="strake_unique_sized") :: c_unique
  procedure(c_algorithm), bind(c, name="strake_partition_sized") :: c_partition
  procedure(c_algorithm), bind(c, name="strake_sort_sized") :: c_sort
  procedure(c_algorithm), bind(c, name="strake_sort_columns_sized") :: c_sort_columns
  procedure(c_algorithm), bind(c, name="strake_top_k_sized") :: c_top_k
  procedure(c_algorithm), bind(c, name="strake_merge_sized") :: c_merge
  procedure(c_algorithm), bind(c, name="strake_search_sized") :: c_search
  procedure(c_algorithm), bind(c, name="strake_adjacent_difference_sized") :: c_adjacent_difference
  procedure(c_algorithm), bind(c, name="strake_histogram_sized") :: c_histogram
  procedure(c_allocation), bind(c, name="strake_alloc") :: c_alloc
  procedure(c_allocation), bind(c, name="strake_alloc_async") :: c_alloc_async
  procedure(c_release), bind(c, name="strake_free") :: c_free
  procedure(c_release), bind(c, name="strake_free_async") :: c_free_async
  procedure(c_wait), bind(c, name="strake_sync") :: c_sync
  procedure(c_wait), bind(c, name="strake_policy_trim") :: c_policy_trim

  interface
    pure function c_last_error() bind(c, name="strake_last_error")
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

    function c_policy_with_allocator(parent, allocator, policy) &
        bind(c, name="strake_policy_with_allocator")
      import
      type(c_ptr), value :: parent, allocator
      type(c_ptr), intent(out) :: policy
      integer(c_int) :: c_policy_with_allocator
    end function

    subroutine c_policy_close(policy) bind(c, name="strake_policy_close")
      import
      type(c_ptr), value :: policy
    end subroutine

    pure function c_policy_backend(policy) bind(c, name="strake_policy_backend")
      import
      type(c_ptr), value :: policy
      type(c_ptr) :: c_policy_backend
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

    pure function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: c_strlen
    end function
  end interface

contains

  ! NULL if `string` is absent. Otherwise it points into `owner`. Trailing blanks are dropped.
  recursive type(c_ptr) function to_c(string, owner)
    character(*), intent(in), optional :: string
    type(c_text), intent(inout), target :: owner
    to_c = c_null_ptr
    if (.not. present(string)) return
    owner%characters = trim(string) // c_null_char
    to_c = c_loc(owner%characters)
  end function

  recursive pure integer(c_size_t) function length_of(text)
    type(c_ptr), intent(in) :: text
    length_of = 0
    if (c_associated(text)) length_of = c_strlen(text)
  end function

  ! No function's result has a deferred length, which gfortran loses under -fno-automatic.
  recursive function from_c(text) result(string)
    type(c_ptr), intent(in) :: text
    character(length_of(text)) :: string
    character(kind=c_char), pointer :: characters(:)
    if (len(string) == 0) return
    call c_f_pointer(text, characters, [len(string)])
    string = transfer(characters, string)
  end function

  ! Keeps an earlier failure.
  recursive subroutine refuse(status, message)
    integer, intent(inout) :: status
    character(*), intent(in) :: message
    type(c_text), target :: owner
    if (status == STRAKE_OK) &
      status = c_set_error(int(STRAKE_ERROR_INVALID, c_int), to_c(message, owner))
  end subroutine

  recursive integer(c_int64_t) function bytes_between(first, second)
    type(c_ptr), value :: first, second
    bytes_between = transfer(second, 0_c_intptr_t) - transfer(first, 0_c_intptr_t)
  end function

  recursive type(c_ptr) function moved_by(address, bytes)
    type(c_ptr), value :: address
    integer(c_int64_t), intent(in) :: bytes
    moved_by = transfer(transfer(address, 0_c_intptr_t) + bytes, address)
  end function
end module
