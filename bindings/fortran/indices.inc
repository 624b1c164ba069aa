! index_base = 1. C counts from 0, so counted inputs are first stored as arrays that count from 1,
! and outputs of indices get 1 added afterwards. Both are built-in scans, which need no compiler.
! All temporaries are taken before the algorithm runs, so a call with no memory writes nothing.
module strake_indices
  use strake_calls
  use strake_policies
  implicit none
  private
  public :: index_work, count_input, count_inputs, count_moved, count_output, count_bins, &
    keep_count, borrow, require_holds, complete

  ! A step that follows the algorithm.
  type :: later_step
    integer(c_int64_t) :: n = 0
    type(c_view) :: items
    type(c_view) :: limit, keys ! of a step that adds 1
    type(c_view) :: destination ! of a step that copies
  end type

  type :: index_work
    integer :: temporary_count = 0, step_count = 0
    type(c_ptr) :: temporaries(2 * STRAKE_MAX_INPUTS)
    type(later_step) :: steps(4)
  end type

contains

  recursive type(c_view) function borrow(state, work, type, n) result(view)
    type(call_state), intent(inout) :: state
    type(index_work), intent(inout) :: work
    integer(c_int32_t), intent(in) :: type
    integer(c_int64_t), intent(in) :: n
    integer(c_int64_t) :: size
    view = items_at(type, c_null_ptr)
    size = max(view%stride, ONE)
    if (n > huge(n) / size) call refuse(state%status, "n is out of range")
    if (state%status == STRAKE_OK) state%status = c_alloc_async(state%policy, n * size, view%data)
    if (state%status /= STRAKE_OK) return
    work%temporary_count = work%temporary_count + 1
    work%temporaries(work%temporary_count) = view%data
  end function

  recursive subroutine require_holds(state, name, type, most)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: type
    integer(c_int64_t), intent(in) :: most
    character(120) :: message
    if (.not. is_integer_type(type)) return ! C refuses it
    if (holds(type, most)) return
    write (message, '(a, ": its type cannot hold the index ", i0)') name, most
    call refuse(state%status, message)
  end subroutine

  ! Stores 1, 2, 3... in each row or segment.
  recursive subroutine number_items(state, items, n, segments)
    type(call_state), intent(inout), target :: state
    type(c_view), intent(in) :: items
    integer(c_int64_t), intent(in) :: n
    type(c_segments), intent(in) :: segments
    type(c_scan_args), target :: args
    integer(c_int8_t), target :: unit
    unit = 1
    args%n = n
    args%in(1) = c_view(c_loc(unit), 0, STRAKE_I8, VIEW_VALUE)
    args%out = items
    args%row_length = segments%row_length
    args%offsets = segments%offsets
    args%segments = segments%count
    args%offset_base = segments%offset_base
    call run(state, c_scan, c_loc(args), c_sizeof(args))
  end subroutine

  ! A scan from 1 that restarts at every item. Rows allow no limit, so then it goes by keys.
  recursive subroutine add_one(state, step)
    type(call_state), intent(inout), target :: state
    type(later_step), intent(in) :: step
    type(c_scan_args), target :: args
    integer(c_int8_t), target :: unit
    unit = 1
    args%n = step%n
    args%in(1) = step%items
    args%out = step%items
    args%init = c_view(c_loc(unit), 0, STRAKE_I8, VIEW_VALUE)
    args%limit = step%limit
    args%keys = step%keys
    if (step%keys%kind == VIEW_NONE) args%row_length = 1
    call run(state, c_scan, c_loc(args), c_sizeof(args))
  end subroutine

  recursive subroutine convert(state, from, to, n, segments)
    type(call_state), intent(inout), target :: state
    type(c_view), intent(in) :: from, to
    integer(c_int64_t), intent(in) :: n
    type(c_segments), intent(in) :: segments
    type(c_transform_args), target :: args
    args%n = n
    args%in(1) = from
    args%out(1) = to
    args%segments = segments
    call run(state, c_transform, c_loc(args), c_sizeof(args))
  end subroutine

  ! Replaces an index, a position or a segment's number by an array. That has the type of `like`,
  ! which `name` names, if that is an array of integers.
  recursive subroutine count_input(state, work, view, n, name, like, segments)
    type(call_state), intent(inout), target :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: view
    integer(c_int64_t), intent(in) :: n
    character(*), intent(in) :: name
    type(c_view), intent(in) :: like
    type(c_segments), intent(in), optional :: segments
    type(c_segments) :: restarts
    type(later_step) :: step
    integer(c_int32_t) :: type
    integer(c_int64_t) :: most
    if (state%index_base == 0 .or. state%status /= STRAKE_OK) return
    if (all(view%kind /= [VIEW_INDEX, VIEW_POSITION, VIEW_SEGMENT])) return
    if (view%kind /= VIEW_INDEX) then
      if (.not. present(segments)) return ! C refuses it
      restarts = segments
    end if
    type = STRAKE_U64
    if (in_memory(like) .and. is_integer_type(like%type)) type = like%type
    most = n
    if (view%kind == VIEW_POSITION .and. restarts%row_length > 0) most = min(n, restarts%row_length)
    call require_holds(state, name, type, most)
    step%n = n
    step%items = borrow(state, work, type, n)
    if (view%kind == VIEW_SEGMENT) then
      call convert(state, view, step%items, n, restarts)
      call add_one(state, step)
    else
      call number_items(state, step%items, n, restarts)
    end if
    view = step%items
  end subroutine

  ! For a list of inputs, where in(j) may move to out(j).
  recursive subroutine count_inputs(state, work, in, n, out, segments)
    type(call_state), intent(inout), target :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: in(:)
    integer(c_int64_t), intent(in) :: n
    type(c_view), intent(in), optional :: out(:)
    type(c_segments), intent(in), optional :: segments
    type(c_view) :: like
    integer :: j
    if (state%index_base == 0) return
    do j = 1, size(in)
      like = c_view()
      if (present(out)) then
        if (j <= size(out)) like = out(j)
      end if
      call count_input(state, work, in(j), n, "out", like, segments)
    end do
  end subroutine

  ! For values that no function sees, which matter only if they are stored.
  recursive subroutine count_moved(state, work, view, n, name, out, segments)
    type(call_state), intent(inout), target :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: view
    integer(c_int64_t), intent(in) :: n
    character(*), intent(in) :: name
    type(c_view), intent(in) :: out
    type(c_segments), intent(in), optional :: segments
    if (in_memory(out) .and. is_integer_type(out%type) .and. view%kind /= VIEW_SEGMENT) &
      call count_input(state, work, view, n, name, out, segments)
  end subroutine

  recursive subroutine add_step(work, step)
    type(index_work), intent(inout) :: work
    type(later_step), intent(in) :: step
    work%step_count = work%step_count + 1
    work%steps(work%step_count) = step
  end subroutine

  ! Redirects an output to a temporary, whose first `skipped` items are not copied back.
  recursive subroutine redirect(state, work, view, n, skipped, copy)
    type(call_state), intent(inout) :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: view
    integer(c_int64_t), intent(in) :: n, skipped
    type(later_step), intent(out) :: copy
    copy%n = n
    copy%destination = view
    view = borrow(state, work, view%type, n + skipped)
    copy%items = items_at(view%type, moved_by(view%data, skipped * view%stride))
  end subroutine

  ! For n indices, which from 1 reach `most`. With `limit`, only that many are written.
  recursive subroutine count_output(state, work, name, view, n, most, limit)
    type(call_state), intent(inout), target :: state
    type(index_work), intent(inout) :: work
    character(*), intent(in) :: name
    type(c_view), intent(inout) :: view
    integer(c_int64_t), intent(in) :: n, most
    type(c_view), intent(in), optional :: limit
    type(later_step) :: step, copy
    if (state%index_base == 0 .or. view%kind == VIEW_NONE) return
    call require_holds(state, name, view%type, most)
    ! A warm-up writes no result, so the host cannot be the one to add.
    if (view%kind == VIEW_RESULT .and. .not. present(limit)) &
      call redirect(state, work, view, n, 0_c_int64_t, copy)
    step%n = n
    step%items = view
    if (present(limit)) step%limit = limit
    if (step%limit%kind /= VIEW_NONE) then
      step%keys = borrow(state, work, int(STRAKE_U8, c_int32_t), n)
      call number_items(state, step%keys, n, c_segments())
    end if
    call add_step(work, step)
    if (copy%destination%kind /= VIEW_NONE) call add_step(work, copy)
  end subroutine

  ! Puts a call's count in the policy's memory, where it can be the limit of a later step.
  recursive subroutine keep_count(state, work, count)
    type(call_state), intent(inout) :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: count
    type(later_step) :: copy
    if (count%kind == VIEW_NONE) then
      count = borrow(state, work, int(STRAKE_I64, c_int32_t), ONE)
    else if (count%kind == VIEW_RESULT) then
      call redirect(state, work, count, ONE, 0_c_int64_t, copy)
      call add_step(work, copy)
    end if
  end subroutine

  ! For a histogram whose items name bins from 1: it gets a bin 0, which is dropped.
  recursive subroutine count_bins(state, work, out, bins)
    type(call_state), intent(inout) :: state
    type(index_work), intent(inout) :: work
    type(c_view), intent(inout) :: out
    integer(c_int64_t), intent(inout) :: bins
    type(later_step) :: copy
    if (state%index_base == 0 .or. bins == 0) return
    if (bins == huge(bins)) call refuse(state%status, "out has too many bins")
    if (state%status /= STRAKE_OK) return
    call redirect(state, work, out, bins, ONE, copy)
    call add_step(work, copy)
    bins = bins + 1
  end subroutine

  ! Runs the later steps, frees the temporaries, and gives the call's status.
  recursive integer function complete(state, work) result(status)
    type(call_state), intent(inout), target :: state
    type(index_work), intent(in), target :: work
    integer :: i
    do i = 1, work%step_count
      if (state%status /= STRAKE_OK) exit
      associate (step => work%steps(i))
        select case (step%destination%kind)
        case (VIEW_NONE)
          call add_one(state, step)
        case (VIEW_RESULT)
          state%status = c_copy(state%policy, step%destination%data, step%items%data, &
                                step%n * step%items%stride)
        case default
          call convert(state, step%items, step%destination, step%n, c_segments())
        end select
      end associate
    end do
    do i = work%temporary_count, 1, -1
      status = c_free_async(state%policy, work%temporaries(i))
      if (state%status == STRAKE_OK) state%status = status
    end do
    status = state%status
  end function
end module
