! Turns the arguments of one call into C's. Each `take` leaves its target alone if the argument is
! absent. The first refusal is kept, and later steps then do no work.
module strake_calls
  use strake_c_interface
  use strake_policies
  use strake_scalars
  use strake_types
  use strake_views
  implicit none

  integer(c_int64_t), parameter :: ONE = 1, ANY_LENGTH = -1
  integer, parameter :: MAX_VIEWS = 32

  ! It owns what C's struct points at, so it must be a target.
  type :: call_state
    type(c_ptr) :: policy = c_null_ptr
    integer :: status = STRAKE_OK
    integer(c_int64_t) :: index_base = 0
    logical :: uses_complex(size(COMPLEX_NAMES)) = .false.
    integer :: text_count = 0, constant_count = 0
    type(c_text) :: texts(6)
    integer(c_int8_t) :: constants(16, MAX_VIEWS)
  end type

contains

  recursive subroutine start(state, policy, index_base)
    type(call_state), intent(inout) :: state
    type(strake_policy), intent(in) :: policy
    class(*), intent(in), optional :: index_base
    state%policy = policy%handle
    call take_integer(state, "index_base", index_base, state%index_base)
    if (state%index_base < 0 .or. state%index_base > 1) &
      call refuse(state%status, "index_base must be 0 or 1")
  end subroutine

  recursive subroutine run(state, algorithm, args, size)
    type(call_state), intent(inout), target :: state
    procedure(c_algorithm) :: algorithm
    type(c_ptr), value, target :: args
    integer(c_size_t), intent(in) :: size
    if (state%status == STRAKE_OK) state%status = algorithm(state%policy, args, size)
  end subroutine

  ! It stops at the largest integer, which no length may be.
  recursive pure integer(c_int64_t) function plus_one(n)
    integer(c_int64_t), intent(in) :: n
    plus_one = min(n, huge(n) - 1) + 1
  end function

  recursive subroutine take_integer(state, name, x, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    integer(c_int64_t), intent(inout) :: to
    if (.not. present(x)) return
    if (.not. read_integer(x, to)) call refuse(state%status, name // " is not an integer")
  end subroutine

  recursive subroutine take_count(state, name, x, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    integer(c_int64_t), intent(inout) :: to
    if (.not. present(x)) return
    call take_integer(state, name, x, to)
    if (to < 0) call refuse(state%status, name // " is negative")
    to = max(to, 0_c_int64_t)
  end subroutine

  recursive subroutine take_small_count(state, name, x, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    integer(c_int32_t), intent(inout) :: to
    integer(c_int64_t) :: count
    count = to
    call take_count(state, name, x, count)
    if (count > huge(to)) call refuse(state%status, name // " is out of range")
    if (count <= huge(to)) to = int(count, c_int32_t)
  end subroutine

  recursive subroutine take_flag(state, name, x, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    logical(c_bool), intent(inout) :: to
    logical :: truth
    if (.not. present(x)) return
    if (.not. read_logical(x, truth)) call refuse(state%status, name // " is not a logical")
    to = logical(truth, c_bool)
  end subroutine

  recursive subroutine take_text(state, string, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in), optional :: string
    type(c_ptr), intent(inout) :: to
    if (.not. present(string)) return
    state%text_count = state%text_count + 1
    to = to_c(string, state%texts(state%text_count))
  end subroutine

  recursive subroutine note_type(state, type)
    type(call_state), intent(inout) :: state
    integer(c_int32_t), intent(in) :: type
    integer :: kind
    kind = complex_kind(type)
    if (kind > 0) state%uses_complex(kind) = .true.
  end subroutine

  recursive subroutine refuse_length(state, name, length, relation, n)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name, relation
    integer(c_int64_t), intent(in) :: length, n
    character(120) :: message
    write (message, '(a, " has ", i0, " items, ", a, 1x, i0)') name, length, relation, n
    call refuse(state%status, message)
  end subroutine

  ! The view must have n items. A negative `n` becomes its length.
  recursive subroutine take_view(state, name, view, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), intent(inout) :: n
    type(c_view), intent(inout), target :: to
    if (.not. present(view)) return
    if (view%fault /= 0) call refuse(state%status, name // ": " // FAULTS(view%fault))
    to = view%c
    call note_type(state, to%type)
    if (view%is_constant) then
      state%constant_count = state%constant_count + 1
      state%constants(:, state%constant_count) = view%bytes
      to%data = c_loc(state%constants(1, state%constant_count))
    end if
    if (n < 0) n = view%n
    if (view%n >= 0 .and. view%n /= n) call refuse_length(state, name, view%n, "not", n)
  end subroutine

  recursive subroutine take_sized(state, name, view, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), intent(in) :: n
    type(c_view), intent(inout), target :: to
    integer(c_int64_t) :: length
    length = n
    call take_view(state, name, view, length, to)
  end subroutine

  ! An output that may be longer than the n items that it needs.
  recursive subroutine take_room(state, name, view, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), intent(in) :: n
    type(c_view), intent(inout), target :: to
    if (.not. present(view)) return
    call take_sized(state, name, view, ANY_LENGTH, to)
    if (view%n >= 0 .and. view%n < n) call refuse_length(state, name, view%n, "but needs", n)
  end subroutine

  ! An output of counts or indices.
  recursive subroutine take_numbers(state, name, view, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: view
    integer(c_int64_t), intent(in) :: n
    type(c_view), intent(inout), target :: to
    if (.not. present(view)) return
    call take_sized(state, name, view, n, to)
    if (view%is_logical) call refuse(state%status, name // " is logical, but gets numbers")
  end subroutine

  recursive subroutine take_views(state, name, views, n, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), target, optional :: views(:)
    integer(c_int64_t), intent(inout) :: n
    type(c_view), intent(inout), target :: to(:)
    integer :: i
    if (.not. present(views)) return
    if (size(views) > size(to)) call refuse(state%status, name // " has too many views")
    do i = 1, min(size(views), size(to))
      call take_view(state, name // "(" // achar(iachar("0") + i) // ")", views(i), n, to(i))
    end do
  end subroutine

  ! Sets `length` if `n` or an input gives it, and otherwise makes it negative.
  recursive subroutine take_inputs(state, in, n, length, to)
    type(call_state), intent(inout), target :: state
    type(strake_view), intent(in), target :: in(:)
    class(*), intent(in), optional :: n
    integer(c_int64_t), intent(out) :: length
    type(c_view), intent(inout), target :: to(:)
    length = ANY_LENGTH
    call take_count(state, "n", n, length)
    call take_views(state, "in", in, length, to)
  end subroutine

  recursive subroutine require_length(state, length)
    type(call_state), intent(inout) :: state
    integer(c_int64_t), intent(inout) :: length
    if (length < 0) call refuse(state%status, "n must be given, since no array has that many items")
    length = max(length, 0_c_int64_t)
  end subroutine

  ! Also counts the rows or segments, of which a whole array is one.
  recursive subroutine take_segments(state, n, row_length, offsets, offset_base, to, count)
    type(call_state), intent(inout), target :: state
    integer(c_int64_t), intent(in) :: n
    class(*), intent(in), optional :: row_length, offset_base
    type(strake_view), intent(in), target, optional :: offsets
    type(c_segments), intent(inout), target :: to
    integer(c_int64_t), intent(out) :: count
    count = 1
    if (present(row_length)) then
      call take_integer(state, "row_length", row_length, to%row_length)
      if (to%row_length < 1) call refuse(state%status, "row_length is not positive")
      to%row_length = max(to%row_length, ONE)
      count = n / to%row_length + min(mod(n, to%row_length), ONE)
    end if
    if (present(offsets)) then
      call take_sized(state, "offsets", offsets, ANY_LENGTH, to%offsets)
      if (offsets%n < 1) call refuse(state%status, "offsets must be an array of at least one item")
      to%count = max(offsets%n - 1, 0_c_int64_t)
      to%offset_base = state%index_base
      count = to%count
    end if
    call take_integer(state, "offset_base", offset_base, to%offset_base)
  end subroutine

  ! `room` is the outputs' length, or negative if there are none.
  recursive subroutine set_capacity(room, n, capacity, has_capacity)
    integer(c_int64_t), intent(in) :: room, n
    integer(c_size_t), intent(out) :: capacity
    logical(c_bool), intent(out) :: has_capacity
    has_capacity = room >= 0
    capacity = max(min(room, n), 0_c_int64_t)
  end subroutine
end module
