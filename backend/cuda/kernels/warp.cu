/* Sums and votes across a warp, and the hand-over between a plan's kernels.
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

DEVICE uint32_t and3(uint32_t x, uint32_t y, uint32_t z) {
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(x) : "r"(y), "r"(z));
  return x;
}

/* The lanes that have the same byte, from a ballot on each bit. The complement is a multiply-add by
 * a -1 that the compiler cannot see, which keeps it off the busy logic unit. Bits are tested a
 * nibble at a time, since ptxas 13.0 fails on seven predicates from one register. */
DEVICE uint32_t lanes_with_byte(uint32_t byte) {
  const int minus_one = -(int)gridDim.y;
  uint32_t agree[8];
#pragma unroll
  for (int bit = 0; bit < 8; bit++)
    asm volatile(
        "{ .reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0;"
        "vote.sync.ballot.b32 %0, p, 0xffffffff; @!p mad.lo.s32 %0, %0, %3, %3; }"
        : "=&r"(agree[bit])
        : "r"(bit < 4 ? byte : byte >> 4), "r"(1u << bit % 4), "r"(minus_one));
  return and3(and3(and3(agree[0], agree[1], agree[2]), agree[3], agree[4]), agree[5], agree[6]) &
         agree[7];
}

DEVICE uint32_t highest_lane(uint32_t lanes) {
  asm("bfind.u32 %0, %0;" : "+r"(lanes));
  return lanes;
}

/* A launch marked `starts_early` may begin once the one before has called the first. It must call
 * the second before it touches memory. */
DEVICE void let_next_kernel_start() {
  if constexpr (SM >= 90) asm volatile("griddepcontrol.launch_dependents;");
}
DEVICE void wait_for_previous_kernel() {
  if constexpr (SM >= 90) asm volatile("griddepcontrol.wait;" ::: "memory");
}
