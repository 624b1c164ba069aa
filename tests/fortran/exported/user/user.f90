program user
  use solver, only: integrate
  use strake
  implicit none
  type(strake_policy) :: policy
  integer :: x(3) = [1, 2, 3]

  if (strake_policy_open(policy, "seq") /= STRAKE_OK) error stop "no policy"
  if (integrate(policy, x) /= STRAKE_OK) error stop strake_last_error()
  if (any(x /= [1, 3, 6])) error stop "the sums are wrong"
  call strake_policy_close(policy)
  print '(a)', "An exported library passed"
end program
