! Pools, allocators, headers and bundles.
module counting_allocator
  use support
  implicit none

  type :: ledger
    integer :: allocations = 0, releases = 0
  end type

contains

  type(c_ptr) function take(context, bytes, stream) result(memory) bind(c)
    type(c_ptr), value :: context, stream
    integer(c_size_t), value :: bytes
    type(ledger), pointer :: counts
    call c_f_pointer(context, counts)
    counts%allocations = counts%allocations + 1
    memory = stream
    call ok(strake_alloc_async(policy, memory, bytes))
  end function

  subroutine give_back(context, memory, bytes, stream) bind(c)
    type(c_ptr), value :: context, memory, stream
    integer(c_size_t), value :: bytes
    type(ledger), pointer :: counts
    call c_f_pointer(context, counts)
    if (bytes > 0 .or. c_associated(stream)) counts%releases = counts%releases + 1
    call ok(strake_free_async(policy, memory))
  end subroutine
end module

program runtime_test
  use counting_allocator
  implicit none

  call open_policy()
  call test_allocator()
  call test_header()
  call close_policy()
  call test_bundle()
  print '(a)', "Fortran's runtime calls passed"

contains

  subroutine test_allocator()
    type(ledger), target :: counts
    type(strake_policy) :: counted
    integer, pointer :: x(:)
    call ok(strake_policy_with_allocator( &
            policy, strake_allocator(c_funloc(take), c_funloc(give_back), c_loc(counts)), counted))
    call ok(strake_alloc_async(counted, x, 3))
    call check(counts%allocations == 1, "an allocation goes to the allocator")
    call ok(strake_transform(counted, [strake_index()], [strake_array(x)], index_base=1))
    call ok(strake_sync(counted))
    call expect(strake_array(x), [1, 2, 3], "memory from an allocator")
    call invalid(strake_transform(counted, [strake_index()], [strake_array(x)], fn="none", &
                                  index_base=1), "fn")
    call ok(strake_free_async(counted, x))
    call check(.not. associated(x), "a freed pointer")
    call ok(strake_policy_trim(counted))
    call check(counts%allocations >= 3 .and. counts%releases == counts%allocations, &
               "temporaries go back, after a refusal too")
    call strake_policy_close(counted)
  end subroutine

  subroutine test_header()
    type(strake_view) :: x
    x = put([1, 2])
    call ok(strake_header_define("twice.h", "int twice(int x) { return 2 * x; }"))
    call ok(strake_transform(policy, [x], [x], '#include "twice.h"', "twice"))
    call expect(x, [2, 4], "a function in a header")
  end subroutine

  ! The source is new each time, so that no cache has its kernel.
  subroutine test_bundle()
    type(strake_policy) :: compiler
    integer(int8), allocatable :: bundle(:)
    character(80) :: source
    integer(int64) :: clock
    integer :: x(2)
    call system_clock(clock)
    write (source, '(a, i0, a)') "int next(int x) { return x + (", clock, " != 0); }"
    x = [1, 2]
    call ok(strake_policy_open(policy, "seq:compile=never"))
    call refused(strake_transform(policy, x, source=source, fn="next"), STRAKE_ERROR_UNAVAILABLE, &
                 "")
    call ok(strake_policy_compiler("x86-64", compiler))
    call ok(strake_transform(compiler, x, source=source, fn="next"))
    call ok(strake_kernels_save(compiler, bundle))
    call strake_policy_close(compiler)
    call invalid(strake_kernels_load(bundle(2:)), "bundle")
    call ok(strake_kernels_load(bundle))
    call ok(strake_transform(policy, x, source=source, fn="next"))
    call check(all(x == [2, 3]), "a kernel from a bundle")
    call strake_policy_close(policy)
  end subroutine
end program
