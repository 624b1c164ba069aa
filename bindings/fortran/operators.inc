! What C does not know about Fortran's types: complex arithmetic, and that a logical is 0 or 1.
module strake_operators
  use strake_calls
  use strake_literals
  implicit none
  private
  public :: take_source, take_operator, take_init, keep_logical, keep_logicals

  character(*), parameter :: PART_NAMES(2) = ["float ", "double"]

contains

  ! It comes after the views, since it declares their complex types.
  subroutine take_source(state, source, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in), optional :: source
    type(c_ptr), intent(inout) :: to
    type(c_text) :: text
    integer :: kind
    do kind = 1, size(COMPLEX_NAMES)
      if (.not. present(source)) exit
      if (index(source, COMPLEX_NAMES(kind)) > 0) state%uses_complex(kind) = .true.
    end do
    if (.not. any(state%uses_complex)) then
      call take_text(state, source, to)
      return
    end if
    text%characters = ""
    do kind = 1, size(COMPLEX_NAMES)
      if (state%uses_complex(kind)) &
        call declare_complex(text%characters, COMPLEX_NAMES(kind), PART_NAMES(kind))
    end do
    ! Errors give the lines of the user's own text.
    if (present(source)) &
      text%characters = text%characters // c_new_line // "#line 1" // c_new_line // source
    call take_text(state, text%characters, to)
  end subroutine

  subroutine declare_complex(text, name, part)
    character(:), allocatable, intent(inout) :: text
    character(*), intent(in) :: name, part
    text = text // "typedef struct { " // part // " re, im; } " // name // ";"
    call define("add", "a.re + b.re, a.im + b.im")
    call define("subtract", "a.re - b.re, a.im - b.im")
    call define("multiply", "a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re")

  contains

    subroutine define(verb, parts)
      character(*), intent(in) :: verb, parts
      text = text // name // " " // name // "_" // verb // "(" // name // " a, " // name // &
             " b) { return (" // name // "){" // parts // "}; }"
    end subroutine
  end subroutine

  ! `default` is what C does with no `op`. `is_logical` says that the result is stored as a logical.
  subroutine take_operator(state, op, default, type, is_logical, to)
    type(call_state), intent(inout), target :: state
    character(*), intent(in), optional :: op
    character, intent(in) :: default
    integer(c_int32_t), intent(in) :: type
    logical, intent(in) :: is_logical
    type(c_ptr), intent(inout) :: to
    character(:), allocatable :: name
    integer :: kind
    name = default
    if (present(op)) name = op
    call note_type(state, type)
    kind = complex_kind(type)
    if (kind > 0) then
      if (name == "+") name = COMPLEX_NAMES(kind) // "_add"
      if (name == "-" .and. default == "-") name = COMPLEX_NAMES(kind) // "_subtract"
      if (name == "*") name = COMPLEX_NAMES(kind) // "_multiply"
    else if (is_logical) then
      if (any(name == ["+  ", "-  ", "*  ", "min", "max"])) &
        call refuse(state%status, 'op must be "&", "|", "^" or your own, for a logical result')
      ! The identity of & has every bit set.
      if (name == "&") name = "*"
    end if
    call take_text(state, name, to)
  end subroutine

  ! `init` is a view or a scalar. Complex sums and products get an identity, since C knows none.
  recursive subroutine take_init(state, init, op, type, is_logical, to)
    type(call_state), intent(inout), target :: state
    class(*), intent(in), target, optional :: init
    character(*), intent(in), optional :: op
    integer(c_int32_t), intent(in) :: type
    logical, intent(in) :: is_logical
    type(c_view), intent(inout), target :: to
    type(strake_view) :: view, like
    logical :: is_complex
    like%c%type = type
    is_complex = complex_kind(type) > 0
    if (present(init)) then
      select type (init)
      type is (strake_view)
        view = init
      class default
        view = strake_constant(init)
        if (is_complex) view = constant_like(init, like)
      end select
    end if
    if (view%c%kind /= VIEW_NONE) then
      if (is_logical .and. .not. view%is_logical) &
        call refuse(state%status, "init is not logical, but the result is")
    else if (is_complex .and. .not. present(op)) then
      view = constant_like(0, like)
    else if (is_complex) then
      if (op == "+") view = constant_like(0, like)
      if (op == "*") view = constant_like(1, like)
    end if
    call take_sized(state, "init", view, ONE, to)
  end subroutine

  ! Refuses to copy a number into a logical, which would then be neither true nor false.
  recursive subroutine keep_logical(state, name, from, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in), optional :: from, to
    if (.not. (present(from) .and. present(to))) return
    if (to%is_logical .and. .not. from%is_logical) &
      call refuse(state%status, name // " is logical, but its input is not")
  end subroutine

  recursive subroutine keep_logicals(state, name, from, to)
    type(call_state), intent(inout) :: state
    character(*), intent(in) :: name
    type(strake_view), intent(in) :: from(:)
    type(strake_view), intent(in), optional :: to(:)
    integer :: i
    if (.not. present(to)) return
    do i = 1, min(size(from), size(to))
      call keep_logical(state, name, from(i), to(i))
    end do
  end subroutine
end module
