/* Searches in sorted arrays. Each is called by LANES adjacent lanes with the same arguments, which
 * probe at once. Whatever the tests answer, each ends, and probes and returns only places in range.
 */

/* The first place in [low, high) where the test fails, or else `high`. */
template <unsigned LANES, class Index, class Test>
DEVICE Index partition_point(Index low, Index high, const Test &holds) {
  const unsigned lane = lane_id() % LANES, lanes = ALL_LANES >> (32 - LANES) << (lane_id() - lane);
#pragma unroll 1
  while (low < high) {
    if constexpr (LANES == 1) {
      const Index middle = (low + high) / 2;
      if (holds(middle))
        low = middle + 1;
      else
        high = middle;
    } else {
      const Index step = (high - low) / (LANES + 1) + 1, probe = low + (lane + 1) * step - 1;
      low += step * __popc(__ballot_sync(lanes, probe < high && holds(probe)) & lanes);
      high = least<Index>(high, low + step - 1);
    }
  }
  return low;
}

/* The same from 0, in a time that follows the answer, which is usually small. */
template <unsigned LANES, class Index, class Test>
DEVICE Index count_while(Index limit, const Test &holds) {
  Index low = 0, reach = 1;
#pragma unroll 1
  for (; reach <= limit - low && holds(low + reach - 1); reach = low == 1 ? 1 : 4 * low)
    low += reach;
  return partition_point<LANES, Index>(low, least<Index>(low + reach - 1, limit), holds);
}

/* How many items of each array come before a place in their merge. */
template <class Index>
struct Cut {
  Index a, b;
};

/* Where the merge has `diagonal` items, with ties going to `a`. a(i) and b(i) give keys, which
 * before() compares. If all diagonals are multiples of a `grain`, searches begin by probing the
 * same few keys, which then come from the cache. */
template <unsigned LANES, class Index, class A, class B, class Before>
DEVICE Cut<Index> merge_path(const A &a, Index a_n, const B &b, Index b_n, Index diagonal,
                             const Before &before, Index grain = 0) {
  const auto takes = [&](Index i) INLINED { return !before(b(diagonal - 1 - i), a(i)); };
  Index low = diagonal - least(diagonal, b_n), high = least(diagonal, a_n);
  if (grain) {
    const Index first = (low + grain - 1) / grain, end = (high + grain - 1) / grain;
    const Index k =
        partition_point<LANES>(first, end, [&](Index k) INLINED { return takes(k * grain); });
    if (k > first) low = (k - 1) * grain + 1;
    high = least(high, k * grain);
  }
  const Index i = partition_point<LANES>(low, high, takes);
  return {i, diagonal - i};
}

/* Moves a cut within its run of equal keys, so that the k-th in `a` and the k-th in `b` are on the
 * same side. The cut may gain one item by that. This is the balanced path of Baxter's moderngpu. */
template <unsigned LANES, class Index, class A, class B, class Before>
DEVICE Cut<Index> balance(const A &a, const B &b, Index b_n, Cut<Index> cut, const Before &before) {
  if (cut.b == b_n) return cut;
  const auto key = b(cut.b);
  const Index in_a =
      count_while<LANES>(cut.a, [&](Index k) INLINED { return !before(a(cut.a - 1 - k), key); });
  const Index in_b = count_while<LANES>(
      least(cut.b, in_a), [&](Index k) INLINED { return !before(b(cut.b - 1 - k), key); });
  const Index unmatched = in_a - in_b;
  const Index partners =
      count_while<LANES>(least<Index>((unmatched + 1) / 2, b_n - cut.b),
                         [&](Index k) INLINED { return k == 0 || !before(key, b(cut.b + k)); });
  return {cut.a - least<Index>(partners, unmatched / 2), cut.b + partners};
}
