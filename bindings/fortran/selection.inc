module strake_selection
  use strake_calls
  use strake_indices
  use strake_operators
  implicit none
  private
  public :: strake_copy_if, strake_unique, strake_partition, strake_find

  interface strake_copy_if
    module procedure copy_if_views
  end interface
  interface strake_unique
    module procedure unique_views
  end interface
  interface strake_partition
    module procedure partition_views
  end interface
  interface strake_find
    module procedure find_views
  end interface

contains

  ! The outputs' length is the capacity.
  recursive integer function copy_if_views(policy, in, out, count, source, when, fn, n, limit, &
                                           index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), count, limit
    character(*), intent(in), optional :: source, when, fn
    class(*), intent(in), optional :: n, index_base
    type(c_copy_if_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: room
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call require_length(state, args%n)
    room = ANY_LENGTH
    call take_views(state, "out", out, room, args%out)
    call set_capacity(room, args%n, args%capacity, args%has_capacity)
    call take_numbers(state, "count", count, ONE, args%count)
    call take_sized(state, "limit", limit, ONE, args%limit)
    if (.not. present(fn)) call keep_logicals(state, "out", in, out)
    call take_source(state, source, args%source)
    call take_text(state, when, args%when)
    call take_text(state, fn, args%fn)
    call count_inputs(state, work, args%in, args%n)
    call run(state, c_copy_if, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  ! Likewise.
  recursive integer function unique_views(policy, in, out, count, source, equal, key_inputs, n, &
                                          limit, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), count, limit
    character(*), intent(in), optional :: source, equal
    class(*), intent(in), optional :: key_inputs, n, index_base
    type(c_unique_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: room
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call require_length(state, args%n)
    room = ANY_LENGTH
    call take_views(state, "out", out, room, args%out)
    call set_capacity(room, args%n, args%capacity, args%has_capacity)
    call take_count(state, "key_inputs", key_inputs, args%key_inputs)
    call take_numbers(state, "count", count, ONE, args%count)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call keep_logicals(state, "out", in, out)
    call take_source(state, source, args%source)
    call take_text(state, equal, args%equal)
    call count_inputs(state, work, args%in, args%n, args%out)
    call run(state, c_unique, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive integer function partition_views(policy, in, out, count, source, when, rest, n, limit, &
                                             index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), count, rest(:), limit
    character(*), intent(in), optional :: source, when
    class(*), intent(in), optional :: n, index_base
    type(c_partition_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    type(c_view) :: stored(STRAKE_MAX_OUTPUTS)
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call take_views(state, "out", out, args%n, args%out)
    call take_views(state, "rest", rest, args%n, args%rest)
    call require_length(state, args%n)
    call take_numbers(state, "count", count, ONE, args%count)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call keep_logicals(state, "out", in, out)
    call keep_logicals(state, "rest", in, rest)
    call take_source(state, source, args%source)
    call take_text(state, when, args%when)
    stored = merge(args%out, args%rest, in_memory(args%out))
    call count_inputs(state, work, args%in, args%n, stored)
    call run(state, c_partition, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive integer function find_views(policy, in, at, source, when, n, limit, index_base) &
      result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:), at
    character(*), intent(in), optional :: source, when
    type(strake_view), intent(in), target, optional :: limit
    class(*), intent(in), optional :: n, index_base
    type(c_find_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call require_length(state, args%n)
    call take_numbers(state, "at", at, ONE, args%at)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_source(state, source, args%source)
    call take_text(state, when, args%when)
    call count_inputs(state, work, args%in, args%n)
    call count_output(state, work, "at", args%at, ONE, plus_one(args%n))
    call run(state, c_find, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function
end module
