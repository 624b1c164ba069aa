! index_base = 1, against Fortran's own indices.
program indices_test
  use support
  implicit none

  integer, parameter :: N = 2503
  integer :: x(N), i
  type(strake_view) :: items

  call open_policy()
  x = random_integers(N, 50)
  items = put(x)
  call test_inputs()
  call test_permutations()
  call test_selections()
  call test_places()
  call test_runs()
  call test_bounds()
  call test_bins()
  call test_refusals()
  call test_warm_up()
  call close_policy()
  print '(a)', "Indices from 1 passed"

contains

  function padded(values) result(all)
    integer, intent(in) :: values(:)
    integer :: all(N)
    all = -1
    all(:size(values)) = values
  end function

  subroutine test_inputs()
    type(strake_view) :: out
    integer, target :: total
    out = blank(5)
    call ok(strake_transform(policy, [strake_index()], [out], index_base=1))
    call expect(out, [1, 2, 3, 4, 5], "an index")
    call ok(strake_transform(policy, [strake_position()], [out], row_length=2, index_base=1))
    call expect(out, [1, 2, 1, 2, 1], "a position")
    call ok(strake_transform(policy, [strake_segment()], [out], offsets=put([1, 3, 3, 6]), &
                             index_base=1))
    call expect(out, [1, 1, 3, 3, 3], "a segment, by offsets from 1")
    call ok(strake_transform(policy, [strake_segment()], [out], offsets=put([0, 4, 5]), &
                             index_base=1, offset_base=0))
    call expect(out, [1, 1, 1, 1, 2], "a segment, by offsets from 0")
    call ok(strake_scan(policy, [strake_index()], out, index_base=1))
    call expect(out, [1, 3, 6, 10, 15], "a scan of indices")
    call ok(strake_reduce(policy, [strake_index()], strake_result(total), n=4, index_base=1))
    call check(total == 10, "a sum of indices")
    call ok(strake_adjacent_difference(policy, strake_index(), out, index_base=1))
    call expect(out, [1, 1, 1, 1, 1], "differences of indices")
  end subroutine

  subroutine test_permutations()
    type(strake_view) :: order
    integer :: descending(N)
    order = blank(N)
    call ok(strake_sort(policy, items, strake_index(), strake_discard(), order, index_base=1))
    call expect(order, stable_order(x), "a sort")
    order = blank(N)
    call ok(strake_sort(policy, items, strake_index(), strake_discard(), order, limit=put([70]), &
                        index_base=1))
    call expect(order, padded(stable_order(x(:70))), "a sort with a limit")
    call ok(strake_sort(policy, items, strake_position(), strake_discard(), order, &
                        row_length=2000, index_base=1))
    call expect(order, [stable_order(x(:2000)), stable_order(x(2001:))], "a sort of rows")
    call ok(strake_sort_columns(policy, [items, strake_index()], [strake_discard(), order], &
                                index_base=1))
    call expect(order, stable_order(x), "a sort of columns")

    order = blank(4)
    descending = stable_order(-x(:N))
    call ok(strake_top_k(policy, items, 4, strake_discard(), strake_index(), order, index_base=1))
    call expect(order, descending(:4), "top_k")
    order = blank(4)
    call ok(strake_top_k(policy, put([4, 9, 1, 7]), 2, strake_discard(), strake_position(), order, &
                         offsets=put([1, 4, 5]), index_base=1))
    call expect(order, [2, 1, 1, -1], "top_k of a short segment")
    call ok(strake_merge(policy, put([1, 5]), put([0, 3]), strake_discard(), strake_index(), &
                         strake_index(), order, index_base=1))
    call expect(order, [1, 1, 2, 2], "a merge")
  end subroutine

  subroutine test_selections()
    type(strake_view) :: out
    integer :: indices(N)
    indices = [(i, i = 1, N)]
    out = blank(N)
    call ok(strake_copy_if(policy, [strake_index(), put(x < 9)], [out], index_base=1))
    call expect(out, padded(pack(indices, x < 9)), "copy_if")
    out = blank(N)
    call ok(strake_unique(policy, [items, strake_index()], [strake_discard(), out], index_base=1))
    call expect(out, padded(pack(indices, x /= eoshift(x, -1, -1))), "unique")
    call ok(strake_partition(policy, [strake_index(), put(x < 9)], [out], index_base=1))
    call expect(out, [pack(indices, x < 9), pack(indices, x >= 9)], "partition")
    out = blank(N)
    call ok(strake_partition(policy, [strake_index(), put(x < 9)], [strake_discard()], rest=[out], &
                             index_base=1))
    call expect(out, padded(pack(indices, x >= 9)), "the rest of a partition")
  end subroutine

  subroutine test_places()
    type(strake_view) :: at
    integer, target :: place, places(2)
    call ok(strake_reduce(policy, [items], op="max", at=strake_result(place), index_base=1))
    call check(place == maxloc(x, 1), "maxloc")
    call ok(strake_reduce(policy, [items], op="min", at=strake_result(places), row_length=2000, &
                          index_base=1))
    call check(all(places == [minloc(x(:2000)), minloc(x(2001:))]), "minloc of rows")
    at = blank(1)
    call ok(strake_find(policy, [put(x == 7)], at, index_base=1))
    call expect(at, findloc(x, 7), "findloc")
    call ok(strake_find(policy, [put(x < 0)], strake_result(place), index_base=1))
    call check(place == N + 1, "nothing found")
  end subroutine

  subroutine test_runs()
    type(strake_view) :: keys, starts, count
    integer, target :: runs
    keys = put([7, 7, 2, 5, 5])
    starts = blank(5)
    call ok(strake_reduce_by_key(policy, [keys], [keys], blank(5), starts=starts, index_base=1))
    call expect(starts, [1, 3, 4, -1, -1], "starts, with no count")
    starts = blank(2)
    call ok(strake_reduce_by_key(policy, [keys], [keys], blank(2), starts=starts, &
                                 count=strake_result(runs), index_base=1))
    call expect(starts, [1, 3], "starts past the capacity")
    call check(runs == 3, "a count on the host")
    starts = blank(5)
    count = put([3])
    call ok(strake_reduce_by_key(policy, [keys], [keys], blank(5), starts=starts, count=count, &
                                 limit=count, index_base=1))
    call expect(starts, [1, 3, -1, -1, -1], "starts, where the count is the limit")
    call expect(count, [2], "a count in the policy's memory")
  end subroutine

  subroutine test_bounds()
    type(strake_view) :: lower, upper
    lower = blank(5)
    call ok(strake_search(policy, strake_index(), put([1, 1, 3, 4, 4]), lower, index_base=1))
    call expect(lower, [1, 3, 3, 4, 6], "CSR offsets from 1")
    lower = blank(N)
    upper = blank(N)
    call ok(strake_search(policy, items, put(x(stable_order(x))), lower, upper, limit=put([600]), &
                          index_base=1))
    call expect(lower, padded([(count(x < x(i)) + 1, i = 1, 600)]), "lower bounds")
    call expect(upper, padded([(count(x <= x(i)) + 1, i = 1, 600)]), "upper bounds")
  end subroutine

  subroutine test_bins()
    type(strake_view) :: out
    integer, target :: on_host(20)
    out = blank(20)
    call ok(strake_histogram(policy, [items], out, index_base=1))
    call expect(out, [(count(x == i), i = 1, 20)], "bins from 1")
    call ok(strake_histogram(policy, [items], strake_result(on_host), index_base=1))
    call check(all(on_host == [(count(x == i), i = 1, 20)]), "bins from 1, on the host")
    call ok(strake_histogram(policy, [items], out, low=0, high=20, index_base=1))
    call expect(out, [(count(x == i), i = 0, 19)], "a range has no base")
  end subroutine

  ! 128 items have indices from 0 that fit a byte, but not from 1.
  subroutine test_refusals()
    type(strake_view) :: keys, bytes
    integer(int8), target :: place
    keys = put(x(:128))
    bytes = put(spread(-1_int8, 1, 128))
    call invalid(strake_sort(policy, keys, strake_index(), sorted_values=bytes, index_base=1), &
                 "sorted_values: its type cannot hold the index 128")
    call invalid(strake_reduce(policy, [keys], op="min", at=strake_result(place), index_base=1), &
                 "at: its type cannot hold the index 128")
    call invalid(strake_search(policy, keys, put(x(:127)), bytes, index_base=1), "lower: its type")
    call invalid(strake_sort(policy, keys, strake_index(), index_base=1), "sorted_values must be")
    call invalid(strake_sort(policy, keys, index_base=2), "index_base must be 0 or 1")
    call expect(keys, x(:128), "a refused sort")
    call expect_bytes(bytes, spread(-1_int8, 1, 128), "a refused output")
  end subroutine

  subroutine test_warm_up()
    type(strake_policy) :: warm_up
    integer, target :: place
    place = -5
    call ok(strake_policy_warm_up(policy, warm_up))
    call ok(strake_find(warm_up, [items], strake_result(place), index_base=1))
    call strake_policy_close(warm_up)
    call check(place == -5, "a warm-up writes no index")
  end subroutine
end program
