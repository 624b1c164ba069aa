module strake_ordering
  use strake_calls
  use strake_indices
  use strake_operators
  implicit none
  private
  public :: strake_sort, strake_sort_columns, strake_top_k, strake_merge, strake_search, take_sort

  interface strake_sort
    module procedure sort_views
  end interface
  interface strake_sort_columns
    module procedure sort_columns_views, sort_columns_l8, sort_columns_l16, sort_columns_wide
  end interface
  interface strake_top_k
    module procedure top_k_views
  end interface
  interface strake_merge
    module procedure merge_views
  end interface
  interface strake_search
    module procedure search_views
  end interface

contains

  ! An array whose length is that of the call.
  recursive subroutine take_keys(state, name, keys, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target :: keys
    integer(c_int64_t), intent(out) :: n
    type(c_view), intent(inout), target :: to
    n = max(keys%n, 0_c_int64_t)
    call take_view(state, name, keys, n, to)
  end subroutine

  recursive subroutine take_order(state, descending, nans_greatest, source, less, context, to)
    type(call_state), intent(inout), target :: state
    class(*), intent(in), optional :: descending, nans_greatest
    character(*), intent(in), optional :: source, less
    type(strake_view), intent(in), target, optional :: context(:)
    type(c_order), intent(inout), target :: to
    integer(c_int64_t) :: length
    call take_flag(state, "descending", descending, to%descending)
    call take_flag(state, "nans_greatest", nans_greatest, to%nans_greatest)
    length = ANY_LENGTH
    call take_views(state, "context", context, length, to%context)
    if (present(source)) call take_source(state, source, to%source)
    call take_text(state, less, to%less)
  end subroutine

  ! The part of a sort that the one over MPI shares.
  recursive subroutine take_sort(state, args, keys, values, sorted_keys, sorted_values, &
                                 descending, nans_greatest, source, less, context, low_bit, bits)
    type(call_state), intent(inout), target :: state
    type(c_sort_args), intent(inout), target :: args
    type(strake_view), intent(in), target :: keys
    type(strake_view), intent(in), target, optional :: values, sorted_keys, sorted_values, &
      context(:)
    class(*), intent(in), optional :: descending, nans_greatest, low_bit, bits
    character(*), intent(in), optional :: source, less
    type(c_order), target :: order
    call take_keys(state, "keys", keys, args%n, args%keys)
    call take_view(state, "values", values, args%n, args%values)
    call take_view(state, "sorted_keys", sorted_keys, args%n, args%sorted_keys)
    call take_view(state, "sorted_values", sorted_values, args%n, args%sorted_values)
    call keep_logical(state, "sorted_keys", keys, sorted_keys)
    call keep_logical(state, "sorted_values", values, sorted_values)
    call take_small_count(state, "low_bit", low_bit, args%low_bit)
    call take_small_count(state, "bits", bits, args%bits)
    call take_order(state, descending, nans_greatest, source, less, context, order)
    args%descending = order%descending
    args%nans_greatest = order%nans_greatest
    args%source = order%source
    args%less = order%less
    args%context = order%context
  end subroutine

  recursive integer function sort_views(policy, keys, values, sorted_keys, sorted_values, &
                                        descending, nans_greatest, source, less, context, low_bit, &
                                        bits, limit, row_length, offsets, offset_base, index_base) &
      result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: keys
    type(strake_view), intent(in), target, optional :: values, sorted_keys, sorted_values, &
      context(:), limit, offsets
    class(*), intent(in), optional :: descending, nans_greatest, low_bit, bits, row_length, &
      offset_base, index_base
    character(*), intent(in), optional :: source, less
    type(c_sort_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: segments
    call start(state, policy, index_base)
    call take_sort(state, args, keys, values, sorted_keys, sorted_values, descending, &
                   nans_greatest, source, less, context, low_bit, bits)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_segments(state, args%n, row_length, offsets, offset_base, args%segments, segments)
    call count_moved(state, work, args%values, args%n, "sorted_values", args%sorted_values, &
                     args%segments)
    call run(state, c_sort, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  ! `descending` has an item for each of the first keys.
  recursive integer function sort_columns_views(policy, in, out, key_inputs, descending, &
                                                nans_greatest, limit, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), limit
    logical, intent(in), optional :: descending(:)
    class(*), intent(in), optional :: key_inputs, nans_greatest, index_base
    type(c_sort_columns_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer :: j
    call start(state, policy, index_base)
    call take_inputs(state, in, length=args%n, to=args%in)
    call take_views(state, "out", out, args%n, args%out)
    if (args%n < 0) call refuse(state%status, "in(1) is not an array")
    call take_count(state, "key_inputs", key_inputs, args%key_inputs)
    if (present(descending)) then
      j = min(size(descending), STRAKE_MAX_COLUMNS)
      if (j < size(descending)) call refuse(state%status, "descending has too many items")
      args%descending(:j) = logical(descending(:j), c_bool)
    end if
    call take_flag(state, "nans_greatest", nans_greatest, args%nans_greatest)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call keep_logicals(state, "out", in, out)
    do j = 1, STRAKE_MAX_COLUMNS
      call count_moved(state, work, args%in(j), args%n, "out", args%out(j), c_segments())
    end do
    call run(state, c_sort_columns, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

#define NAME sort_columns_l8
#define FLAG_KIND 1
#include "column_flags.inc"

#define NAME sort_columns_l16
#define FLAG_KIND 2
#include "column_flags.inc"

! Whichever of these kinds is not the default.
#define NAME sort_columns_wide
#define FLAG_KIND merge(8, 4, kind(.true.) == 4)
#include "column_flags.inc"

  recursive integer function top_k_views(policy, keys, k, top_keys, values, top_values, smallest, &
                                         nans_greatest, unsorted, limit, row_length, offsets, &
                                         offset_base, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: keys, top_keys
    class(*), intent(in) :: k
    type(strake_view), intent(in), target, optional :: values, top_values, limit, offsets
    class(*), intent(in), optional :: smallest, nans_greatest, unsorted, row_length, offset_base, &
      index_base
    type(c_top_k_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: segments, room
    call start(state, policy, index_base)
    call take_keys(state, "keys", keys, args%n, args%keys)
    call take_view(state, "values", values, args%n, args%values)
    call take_count(state, "k", k, args%k)
    call take_segments(state, args%n, row_length, offsets, offset_base, args%segments, segments)
    room = min(args%k, args%n)
    if (segments /= 1) room = segments * min(args%k, huge(room) / max(segments, ONE))
    call take_room(state, "top_keys", top_keys, room, args%top_keys)
    call take_room(state, "top_values", top_values, room, args%top_values)
    call keep_logical(state, "top_keys", keys, top_keys)
    call keep_logical(state, "top_values", values, top_values)
    call take_flag(state, "smallest", smallest, args%smallest)
    call take_flag(state, "nans_greatest", nans_greatest, args%nans_greatest)
    call take_flag(state, "unsorted", unsorted, args%unsorted)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call count_moved(state, work, args%values, args%n, "top_values", args%top_values, args%segments)
    call run(state, c_top_k, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive integer function merge_views(policy, a_keys, b_keys, keys, a_values, b_values, values, &
                                         keep, count, descending, nans_greatest, source, less, &
                                         context, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: a_keys, b_keys, keys
    type(strake_view), intent(in), target, optional :: a_values, b_values, values, count, context(:)
    class(*), intent(in), optional :: keep, descending, nans_greatest, index_base
    character(*), intent(in), optional :: source, less
    type(c_merge_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    integer(c_int64_t) :: room
    logical :: keeps_b
    call start(state, policy, index_base)
    call take_keys(state, "a_keys", a_keys, args%a_n, args%a_keys)
    call take_keys(state, "b_keys", b_keys, args%b_n, args%b_keys)
    call take_view(state, "a_values", a_values, args%a_n, args%a_values)
    call take_view(state, "b_values", b_values, args%b_n, args%b_values)
    call take_small_count(state, "keep", keep, args%keep)
    keeps_b = args%keep /= STRAKE_INTERSECTION .and. args%keep /= STRAKE_DIFFERENCE
    room = args%a_n
    if (keeps_b) room = room + min(args%b_n, huge(room) - room)
    if (args%keep == STRAKE_INTERSECTION) room = min(room, args%b_n)
    call take_room(state, "keys", keys, room, args%keys)
    call take_room(state, "values", values, room, args%values)
    call take_numbers(state, "count", count, ONE, args%count)
    call keep_logical(state, "keys", a_keys, keys)
    call keep_logical(state, "values", a_values, values)
    call take_order(state, descending, nans_greatest, source, less, context, args%order)
    call count_moved(state, work, args%a_values, args%a_n, "values", args%values)
    if (keeps_b) then
      call keep_logical(state, "keys", b_keys, keys)
      call keep_logical(state, "values", b_values, values)
      call count_moved(state, work, args%b_values, args%b_n, "values", args%values)
    end if
    call run(state, c_merge, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function

  recursive integer function search_views(policy, needles, sorted, lower, upper, descending, &
                                          nans_greatest, source, less, context, limit, &
                                          sorted_limit, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: needles, sorted
    type(strake_view), intent(in), target, optional :: lower, upper, context(:), limit, sorted_limit
    class(*), intent(in), optional :: descending, nans_greatest, index_base
    character(*), intent(in), optional :: source, less
    type(c_search_args), target :: args
    type(call_state), target :: state
    type(index_work) :: work
    call start(state, policy, index_base)
    args%n = ANY_LENGTH
    call take_view(state, "needles", needles, args%n, args%needles)
    if (args%n < 0 .and. present(lower)) args%n = lower%n
    if (args%n < 0 .and. present(upper)) args%n = upper%n
    args%n = max(args%n, 0_c_int64_t)
    call take_numbers(state, "lower", lower, args%n, args%lower)
    call take_numbers(state, "upper", upper, args%n, args%upper)
    call take_keys(state, "sorted", sorted, args%sorted_n, args%sorted)
    call take_sized(state, "limit", limit, ONE, args%limit)
    call take_sized(state, "sorted_limit", sorted_limit, ONE, args%sorted_limit)
    call take_order(state, descending, nans_greatest, source, less, context, args%order)
    call count_moved(state, work, args%needles, args%n, "sorted", args%sorted)
    call count_output(state, work, "lower", args%lower, args%n, plus_one(args%sorted_n), args%limit)
    call count_output(state, work, "upper", args%upper, args%n, plus_one(args%sorted_n), args%limit)
    call run(state, c_search, c_loc(args), c_sizeof(args))
    status = complete(state, work)
  end function
end module
