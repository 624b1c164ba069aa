! Components, sections and arrays of any rank.
program layouts_test
  use support
  implicit none

  type, bind(c) :: particle
    real(c_double) :: x
    integer(c_int) :: id, mass
  end type
  type(particle), parameter :: THREE(3) = [particle(100, 9, 1), particle(100, 8, 1), &
                                           particle(100, 7, 1)]

  call open_policy()
  call test_fields()
  call test_struct_sort()
  call test_ranks()
  call test_uneven_sections()
  call close_policy()
  call ok(strake_policy_open(policy, "seq"))
  call test_named_components()
  call test_components_in_short_forms()
  call test_nested_components()
  call test_odd_bounds(-1)
  call close_policy()
  print '(a)', "Fortran's layouts passed"

contains

  integer function sum_of(view) result(total)
    type(strake_view), intent(in), target :: view
    integer, target :: result
    call ok(strake_reduce(policy, [view], strake_result(result)))
    total = result
  end function

  subroutine put_particles(host, a, type)
    type(particle), intent(in), target, contiguous :: host(:)
    type(particle), pointer, intent(out) :: a(:)
    integer, intent(out) :: type
    type(strake_view) :: view
    type = 0
    call ok(strake_type_define("particle", c_sizeof(host(1)), 8, type))
    view = copy_of(strake_array(type, c_loc(host), size(host)))
    call c_f_pointer(view%c%data, a, [size(host)])
  end subroutine

  subroutine test_fields()
    type(particle), pointer :: a(:), table(:, :)
    integer(c_int), pointer :: mass(:)
    complex(real64), pointer :: z(:)
    real(real64), pointer :: parts(:)
    integer :: type
    call put_particles([THREE, THREE], a, type)
    call check(sum_of(strake_field(a, a(1)%mass)) == 6, "a field")
    call check(sum_of(strake_field(a(6:1:-3), a(6)%id)) == 14, "a field of a section")
    call check(sum_of(strake_field(a(:0), a(1)%id)) == 0, "a field of nothing")
    table(1:2, 1:3) => a
    call check(sum_of(strake_field(table, table(1, 1)%id)) == 48, "a field of a table")
    mass => a(:)%mass
    call check(sum_of(strake_array(mass)) == 6, "a pointer to a component")
    mass => a(2::2)%id
    call check(sum_of(strake_array(mass)) == 24, "a pointer to a section's component")
    call invalid(strake_sort(policy, strake_field(a, a(2)%id)), "a part of its first item")
    call invalid(strake_sort(policy, strake_field(a(2:), a(1)%id)), "a part of its first item")

    call ok(strake_alloc(policy, z, 4))
    call ok(strake_fill(policy, z, (1, 2)))
    parts => z(:)%im
    call check(sum_of(strake_array(parts)) == 8, "imaginary parts")
    call ok(strake_free(policy, z))
  end subroutine

  subroutine test_struct_sort()
    type(particle), pointer :: a(:)
    type(particle), target :: one
    integer :: type
    call put_particles([THREE, THREE], a, type)
    call ok(strake_sort(policy, strake_field(a(:5:2), a(1)%id), strake_field(type, a(:5:2), a(1))))
    one = particle(1, 2, 3)
    call ok(strake_fill(policy, strake_field(type, a(6:), a(6)), strake_value(type, c_loc(one))))
    call expect_bytes(strake_array(type, c_loc(a), 6), &
                      transfer([THREE([3, 2, 2, 1, 1]), one], [0_int8]), "structs in a section")
  end subroutine

  subroutine test_ranks()
    integer, pointer :: x(:), box(:, :, :), deep(:, :, :, :, :, :, :), never(:, :)
    integer :: host(2, 3, 4), i, total
    host = reshape([(i, i = 1, 24)], shape(host))
    call ok(strake_alloc(policy, x, 24))
    box(0:1, -1:1, 1:4) => x
    deep(1:2, 1:1, 1:3, 1:1, 1:2, 1:2, 1:1) => x
    call ok(strake_copy(policy, box, host))
    call check(sum_of(strake_array(box)) == sum(host), "three dimensions")
    call check(sum_of(strake_array(deep)) == sum(host), "seven dimensions")
    call check(sum_of(strake_array(box(1, :, :))) == sum(host(2, :, :)), "an evenly spaced plane")
    call check(sum_of(strake_array(box(:, :, 2:3))) == sum(host(:, :, 2:3)), "a slab")
    call check(sum_of(strake_array(box(1:1, 0:0, ::2))) == sum(host(2, 2, ::2)), "axes of one item")
    call check(sum_of(strake_array(box(:, 1:0, :))) == 0, "an empty section")
    call check(sum_of(strake_array(x(5))) == 5, "a scalar")
    nullify (never)
    call check(sum_of(strake_array(never)) == 0, "a null pointer")
    call ok(strake_reduce(policy, deep, total))
    call check(total == sum(host), "a short form on seven dimensions")
    call ok(strake_sort(policy, box(1:0:-1, 1:-1:-1, 4:1:-1)))
    call expect(strake_array(x), [(i, i = 24, 1, -1)], "a box reversed on each axis")
    call ok(strake_free(policy, x))
  end subroutine

  subroutine test_uneven_sections()
    integer, pointer :: x(:), box(:, :, :, :)
    integer :: expected(3, 3, 2, 2)
    call ok(strake_alloc(policy, x, size(expected)))
    box(1:3, 1:3, 1:2, 1:2) => x
    call ok(strake_fill(policy, box, 0))
    call ok(strake_fill(policy, box(:2, 3:1:-2, :, 2:), 7))
    expected = 0
    expected(:2, 3:1:-2, :, 2:) = 7
    call invalid(strake_scan(policy, box(:2, :, :, :)), "not evenly spaced")
    call invalid(strake_sort(policy, strake_array(box(:, :2, :, 1))), "keys: the items")
    call invalid(strake_copy(policy, box(:2, :2, 1, 1), box(2:, 2:, 2, 2)), "to: the items")
    call invalid(strake_sort(policy, x, strake_array(box(3:1:-1, :, :, :))), "values: the items")
    call expect(strake_array(x), pack(expected, .true.), "a fill of any section")
    call ok(strake_free(policy, x))
  end subroutine

  subroutine expect_three_or_refusal(view)
    type(strake_view), intent(in), target :: view
    integer, target :: total
    ! gfortran passes no address for a%x that a function could rely on.
    if (index(compiler_version(), "GCC") > 0) then
      call invalid(strake_reduce(policy, [view], strake_result(total)), "strake_field(a, a(1)%x)")
    else
      call check(sum_of(view) == 3, "a component")
    end if
  end subroutine

  subroutine test_named_components()
    type(particle), target :: fixed(3)
    type(particle), allocatable, target :: grown(:)
    type(particle), pointer :: aimed(:)
    integer(c_int), pointer :: mass(:)
    type(c_ptr) :: before, after(2)
    fixed = THREE
    allocate (grown, source=THREE)
    aimed => grown
    before = c_loc(grown)
    call expect_three_or_refusal(strake_array(fixed%mass))
    call expect_three_or_refusal(strake_array(grown%mass))
    call expect_three_or_refusal(strake_array(aimed(3:1:-1)%mass))
    call expect_three_or_refusal(strake_array(aimed%mass))
    ! A bind(C) dummy would have gfortran move these two.
    after(1) = c_loc(grown)
    after(2) = c_loc(aimed)
    call check(c_associated(before, after(1)) .and. c_associated(before, after(2)), &
               "the caller's arrays stay where they are")
    mass => fixed%mass
    call check(sum_of(strake_array(mass)) == 3, "a pointer to a fixed array's component")
    call check(sum_of(strake_field(grown, grown(1)%mass)) == 3, "a field of an allocatable")
    associate (masses => grown(:)%mass)
      call check(sum_of(strake_array(masses)) == 3, "a name for a component")
    end associate
  end subroutine

  subroutine test_nested_components()
    type :: cell
      integer(c_int) :: id
      type(particle) :: guest
    end type
    type(cell), target :: cells(3)
    integer, target :: total
    integer :: status
    cells = cell(100, THREE(1))
    call check(sum_of(strake_field(cells, cells(1)%guest%mass)) == 3, "a nested field")
    status = strake_reduce(policy, [strake_field(cells%guest, cells(1)%guest%mass)], &
                           strake_result(total))
    if (status == STRAKE_OK) call check(total == 3, "a field of a component")
    if (status /= STRAKE_OK) call invalid(status, "strake_field(a, a(1)%sub%x)")
  end subroutine

  subroutine aim(mass, a)
    integer(c_int), pointer, intent(out) :: mass(:)
    type(particle), pointer, intent(in) :: a(:)
    mass => a%mass
  end subroutine

  subroutine test_components_in_short_forms()
    type(particle) :: fixed(3), table(3, 2)
    type(particle), allocatable :: grown(:)
    integer(c_int) :: total
    type(particle), pointer :: distant(:)
    integer(c_int), pointer :: mass(:)
    allocate (distant, source=THREE)
    call aim(mass, distant)
    call ok(strake_reduce(policy, mass, total))
    call check(total == 3, "a pointer to a component, which was set elsewhere")
    deallocate (distant)
    fixed = THREE
    table = spread(THREE, 2, 2)
    allocate (grown, source=THREE)
    call ok(strake_reduce(policy, fixed%mass, total))
    call check(total == 3, "a component in a short form")
    call ok(strake_reduce(policy, table%mass, total))
    call check(total == 6, "a table's component in a short form")
    call ok(strake_scan(policy, grown%mass, grown%id))
    call check(all(grown%id == [1, 2, 3]) .and. all(grown%mass == 1), "a component as an output")
  end subroutine

  ! gfortran marks an assumed-size array by a last bound of -1.
  subroutine test_odd_bounds(last)
    integer, intent(in) :: last
    integer, allocatable, target :: below(:), none(:)
    integer :: total
    allocate (below(-3:last), none(0:last))
    below = [1, 2, 4]
    call check(sum_of(strake_array(below)) == 7, "bounds below 0")
    call check(sum_of(strake_array(none)) == 0, "bounds of 0 to -1")
    call check(sum_of(strake_array(below(1:last))) == 0, "a section of 1 to -1")
    call ok(strake_reduce(policy, below, total))
    call check(total == 7, "bounds below 0, in a short form")
    call ok(strake_reduce(policy, none, total))
    call check(total == 0, "bounds of 0 to -1, in a short form")
    call test_assumed_size(below)
  end subroutine

  subroutine test_assumed_size(x)
    integer, intent(inout) :: x(*)
    integer :: total
    call invalid(strake_reduce(policy, x, total), "assumed-size")
    call invalid(strake_fill(policy, x, 0), "assumed-size")
    call ok(strake_reduce(policy, x(:2), total))
    call check(total == 3, "a section of an assumed-size array")
  end subroutine
end program
