! Runs a call on all ranks, so that one that Fortran refuses on any rank fails on all.
module strake_collectives
  use strake_calls
  use strake_indices
  implicit none
  private
  public :: MPI_Comm, c_mpi_scan, c_mpi_reduce, c_mpi_sort, c_mpi_policy_open, run_across

  ! A bind(C) type with this name and component is the same type as mpi_f08's. So no MPI module is
  ! needed, which would have to come from this compiler.
  type, bind(c) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

  abstract interface
    function c_collective(policy, comm, args, size) bind(c)
      import
      type(c_ptr), value :: policy, args
      integer(c_int), value :: comm
      integer(c_size_t), value :: size
      integer(c_int) :: c_collective
    end function
  end interface

  ! gfortran 12 can lose `value` if two procedures call one of these by name. Go through `join`.
  procedure(c_collective), bind(c, name="strake_mpi_scan_f") :: c_mpi_scan
  procedure(c_collective), bind(c, name="strake_mpi_reduce_f") :: c_mpi_reduce
  procedure(c_collective), bind(c, name="strake_mpi_sort_f") :: c_mpi_sort

  interface
    function c_mpi_policy_open(spec, comm, policy) bind(c, name="strake_mpi_policy_open_f")
      import
      type(c_ptr), value :: spec
      integer(c_int), value :: comm
      type(c_ptr), intent(out) :: policy
      integer(c_int) :: c_mpi_policy_open
    end function
  end interface

  ! What all ranks hear from C when the lowest one that failed passed no arguments.
  character(*), parameter :: NO_ARGUMENTS = "args is NULL"

