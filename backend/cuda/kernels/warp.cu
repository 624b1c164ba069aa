/* Sums and votes across a warp.
 *   SM  whose instructions to use */
DEVICE uint32_t lower_lanes() { return (1u << lane_id()) - 1; }

template <class T>
DEVICE T warp_inclusive_sum(T x) {
#pragma unroll
  for (unsigned step = 1; step < 32; step *= 2) {
    const T earlier = __shfl_up_sync(ALL_LANES, x, step);
    if (lane_id() >= step) x += earlier;
  }
  return x;
}

template <class T, class Combine>
DEVICE T warp_reduce(T x, const Combine &combine) {
#pragma unroll
  for (unsigned mask = 16; mask; mask /= 2) x = combine(x, __shfl_xor_sync(ALL_LANES, x, mask));
  return x;
}

#if SM >= 80
DEVICE uint32_t warp_sum(uint32_t x) { return __reduce_add_sync(ALL_LANES, x); }
DEVICE uint32_t warp_most(uint32_t x) { return __reduce_max_sync(ALL_LANES, x); }
#else
DEVICE uint32_t warp_sum(uint32_t x) {
  return warp_reduce(x, [](uint32_t a, uint32_t b) { return a + b; });
}
DEVICE uint32_t warp_most(uint32_t x) {
  return warp_reduce(x, [](uint32_t a, uint32_t b) { return most(a, b); });
}
#endif

/* The lanes that have the same byte, from a ballot on each bit. The complement is a multiply-add by
 * a -1 that the compiler cannot see, which keeps it off the busy logic unit. Bits are tested a
 * nibble at a time, since ptxas 13.0 fails on seven predicates from one register. */
#define AGREE_ON(to, nibble, bit) \
  "and.b32 t, " nibble ", " bit   \
  "; setp.ne.u32 p, t, 0;"        \
  "vote.sync.ballot.b32 " to ", p, 0xffffffff; @!p mad.lo.s32 " to ", " to ", %3, %3;"
#define AND3 "lop3.b32 m, m, a, b, 0x80;"
DEVICE uint32_t lanes_with_byte(uint32_t byte) {
  uint32_t same;
  // clang-format off
  asm volatile("{ .reg .pred p; .reg .b32 t, a, b, m;"
      AGREE_ON("m", "%1", "1") AGREE_ON("a", "%1", "2") AGREE_ON("b", "%1", "4") AND3
      AGREE_ON("a", "%1", "8") AGREE_ON("b", "%2", "1") AND3
      AGREE_ON("a", "%2", "2") AGREE_ON("b", "%2", "4") AND3
      AGREE_ON("a", "%2", "8") "and.b32 %0, m, a; }"
      : "=r"(same) : "r"(byte), "r"(byte >> 4), "r"(-(int)gridDim.y));
  // clang-format on
  return same;
}

DEVICE uint32_t highest_lane(uint32_t lanes) {
  asm("bfind.u32 %0, %0;" : "+r"(lanes));
  return lanes;
}
