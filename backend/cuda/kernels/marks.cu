/* Finds where segments start in a tile, from keys or offsets.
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

/* Offsets less their base. Their type holds n, so arithmetic that wraps in it suits either sign. */
struct Offsets {
  MarkView marks;
  MarkUnit base;
  DEVICE size_t operator[](size_t i) const { return (MarkUnit)(*mark(marks, i) - base); }
};

/* The offsets from a tile's first item to the one after its last. Nothing here trusts their values:
 * wrong ones lead only to wrong offsets within the array. One for each block, in shared memory. */
struct TileOffsets {
  size_t bounds[2];

  /* Called by the whole block, which then synchronises. Each step probes 32 offsets at once. */
  DEVICE void find(const Offsets &offsets, size_t segments, size_t tile_first, unsigned warp) {
#pragma unroll 1
    for (unsigned side = warp; side < 2; side += WARPS) {
      const size_t wanted = tile_first + side * (TILE_ITEMS + 1);
      size_t low = 0, high = segments + 1;
      while (low < high) {
        const size_t step = (high - low + 31) / 32, probe = low + (lane_id() + 1) * step - 1;
        low += step * __popc(__ballot_sync(ALL_LANES, probe < high && offsets[probe] < wanted));
        high = least(high, low + step - 1);
      }
      if (lane_id() == 0) bounds[side] = low;
    }
  }

  /* Calls visit(j, place) for offsets[j] = tile_first + place, at least for the first j of a place.
   */
  template <class Visit>
  DEVICE void for_each(const Offsets &offsets, size_t tile_first, const Visit &visit) const {
    const size_t begin = bounds[0], end = bounds[1];
    if (end <= begin + 4 * TILE_ITEMS) {
      /* Counted from the tile, so that the arithmetic is narrow. */
      const Offsets near = {{(char *)mark(offsets.marks, begin), offsets.marks.stride},
                            (MarkUnit)(offsets.base + tile_first)};
      const unsigned count = end - least(begin, end);
#pragma unroll 1
      for (unsigned start = threadIdx.x; start < count; start += 4 * 32 * WARPS) {
        size_t places[4];
#pragma unroll
        for (unsigned k = 0; k < 4; k++) places[k] = near[least(start + k * 32 * WARPS, count - 1)];
#pragma unroll
        for (unsigned k = 0; k < 4; k++)
          if (start + k * 32 * WARPS < count && places[k] <= TILE_ITEMS)
            visit(begin + (start + k * 32 * WARPS), (unsigned)places[k]);
      }
      return;
    }
    /* Mostly empty segments, perhaps millions: search for each place instead. */
#pragma unroll 1
    for (unsigned place = threadIdx.x; place <= TILE_ITEMS; place += 32 * WARPS) {
      size_t low = begin;
      for (size_t high = end - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (offsets[middle] < tile_first + place)
          low = middle + 1;
        else
          high = middle;
      }
      if (offsets[low] == tile_first + place) visit(low, place);
    }
  }
};
