/* Where segments start in a tile: a bit for each head, from keys or offsets.
 *   MARK_SIZE  bytes in a key or an offset
 *   MARK_UNIT  bytes that can be read from one at once; at most 8 */
template <unsigned BYTES>
struct NumberOf {
  using Type = Unit<BYTES>;
};
template <>
struct NumberOf<8> {
  using Type = uint64_t;
};
using MarkUnit = NumberOf<MARK_UNIT>::Type;

DEVICE const MarkUnit *mark(const MarkView &marks, size_t i) { return (const MarkUnit *)&marks[i]; }

#ifdef STRAKE_KEYS
/* b is a - 1, or else both are 0. */
DEVICE bool keys_differ(const MarkView &keys, size_t a, size_t b) {
  return a > 0 && !strake_equal({*(const strake_key0 *)&keys[b]}, {*(const strake_key0 *)&keys[a]});
}
#else
DEVICE bool keys_differ(const MarkView &keys, size_t a, size_t b) {
  bool differ = false;
#pragma unroll 4
  for (unsigned u = 0; u < MARK_SIZE / MARK_UNIT; u++)
    differ |= mark(keys, a)[u] != mark(keys, b)[u];
  return differ;
}
#endif

/* Sets a bit in the warp's `heads` for each of its items whose key differs from the one before. */
DEVICE void mark_keys(const MarkView &keys, size_t n, size_t first, uint32_t *heads) {
  if (lane_id() == 0 && keys.stride == MARK_SIZE && first + WARP_ITEMS + 16 <= n)
    prefetch_bytes((uintptr_t)mark(keys, first), WARP_ITEMS * MARK_SIZE);
  uint32_t changes = 0;
  /* Clamping keeps the loads free of branches, so that many are in flight. */
#pragma unroll(MARK_SIZE == MARK_UNIT ? 8 : 1)
  for (unsigned j = 0; j < ITEMS; j++) {
    const size_t i = least(first + 32 * j + lane_id(), n - 1);
    changes |= (uint32_t)(keys_differ(keys, i, i - (i > 0)) | (i == 0)) << j;
  }
#pragma unroll 4
  for (unsigned j = 0; j < ITEMS; j++) {
    const uint32_t word = __ballot_sync(ALL_LANES, changes >> j & 1);
    if (lane_id() == 0) heads[j] = word;
  }
}

/* The bits of this thread's items that are none of the call's. */
DEVICE uint32_t places_without_items(const WarpStage &stage) {
  const unsigned first = lane_id() * ITEMS, count = items_within(first, stage.count, ITEMS);
  return ~0ul << count | ~(~0ul << items_within(first, stage.skipped, ITEMS));
}

/* Bit i is set if the thread's item i is a break. `heads` has a bit for each of the warp's. */
DEVICE uint32_t breaks_of_thread(const uint32_t *heads, const WarpStage &stage) {
  static_assert(ITEMS <= 32);
  const unsigned first = lane_id() * ITEMS;
  return (heads[first / 32] >> first % 32 | places_without_items(stage)) & ~0u >> (32 - ITEMS);
}
