module solver
  use strake
  implicit none

contains

  integer function integrate(policy, x) result(status)
    type(strake_policy), intent(in) :: policy
    integer, intent(inout) :: x(:)
    status = strake_scan(policy, x)
  end function
end module
