! Built with -fdefault-integer-8, against a module that was built without it.
program other_kinds_test
  use, intrinsic :: iso_c_binding
  use strake
  implicit none
  type(strake_policy) :: policy
  integer, pointer :: x(:)
  integer :: host(4), count, pair

  if (storage_size(count) /= 64) error stop "default integers must have 8 bytes"
  call ok(int(strake_policy_open(policy)))
  call ok(int(strake_alloc(policy, x, 4)))
  call ok(int(strake_fill(policy, x, 2**40)))
  call ok(int(strake_scan(policy, x, exclusive=.true., row_length=3)))
  call ok(int(strake_type_define("pair", 16, 8, pair)))
  call ok(int(strake_sort(policy, x(:1), strake_array(pair, c_loc(x(3)), 1), descending=.true.)))
  call ok(int(strake_find(policy, x, count, index_base=1)))
  call ok(int(strake_copy(policy, host, x)))
  if (any(host /= [0, 1, 2, 0] * 2**40) .or. count /= 2) error stop "a result is wrong"
  call ok(int(strake_free(policy, x)))
  call strake_policy_close(policy)
  print '(a)', "A program of other kinds passed"

contains

  subroutine ok(status)
    integer, intent(in) :: status
    if (status /= STRAKE_OK) error stop strake_last_error()
  end subroutine
end program
