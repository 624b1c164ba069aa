! The body of a module: the calls for a `comm` that is a COMMUNICATOR, whose integer is HANDLE.
  use strake_calls
  use strake_scans
  use strake_ordering
  use strake_collectives
  implicit none
  private
  public :: strake_mpi_policy_open, strake_mpi_scan, strake_mpi_reduce, strake_mpi_sort

  interface strake_mpi_policy_open
    module procedure open_across
  end interface
  interface strake_mpi_scan
    module procedure scan_across
  end interface
  interface strake_mpi_reduce
    module procedure reduce_across
  end interface
  interface strake_mpi_sort
    module procedure sort_across
  end interface

contains

  recursive integer function open_across(policy, comm, spec) result(status)
    type(strake_policy), intent(out) :: policy
    COMMUNICATOR, intent(in) :: comm
    character(*), intent(in), optional :: spec
    type(c_text), target :: owner
    status = c_mpi_policy_open(to_c(spec, owner), HANDLE, policy%handle)
  end function

  recursive integer function scan_across(policy, comm, in, out, source, map, map_inputs, op, &
                                         finish, init, total, accumulator, exclusive, n, &
                                         index_base) result(status)
    type(strake_policy), intent(in) :: policy
    COMMUNICATOR, intent(in) :: comm
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out, total
    character(*), intent(in), optional :: source, map, op, finish
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: map_inputs, accumulator, exclusive, n, index_base
    type(c_scan_args), target :: args
    type(call_state), target :: state
    call start(state, policy, index_base)
    call take_scan(state, args, in, out, source, map, map_inputs, op, finish, init, total, &
                   accumulator, exclusive, n)
    call require_length(state, args%n)
    call take_sized(state, "total", total, ONE, args%total)
    status = run_across(state, c_mpi_scan, HANDLE, c_loc(args), c_sizeof(args), args%n, args%in)
  end function

  recursive integer function reduce_across(policy, comm, in, out, source, map, op, init, &
                                           accumulator, n, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    COMMUNICATOR, intent(in) :: comm
    type(strake_view), intent(in), target :: in(:), out
    character(*), intent(in), optional :: source, map, op
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: accumulator, n, index_base
    type(c_reduce_args), target :: args
    type(call_state), target :: state
    call start(state, policy, index_base)
    call take_reduce(state, args, in, out, source, map, op, init, accumulator, n)
    call take_sized(state, "out", out, ONE, args%out)
    status = run_across(state, c_mpi_reduce, HANDLE, c_loc(args), c_sizeof(args), args%n, args%in)
  end function

  recursive integer function sort_across(policy, comm, keys, values, sorted_keys, sorted_values, &
                                         descending, nans_greatest, source, less, context, &
                                         low_bit, bits, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    COMMUNICATOR, intent(in) :: comm
    type(strake_view), intent(in), target :: keys
    type(strake_view), intent(in), target, optional :: values, sorted_keys, sorted_values, &
      context(:)
    class(*), intent(in), optional :: descending, nans_greatest, low_bit, bits, index_base
    character(*), intent(in), optional :: source, less
    type(c_sort_args), target :: args
    type(call_state), target :: state
    call start(state, policy, index_base)
    call take_sort(state, args, keys, values, sorted_keys, sorted_values, descending, &
                   nans_greatest, source, less, context, low_bit, bits)
    status = run_across(state, c_mpi_sort, HANDLE, c_loc(args), c_sizeof(args), args%n, sort=args)
  end function

#undef COMMUNICATOR
#undef HANDLE
