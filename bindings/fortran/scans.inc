module strake_scans
  use strake_calls
  use strake_indices
  use strake_operators
  implicit none
  private
  public :: strake_scan, strake_reduce, strake_reduce_by_key, take_scan, take_reduce

  interface strake_scan
    module procedure scan_views
  end interface
  interface strake_reduce
    module procedure reduce_views
  end interface
  interface strake_reduce_by_key
    module procedure reduce_by_key_views
  end interface

contains

  recursive logical function is_logical(view)
    type(strake_view), intent(in), optional :: view
    is_logical = .false.
    if (present(view)) is_logical = view%is_logical
  end function

  ! `type` is the accumulator's. `to_logical` says that a result goes straight to a logical.
  recursive subroutine take_arithmetic(state, in, map, op, init, type, to_logical, c_map, c_op, &
                                       c_init)
    type(call_state), intent(inout), target :: state
    type(strake_view), intent(in) :: in(:)
    character(*), intent(in), optional :: map, op
    class(*), intent(in), target, optional :: init
    integer(c_int32_t), intent(in) :: type
    logical, intent(in) :: to_logical
    type(c_ptr), intent(inout) :: c_map, c_op
    type(c_view), intent(inout), target :: c_init
    if (to_logical .and. .not. (present(map) .or. all(in(:min(1, size(in)))%is_logical))) &
      call refuse(state%status, "the result is logical, but in(1) is not")
    call take_text(state, map, c_map)
    call take_operator(state, op, "+", type, to_logical, c_op)
    call take_init(state, init, op, type, to_logical, c_init)
  end subroutine

  ! The part of a scan that the one over MPI shares. `total` is taken by the caller.
  recursive subroutine take_scan(state, args, in, out, source, map, map_inputs, op, finish, init, &
                                 total, accumulator, exclusive, n)
    type(call_state), intent(inout), target :: state
    type(c_scan_args), intent(inout), target :: args
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out, total
    character(*), intent(in), optional :: source, map, op, finish
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: map_inputs, accumulator, exclusive, n
    call take_inputs(state, in, n, args%n, args%in)
    call take_view(state, "out", out, args%n, args%out)
    call take_count(state, "map_inputs", map_inputs, args%map_inputs)
    call take_small_count(state, "accumulator", accumulator, args%accumulator)
    call take_flag(state, "exclusive", exclusive, args%exclusive)
    call take_arithmetic(state, in, map, op, init, &
                         merge(args%accumulator, args%out%type, args%accumulator /= 0), &
                         (is_logical(out) .and. .not. present(finish)) .or. is_logical(total), &
                         args%map, args%op, args%init)
    call take_text(state, finish, args%finish)
    if (present(total)) call note_type(state, total%c%type)
    call take_source(state, source, args%source)
  end subroutine

  recursive integer function scan_views(policy, in, out, source, map, map_inputs, op, finish, &
                                        init, total, accumulator, exclusive, row_length, keys, &
                                        offsets, n, limit, equal, offset_base, index_base) &
      result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out, total, keys, offsets, limit
    character(*), intent(in), optional :: source, map, op, finish, equal
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: map_inputs, accumulator, exclusive, row_length, n, &
      offset_base, index_base
    type(c_scan_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    type(c_segments) :: segments
    integer(c_int64_t) :: totals
    call start(state, policy, index_base)
    if (present(keys)) call note_type(state, keys%c%type)
    call take_scan(state, args, in, out, source, map, map_inputs, op, finish, init, total, &
                   accumulator, exclusive, n)
    call take_view(state, "keys", keys, args%n, args%keys)
    call require_length(state, args%n)
    call take_segments(state, args%n, row_length, offsets, offset_base, segments, totals)
    args%row_length = segments%row_length
    args%offsets = segments%offsets
    args%segments = segments%count
    args%offset_base = segments%offset_base
    call take_sized(state, "total", total, totals, args%total)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_text(state, equal, args%equal)
    call count_inputs(state, work, args%in, args%n)
    call run(state, c_scan, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  ! Likewise for a reduction, whose caller takes `out`.
  recursive subroutine take_reduce(state, args, in, out, source, map, op, init, accumulator, n)
    type(call_state), intent(inout), target :: state
    type(c_reduce_args), intent(inout), target :: args
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out
    character(*), intent(in), optional :: source, map, op
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: accumulator, n
    integer(c_int32_t) :: type
    call take_inputs(state, in, n, args%n, args%in)
    call require_length(state, args%n)
    call take_small_count(state, "accumulator", accumulator, args%accumulator)
    type = args%accumulator
    if (present(out)) then
      call note_type(state, out%c%type)
      if (type == 0) type = out%c%type
    end if
    call take_arithmetic(state, in, map, op, init, type, is_logical(out), args%map, args%op, &
                         args%init)
    call take_source(state, source, args%source)
  end subroutine

  recursive integer function reduce_views(policy, in, out, source, map, op, init, accumulator, &
                                          row_length, offsets, n, limit, at, offset_base, &
                                          index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out, offsets, limit, at
    character(*), intent(in), optional :: source, map, op
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: accumulator, row_length, n, offset_base, index_base
    type(c_reduce_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    type(c_segments) :: segments
    integer(c_int64_t) :: totals
    call start(state, policy, index_base)
    call take_reduce(state, args, in, out, source, map, op, init, accumulator, n)
    call take_segments(state, args%n, row_length, offsets, offset_base, segments, totals)
    args%row_length = segments%row_length
    args%offsets = segments%offsets
    args%segments = segments%count
    args%offset_base = segments%offset_base
    call take_sized(state, "out", out, totals, args%out)
    call take_numbers(state, "at", at, totals, args%at)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call count_inputs(state, work, args%in, args%n)
    call count_output(state, work, "at", args%at, totals, &
                      merge(min(args%row_length, args%n), args%n, args%row_length > 0))
    call run(state, c_reduce, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  ! The outputs' length is the capacity.
  recursive integer function reduce_by_key_views(policy, keys, in, out, out_keys, count, starts, &
                                                 source, map, op, equal, init, accumulator, n, &
                                                 limit, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: keys(:), in(:), out
    type(strake_view), intent(in), target, optional :: out_keys(:), count, starts, limit
    character(*), intent(in), optional :: source, map, op, equal
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: accumulator, n, index_base
    type(c_reduce_by_key_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: room
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call take_views(state, "keys", keys, args%n, args%keys)
    call require_length(state, args%n)
    room = ANY_LENGTH
    call take_view(state, "out", out, room, args%out)
    call take_views(state, "out_keys", out_keys, room, args%out_keys)
    call take_numbers(state, "starts", starts, room, args%starts)
    call set_capacity(room, args%n, args%capacity, args%has_capacity)
    call take_numbers(state, "count", count, ONE, args%count)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_small_count(state, "accumulator", accumulator, args%accumulator)
    call keep_logicals(state, "out_keys", keys, out_keys)
    call take_arithmetic(state, in, map, op, init, &
                         merge(args%accumulator, args%out%type, args%accumulator /= 0), &
                         out%is_logical, args%map, args%op, args%init)
    call take_text(state, equal, args%equal)
    call take_source(state, source, args%source)
    call count_inputs(state, work, args%in, args%n)
    call count_inputs(state, work, args%keys, args%n, args%out_keys)
    if (state%index_base == 1 .and. args%starts%kind /= VIEW_NONE) then
      call keep_count(state, work, args%count)
      call count_output(state, work, "starts", args%starts, args%capacity, args%n, args%count)
    end if
    call run(state, c_reduce_by_key, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function
end module
