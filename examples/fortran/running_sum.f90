! The running sum and the energy of a signal, on whichever policy is chosen at run time.
program running_sum
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use strake
  implicit none

  integer(int64), parameter :: n = 1000
  type(strake_policy) :: policy
  real(real64), pointer :: signal(:) ! in the policy's memory
  real(real64) :: samples(n), sums(n), energy
  integer(int64) :: i

  samples = [(real(mod(i, 7_int64), real64), i = 1, n)]
  call check(strake_policy_open(policy))
  call check(strake_alloc(policy, signal, n))
  call check(strake_copy(policy, signal, samples))

  call check(strake_reduce(policy, signal, energy, map="square", &
                           source="double square(double x) { return x * x; }"))
  call check(strake_scan(policy, signal))

  call check(strake_copy(policy, sums, signal))
  print '(a, ": sum ", f0.1, ", energy ", f0.1)', strake_policy_backend(policy), sums(n), energy
  if (nint(energy) /= nint(sum(samples**2))) error stop "the energy is wrong"
  if (any(nint(sums) /= [(nint(sum(samples(:i))), i = 1, n)])) error stop "a sum is wrong"
  call check(strake_free(policy, signal))
  call strake_policy_close(policy)

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == STRAKE_OK) return
    write (error_unit, '(a)') strake_last_error()
    error stop
  end subroutine
end program
