! Each argument of each algorithm reaches C, in the policy's memory.
program algorithms_test
  use, intrinsic :: ieee_arithmetic
  use support
  implicit none

  character(*), parameter :: SOURCE = &
    "bool is_odd(int x) { return x & 1; }" // &
    "int square(int x) { return x * x; }" // &
    "int place(uint64_t segment, uint64_t position) { return 10 * segment + position; }" // &
    "bool same_tens(int a, int b) { return a / 10 == b / 10; }" // &
    "bool nearer(int a, int b, int to) { return abs(a - to) < abs(b - to); }" // &
    "int64_t tens(int x) { return x / 10; }" // &
    "int digits(int a, int b) { return 10 * a + b; }"
  real(real64) :: nan

  call open_policy()
  nan = -abs(ieee_value(nan, ieee_quiet_nan))
  call test_transform()
  call test_scan_and_reduce()
  call test_reduce_by_key()
  call test_copy_if()
  call test_unique()
  call test_partition_and_find()
  call test_sort()
  call test_sort_columns()
  call test_top_k()
  call test_merge()
  call test_search()
  call test_adjacent_difference()
  call test_histogram()
  call test_lengths()
  call close_policy()
  print '(a)', "The Fortran algorithms passed"

contains

  subroutine test_transform()
    type(strake_view) :: out
    out = blank(4)
    call ok(strake_transform(policy, [strake_index()], [out], limit=put([3])))
    call expect(out, [0, 1, 2, -1], "a transform's limit")
    out = blank(5)
    call ok(strake_transform(policy, [strake_segment(), strake_position()], [out], SOURCE, &
                             "place", row_length=2))
    call expect(out, [0, 1, 10, 11, 20], "a transform in rows")
    out = blank(5)
    call ok(strake_transform(policy, [strake_segment(), strake_position()], [out], SOURCE, &
                             "place", offsets=put([2, 3, 3, 5]), offset_base=1))
    call expect(out, [-1, 0, 20, 21, -1], "a transform in segments")
  end subroutine

  subroutine test_scan_and_reduce()
    type(strake_view) :: out, at
    integer, target :: total, places(2)
    out = blank(4)
    call ok(strake_scan(policy, [put([1, 2, 3, 4])], out, limit=put([2]), init=10, &
                        total=strake_result(total)))
    call expect(out, [11, 13, -1, -1], "a scan's limit")
    call check(total == 13, "a limited total")
    call ok(strake_scan(policy, [put([1, 2, 3, 4])], out, SOURCE, keys=put([11, 12, 25, 29]), &
                        equal="same_tens"))
    call expect(out, [1, 3, 3, 7], "a scan's equal")
    out = blank(4)
    call ok(strake_scan(policy, [put([1, 2, 3, 4])], out, offsets=put([2, 4, 5]), offset_base=1))
    call expect(out, [-1, 2, 5, 4], "a scan's offset_base")

    out = blank(3)
    call ok(strake_reduce(policy, [put([1, 2, 4, 8, 16, 32, 64, 128, 256])], out, &
                          offsets=put([3, 5, 5, 8]), offset_base=1))
    call expect(out, [12, 0, 112], "a reduction's offset_base")
    call ok(strake_reduce(policy, [put([1, 2, 4])], strake_result(total), limit=put([2])))
    call check(total == 3, "a reduction's limit")
    at = blank(1)
    call ok(strake_reduce(policy, [put([4, 9, 9, 1])], strake_result(total), op="max", at=at))
    call expect(at, [1], "argmax")
    call check(total == 9, "max beside argmax")
    call ok(strake_reduce(policy, [put([4, 9, 9, 1])], op="min", at=strake_result(places), &
                          row_length=2))
    call check(all(places == [0, 1]), "argmin of rows")
  end subroutine

  subroutine test_reduce_by_key()
    type(strake_view) :: out, first, second, starts
    integer, target :: runs
    out = blank(4)
    first = blank(4)
    second = blank(4)
    starts = blank(4)
    call ok(strake_reduce_by_key(policy, [put([7, 7, 7, 2, 2]), put([0, 0, 1, 1, 1])], &
                                 [strake_constant(1)], out, [first, second], strake_result(runs), &
                                 starts))
    call expect(out, [2, 1, 2, -1], "run lengths")
    call expect(first, [7, 7, 2, -1], "the first keys of runs")
    call expect(second, [0, 1, 1, -1], "the second keys of runs")
    call expect(starts, [0, 2, 3, -1], "the starts of runs")
    call check(runs == 3, "the count of runs")
    out = blank(2)
    call ok(strake_reduce_by_key(policy, [put([11, 12, 25, 31, 45])], [put([1, 2, 3, 4, 5])], out, &
                                 count=strake_result(runs), source=SOURCE, map="square", op="*", &
                                 equal="same_tens", init=2, accumulator=STRAKE_F64, limit=put([4])))
    call expect(out, [8, 18], "runs past the capacity")
    call check(runs == 3, "runs are counted past the capacity")
  end subroutine

  subroutine test_copy_if()
    type(strake_view) :: out, places, kept
    integer, target :: count
    integer, pointer :: x(:)
    out = blank(4)
    places = blank(4)
    kept = blank(1)
    call ok(strake_copy_if(policy, [put([5, 6, 7, 8]), strake_index(), put([1, 0, 1, 1])], &
                           [out, places], kept, limit=put([3])))
    call expect(out, [5, 7, -1, -1], "copy_if by a flag")
    call expect(places, [0, 2, -1, -1], "copy_if of indices")
    call ok(strake_reduce(policy, [out], strake_result(count), limit=kept))
    call check(count == 12, "a count as the next limit")

    call ok(strake_alloc(policy, x, 3))
    call ok(strake_fill(policy, x, 2))
    count = -1
    call ok(strake_copy_if(policy, x, x(:0), count, SOURCE, "is_odd"))
    call check(count == 0, "nothing kept, and no room")
    call ok(strake_copy_if(policy, [put([1, 2, 3])], [blank(0)], strake_result(count), SOURCE, &
                           "is_odd"))
    call check(count == 2, "counted, with no room")
    call ok(strake_free(policy, x))
  end subroutine

  subroutine test_unique()
    type(strake_view) :: keys, places
    integer, target :: count
    keys = put([4, 4, 4, 6, 6])
    places = blank(5)
    call ok(strake_unique(policy, [keys, put([0, 1, 1, 1, 1]), strake_index()], &
                          [keys, strake_discard(), places], strake_result(count), key_inputs=2))
    call expect(keys, [4, 4, 6, 6, 6], "unique in place")
    call expect(places, [0, 1, 3, -1, -1], "unique's indices")
    call check(count == 3, "unique's count")
    keys = blank(2)
    call ok(strake_unique(policy, [put([11, 12, 25, 31, 45])], [keys], strake_result(count), &
                          SOURCE, "same_tens", limit=put([4])))
    call expect(keys, [11, 25], "unique past the capacity")
    call check(count == 3, "unique counts past the capacity")
    call ok(strake_unique(policy, [put([1, 2])], [blank(0)], strake_result(count)))
    call check(count == 2, "unique with no room")
    call ok(strake_reduce_by_key(policy, [put([1, 2, 3])], [strake_constant(1)], blank(0), &
                                 count=strake_result(count)))
    call check(count == 3, "reduce_by_key with no room")
  end subroutine

  subroutine test_partition_and_find()
    type(strake_view) :: x, out, rest
    integer, target :: count
    x = put([2, 5, 4, 7, 9])
    out = blank(5)
    rest = blank(5)
    call ok(strake_partition(policy, [x], [out], strake_result(count), SOURCE, "is_odd", [rest], &
                             limit=put([4])))
    call expect(out, [5, 7, -1, -1, -1], "the picked items")
    call expect(rest, [2, 4, -1, -1, -1], "the rest")
    call check(count == 2, "partition's count")
    call ok(strake_find(policy, [x], strake_result(count), SOURCE, "is_odd"))
    call check(count == 1, "find")
    call ok(strake_find(policy, [put([0, 0, 0, 1])], strake_result(count), limit=put([2])))
    call check(count == 2, "find's limit")
    call ok(strake_partition(policy, [x, put([0, 0, 1, 0, 1])], [x]))
    call expect(x, [4, 9, 2, 5, 7], "partition in place")
  end subroutine

  subroutine test_sort()
    type(strake_view) :: keys, order
    integer :: many(3001)
    many = random_integers(size(many), 100)
    keys = blank(size(many))
    order = blank(size(many))
    call ok(strake_sort(policy, put(many), strake_index(), keys, order))
    call expect(order, stable_order(many) - 1, "a permutation")
    call expect(keys, many(stable_order(many)), "sorted keys")

    order = blank(3)
    call ok(strake_sort(policy, put([nan, 2.0_real64, 1.0_real64]), strake_index(), &
                        strake_discard(), order, nans_greatest=.true.))
    call expect(order, [2, 1, 0], "nans_greatest")
    keys = put([7, 8, 2, 5, 0])
    call ok(strake_sort(policy, keys, low_bit=1, bits=2, limit=put([4])))
    call expect(keys, [8, 2, 5, 7, 0], "a range of bits, and a limit")
    call ok(strake_sort(policy, keys, source=SOURCE, less="nearer", context=[strake_constant(4)], &
                        descending=.true.))
    call expect(keys, [8, 0, 7, 2, 5], "less, with context")
    call ok(strake_sort(policy, keys, row_length=3))
    call expect(keys, [0, 7, 8, 2, 5], "a sort of rows")
    call ok(strake_sort(policy, keys, offsets=put([3, 5]), offset_base=1))
    call expect(keys, [0, 7, 2, 8, 5], "a sort of a segment")
  end subroutine

  subroutine test_sort_columns()
    type(strake_view) :: first, order
    first = put([2, 1, 2, 1, 0])
    order = blank(5)
    call ok(strake_sort_columns(policy, [first, put([real(real64) :: 1, 3, nan, 4, 5]), &
                                         strake_index()], [first, strake_discard(), order], &
                                key_inputs=2, descending=[.false., .true.], nans_greatest=.true., &
                                limit=put([4])))
    call expect(first, [1, 1, 2, 2, 0], "the first column")
    call expect(order, [3, 1, 2, 0, -1], "the order of rows")
  end subroutine

  subroutine test_top_k()
    type(strake_view) :: top, places
    top = blank(6)
    places = blank(6)
    call ok(strake_top_k(policy, put([4, 9, 1, 7]), 2, top, strake_position(), places, &
                         offsets=put([1, 4, 4, 5]), offset_base=1))
    call expect(top, [9, 4, -1, -1, 7, -1], "top keys of segments")
    call expect(places, [1, 0, -1, -1, 0, -1], "their positions")
    top = blank(2)
    call ok(strake_top_k(policy, put([4, 9, 1, 0]), 2, top, smallest=.true., unsorted=.true., &
                         limit=put([3])))
    call expect(top, [4, 1], "the smallest, in input order")
    call ok(strake_top_k(policy, put([real(real64) :: 1, nan, 4, 3]), 1, strake_discard(), &
                         strake_index(), top, nans_greatest=.true., row_length=2))
    call expect(top, [1, 2], "the top of rows")
  end subroutine

  subroutine test_merge()
    type(strake_view) :: keys, values
    keys = blank(5)
    values = blank(5)
    call ok(strake_merge(policy, put([2, 2, 5]), put([2, 5]), keys, put([1, 2, 3]), put([4, 5]), &
                         values))
    call expect(keys, [2, 2, 2, 5, 5], "merged keys")
    call expect(values, [1, 2, 4, 3, 5], "merged values")
    call ok(strake_merge(policy, put([9, 2, 5]), put([0, 4]), keys, descending=.true., &
                         source=SOURCE, less="nearer", context=[strake_constant(4)]))
    call expect(keys, [9, 0, 2, 5, 4], "a merge by less")
    values = blank(2)
    call ok(strake_merge(policy, put([nan]), put([1.0_real64]), strake_discard(), put([1]), &
                         put([2]), values, nans_greatest=.true.))
    call expect(values, [2, 1], "a merge with a NaN")
    call expect_set(STRAKE_INTERSECTION, 5, [2, 2, 6])
    call expect_set(STRAKE_UNION, 10, [1, 2, 2, 2, 6, 6, 9])
    call expect_set(STRAKE_DIFFERENCE, 5, [1, 2])
    call expect_set(STRAKE_SYMMETRIC_DIFFERENCE, 10, [1, 2, 6, 9])
  end subroutine

  subroutine expect_set(keep, room, expected)
    integer, intent(in) :: keep, room, expected(:)
    type(strake_view) :: a, b, keys
    integer, target :: count
    a = put([1, 2, 2, 2, 6])
    b = put([2, 2, 6, 6, 9])
    keys = blank(room)
    call ok(strake_merge(policy, a, b, keys, keep=keep, count=strake_result(count)))
    call expect(keys, [expected, spread(-1, 1, room - size(expected))], "a set operation")
    call check(count == size(expected), "a set's count")
    call invalid(strake_merge(policy, a, b, blank(room - 1), keep=keep), "but needs")
  end subroutine

  subroutine test_search()
    type(strake_view) :: lower, upper
    lower = blank(3)
    upper = blank(3)
    call ok(strake_search(policy, put([3, 9, 0]), put([1, 3, 3, 8]), lower, upper, &
                          limit=put([2]), sorted_limit=put([3])))
    call expect(lower, [1, 3, -1], "lower bounds")
    call expect(upper, [3, 3, -1], "upper bounds")
    call ok(strake_search(policy, put([0, 4, 8]), put([9, 0, 2, 5]), upper=upper, source=SOURCE, &
                          less="nearer", context=[strake_constant(4)], descending=.true.))
    call expect(upper, [2, 4, 2], "a search by less")
    lower = blank(1)
    call ok(strake_search(policy, put([nan]), put([-1.0_real64, 2.0_real64, nan]), lower, &
                          nans_greatest=.true.))
    call expect(lower, [2], "a search for a NaN")
  end subroutine

  subroutine test_adjacent_difference()
    type(strake_view) :: x, out
    x = put([1, 4, 9, 7])
    out = blank(4)
    call ok(strake_adjacent_difference(policy, x, out, limit=put([3])))
    call expect(out, [1, 3, 5, -1], "differences")
    call ok(strake_adjacent_difference(policy, x, x, SOURCE, "digits"))
    call expect(x, [1, 41, 94, 79], "neighbours under op")
  end subroutine

  subroutine test_histogram()
    type(strake_view) :: out
    integer, target :: on_host(4)
    integer :: i
    call ok(strake_histogram(policy, [put([(i, i = 0, 10)])], strake_result(on_host), low=0, &
                             high=10.0))
    call check(all(on_host == [3, 2, 3, 2]), "even bins")
    out = blank(2)
    call ok(strake_histogram(policy, [put([1, 5, 6, 9, 2])], out, edges=put([0, 5, 9]), &
                             weights=put([1, 2, 4, 8, 16]), limit=put([4])))
    call expect(out, [1, 6], "edges and weights")
    call ok(strake_histogram(policy, [put([3, 15, 17, 20])], out, SOURCE, "tens"))
    call expect(out, [1, 2], "bins by a function")
    call ok(strake_histogram(policy, [strake_index()], out, n=1))
    call expect(out, [1, 0], "items as bins")
  end subroutine

  subroutine test_lengths()
    type(strake_view) :: x, short
    x = put([1, 2, 3])
    short = blank(2)
    call invalid(strake_partition(policy, [x], [x], rest=[short]), "rest(1) has 2 items, not 3")
    call invalid(strake_search(policy, x, x, upper=short), "upper has 2 items, not 3")
    call invalid(strake_top_k(policy, x, 3, short), "top_keys has 2 items, but needs 3")
    call invalid(strake_top_k(policy, x, huge(0_int64), short, row_length=1), "top_keys has 2")
    call invalid(strake_top_k(policy, x, -1, short), "k is negative")
    call invalid(strake_histogram(policy, [x], short, edges=put([1, 2])), &
                 "edges has 2 items, not 3")
    call invalid(strake_histogram(policy, [x], short, low=0, high=0), "high must be above low")
    call invalid(strake_reduce_by_key(policy, [x], [x], blank(3), starts=short), "starts has 2")
    call invalid(strake_sort_columns(policy, [x, short]), "in(2) has 2")
    call invalid(strake_adjacent_difference(policy, x, short), "out has 2")
    call invalid(strake_reduce(policy, [x], op="min", at=short), "at has 2 items, not 1")
    call invalid(strake_sort(policy, x, limit=short), "limit has 2")
    call invalid(strake_sort(policy, x, bits=2_int64**32 + 1), "bits is out of range")
    call expect(short, [-1, -1], "a refused call writes nothing")
  end subroutine
end program
