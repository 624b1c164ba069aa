! Empty arrays, whose bounds are known only at run time. It is also built with bounds checks.
program empty_test
  use support
  implicit none

  call ok(strake_policy_open(policy, "seq"))
  call test_component(0)
  call test_component(-1)
  call test_component(3)
  call test_sections(0)
  call close_policy()
  print '(a)', "Empty arrays passed"

contains

  subroutine test_component(n)
    integer, intent(in) :: n
    type :: particle
      integer :: id, mass
    end type
    type(particle), allocatable, target :: a(:)
    integer, pointer :: mass(:)
    integer, target :: total
    allocate (a(n))
    a(:) = particle(100, 2)
    mass => a(:)%mass
    total = -1
    call ok(strake_reduce(policy, [strake_array(mass)], strake_result(total)))
    call check(total == 2 * max(n, 0), "a component of an array that may be empty")
    deallocate (a)
  end subroutine

  ! gfortran cannot tell these from an assumed-size array, so they may be refused.
  subroutine test_sections(n)
    integer, intent(in) :: n
    integer :: x(5), total, status
    integer, allocatable :: z(:)
    x = 1
    total = -1
    status = strake_reduce(policy, x(2:n), total)
    if (status == STRAKE_OK) call check(total == 0, "an extent of -1")
    if (status /= STRAKE_OK) call invalid(status, "x(i:max(j, i - 1))")
    total = -1
    call ok(strake_reduce(policy, x(2:max(n, 1)), total))
    call check(total == 0, "a section whose last bound is raised")
    allocate (z(max(n - 1, 0)))
    call ok(strake_fill(policy, z, 0))
  end subroutine
end program