contains

  ! `in` are the inputs in the `args` of a scan or a reduction, and `sort` is a sort's `args`.
  recursive integer function run_across(state, collective, comm, args, size, n, in, sort) &
      result(status)
    type(call_state), intent(inout), target :: state
    procedure(c_collective) :: collective
    integer(c_int), intent(in) :: comm
    type(c_ptr), value, target :: args
    integer(c_size_t), intent(in) :: size, n
    type(c_view), intent(inout), target, optional :: in(:)
    type(c_sort_args), intent(inout), target, optional :: sort
    type(index_work) :: work
    type(c_view) :: numbers
    integer(c_int32_t) :: type
    integer(c_int64_t), target :: all_items
    logical :: has_index, needs_numbers, is_over
    type = STRAKE_U64
    if (present(sort)) then
      ! All the ranks hold one segment, so a position is an index.
      has_index = any(sort%values%kind == [VIEW_INDEX, VIEW_POSITION])
      if (has_index .and. is_integer_type(sort%sorted_values%type)) type = sort%sorted_values%type
      if (has_index .and. sort%sorted_values%kind == VIEW_NONE) &
        call refuse(state%status, "values is an index, so sorted_values must be set")
    else
      has_index = any(in%kind == VIEW_INDEX)
    end if
    needs_numbers = has_index .and. state%index_base == 1
    call attempt(state, collective, comm, args, size, needs_numbers, is_over)
    ! From here, each step must be taken by all ranks or by none.
    if (.not. is_over) then
      if (on_any_rank(comm, needs_numbers)) then
        if (state%index_base /= 1) call refuse(state%status, "index_base differs between the ranks")
        numbers = borrow(state, work, type, n)
        call number_across(state, comm, numbers, n, all_items)
        is_over = state%status /= STRAKE_OK
        if (.not. is_over) call require_holds(state, "sorted_values", type, all_items)
        if (present(sort) .and. has_index) sort%values = numbers
        if (present(in)) where (in%kind == VIEW_INDEX) in = numbers
      end if
    end if
    if (.not. is_over) call join(state, collective, comm, args, size)
    status = complete(state, work)
  end function

  ! A rank that has refused, or that `objects`, passes no arguments. C then stops every rank before
  ! any writes, and each keeps its own status. So a call that needs no agreement pays for none.
  recursive subroutine attempt(state, collective, comm, args, size, objects, is_over)
    type(call_state), intent(inout) :: state
    procedure(c_collective) :: collective
    integer(c_int), intent(in) :: comm
    type(c_ptr), value, target :: args
    integer(c_size_t), intent(in) :: size
    logical, intent(in) :: objects
    logical, intent(out) :: is_over
    type(c_text), target :: owner
    type(c_ptr) :: refusal
    integer :: status
    refusal = c_null_ptr
    if (state%status /= STRAKE_OK) refusal = to_c(from_c(c_last_error()), owner)
    if (state%status /= STRAKE_OK .or. objects) args = c_null_ptr
    status = collective(state%policy, comm, args, size)
    is_over = status /= STRAKE_ERROR_INVALID
    if (.not. is_over) is_over = index(from_c(c_last_error()), NO_ARGUMENTS) == 0
    if (is_over) then
      state%status = status
    else if (state%status /= STRAKE_OK) then
      state%status = c_set_error(int(state%status, c_int), refusal)
    end if
  end subroutine

  ! Also true if the ranks cannot find out, which all of them then know.
  recursive logical function on_any_rank(comm, condition)
    integer(c_int), intent(in) :: comm
    logical, intent(in) :: condition
    integer(c_int64_t), target :: own, ranks
    type(c_reduce_args), target :: sum
    type(c_text), target :: owner
    type(call_state) :: host
    host%status = c_policy_open(to_c("seq", owner), host%policy)
    own = merge(1, 0, condition)
    sum%n = 1
    sum%in(1) = on_host(own, VIEW_ARRAY)
    sum%out = on_host(ranks, VIEW_RESULT)
    call join(host, c_mpi_reduce, comm, c_loc(sum), c_sizeof(sum))
    if (host%status /= STRAKE_OK) ranks = 1
    call c_policy_close(host%policy)
    on_any_rank = ranks > 0
  end function

  ! Stores 1, 2, 3... through all the ranks.
  recursive subroutine number_across(state, comm, numbers, n, all_items)
    type(call_state), intent(inout) :: state
    integer(c_int), intent(in) :: comm
    type(c_view), intent(in), target :: numbers
    integer(c_size_t), intent(in) :: n
    integer(c_int64_t), intent(out), target :: all_items
    type(c_scan_args), target :: args
    integer(c_int64_t), target :: unit
    unit = 1
    all_items = 0
    args%n = n
    args%in(1) = on_host(unit, VIEW_VALUE)
    args%out = numbers
    args%total = on_host(all_items, VIEW_RESULT)
    args%accumulator = STRAKE_I64
    call join(state, c_mpi_scan, comm, c_loc(args), c_sizeof(args))
  end subroutine

  recursive type(c_view) function on_host(x, kind) result(view)
    integer(c_int64_t), target :: x
    integer(c_int32_t), intent(in) :: kind
    view = c_view(c_loc(x), c_sizeof(x), STRAKE_I64, kind)
  end function

  ! A rank that has refused still takes part, with no arguments, or the others would wait for ever.
  recursive subroutine join(state, collective, comm, args, size)
    type(call_state), intent(inout) :: state
    procedure(c_collective) :: collective
    integer(c_int), intent(in) :: comm
    type(c_ptr), value, target :: args
    integer(c_size_t), intent(in) :: size
    type(c_text) :: refusal, heard
    integer :: own_status, place
    type(c_text), target :: owner
    own_status = state%status
    refusal%characters = ""
    if (own_status /= STRAKE_OK) refusal%characters = from_c(c_last_error())
    if (own_status /= STRAKE_OK) args = c_null_ptr
    state%status = collective(state%policy, comm, args, size)
    if (state%status /= STRAKE_ERROR_INVALID) return
    heard%characters = from_c(c_last_error())
    place = index(heard%characters, NO_ARGUMENTS)
    if (place == 0) return
    if (.not. share_first(comm, own_status, refusal%characters)) return
    state%status = c_set_error(int(own_status, c_int), &
                               to_c(heard%characters(:place - 1) // refusal%characters, owner))
  end subroutine

  ! Gives all ranks the status and message of the lowest that has a failure. False if it cannot.
  recursive logical function share_first(comm, status, message) result(is_shared)
    integer(c_int), intent(in) :: comm
    integer, intent(inout) :: status
    character(:), allocatable, intent(inout) :: message
    integer(c_int64_t), target :: failed, earlier, words(64)
    character(8 * (size(words) - 1)) :: text
    type(c_scan_args), target :: scan
    type(c_reduce_args), target :: sum
    type(c_text), target :: owner
    type(c_ptr) :: host
    integer(c_int64_t), target :: word
    integer :: i
    is_shared = c_policy_open(to_c("seq", owner), host) == STRAKE_OK
    earlier = 0
    failed = merge(1, 0, status /= STRAKE_OK)
    scan%n = 1
    scan%in(1) = on_host(failed, VIEW_ARRAY)
    scan%out = on_host(earlier, VIEW_ARRAY)
    scan%exclusive = .true.
    is_shared = c_mpi_scan(host, comm, c_loc(scan), c_sizeof(scan)) == STRAKE_OK

    ! That rank alone adds to each sum, so the sums are a broadcast.
    text = message // repeat(c_null_char, len(text))
    words(1) = status
    words(2:) = transfer(text, words)
    sum%n = merge(failed, 0_c_int64_t, earlier == 0)
    sum%in(1) = on_host(word, VIEW_ARRAY)
    do i = 1, size(words)
      if (.not. is_shared) exit
      word = words(i)
      sum%out = on_host(words(i), VIEW_RESULT)
      is_shared = c_mpi_reduce(host, comm, c_loc(sum), c_sizeof(sum)) == STRAKE_OK
      if (words(i) == 0) exit
    end do
    call c_policy_close(host)
    is_shared = is_shared .and. words(1) /= STRAKE_OK
    status = int(words(1))
    text = transfer(words(2:), text)
    message = text(:index(text // c_null_char, c_null_char) - 1)
  end function
end module
