! The algorithms on views are here and in scans.inc, selection.inc and ordering.inc. Their arguments
! are those of <strake/algorithms.h>, less the lengths that the arrays give.
module strake_transforms
  use strake_calls
  use strake_indices
  use strake_operators
  implicit none
  private
  public :: strake_transform, strake_adjacent_difference, strake_histogram

  interface strake_transform
    module procedure transform_views
  end interface
  interface strake_adjacent_difference
    module procedure adjacent_difference_views
  end interface
  interface strake_histogram
    module procedure histogram_views
  end interface

contains

  recursive integer function transform_views(policy, in, out, source, fn, when, n, limit, &
                                             row_length, offsets, offset_base, index_base) &
      result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), limit, offsets
    character(*), intent(in), optional :: source, fn, when
    class(*), intent(in), optional :: n, row_length, offset_base, index_base
    type(c_transform_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: segments
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call take_views(state, "out", out, args%n, args%out)
    call require_length(state, args%n)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_segments(state, args%n, row_length, offsets, offset_base, args%segments, segments)
    if (.not. present(fn)) call keep_logicals(state, "out", in, out)
    call take_source(state, source, args%source)
    call take_text(state, fn, args%fn)
    call take_text(state, when, args%when)
    call count_inputs(state, work, args%in, args%n, segments=args%segments)
    call run(state, c_transform, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive integer function adjacent_difference_views(policy, in, out, source, op, limit, &
                                                       index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in, out
    character(*), intent(in), optional :: source, op
    type(strake_view), intent(in), target, optional :: limit
    class(*), intent(in), optional :: index_base
    type(c_adjacent_difference_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    call start(state, policy, index_base)
    args%n = ANY_LENGTH
    call take_view(state, "in", in, args%n, args%in)
    call take_view(state, "out", out, args%n, args%out)
    call require_length(state, args%n)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call keep_logical(state, "out", in, out)
    call take_operator(state, op, "-", args%out%type, out%is_logical, args%op)
    call take_source(state, source, args%source)
    call count_input(state, work, args%in, args%n, "in", c_view())
    call run(state, c_adjacent_difference, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  ! There are as many bins as `out` has items.
  recursive integer function histogram_views(policy, in, out, source, bin, edges, low, high, &
                                             weights, n, limit, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:), out
    character(*), intent(in), optional :: source, bin
    type(strake_view), intent(in), target, optional :: edges, weights, limit
    class(*), intent(in), optional :: low, high, n, index_base
    type(c_histogram_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    call start(state, policy, index_base)
    call take_inputs(state, in, n, args%n, args%in)
    call take_view(state, "weights", weights, args%n, args%weights)
    call require_length(state, args%n)
    call take_numbers(state, "out", out, ANY_LENGTH, args%out)
    if (out%n < 0) call refuse(state%status, "out is not an array")
    args%bins = max(out%n, 0_c_int64_t)
    call take_sized(state, "edges", edges, plus_one(args%bins), args%edges)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_range(state, low, high, args)
    call take_source(state, source, args%source)
    call take_text(state, bin, args%bin)
    call count_inputs(state, work, args%in, args%n)
    call count_input(state, work, args%weights, args%n, "weights", c_view())
    if (.not. (present(low) .or. present(high) .or. args%edges%kind /= VIEW_NONE)) &
      call count_bins(state, work, args%out, args%bins)
    call run(state, c_histogram, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive subroutine take_range(state, low, high, args)
    type(call_state), intent(inout) :: state
    class(*), intent(in), optional :: low, high
    type(c_histogram_args), intent(inout) :: args
    if (present(low)) then
      if (.not. read_number(low, args%low)) call refuse(state%status, "low is not a number")
    end if
    if (present(high)) then
      if (.not. read_number(high, args%high)) call refuse(state%status, "high is not a number")
    end if
    ! C would take two zeros for no range.
    if ((present(low) .or. present(high)) .and. args%high <= args%low) &
      call refuse(state%status, "high must be above low")
  end subroutine
end module
