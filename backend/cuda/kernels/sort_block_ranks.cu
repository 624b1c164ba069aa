/* A stable order by one digit of the items that a block holds, each warp a run of them in rows of
 * 32. In shared memory. */
struct BlockRanks {
  static constexpr unsigned WARPS = THREADS / 32;
  static_assert(THREADS >= BINS);
  alignas(16) uint32_t cursor[WARPS][BINS + 32]; /* 32 dummies */
  uint32_t warp_total[BINS / 32];

  DEVICE void clear(uint32_t warp) {
#pragma unroll
    for (unsigned j = 0; j < BINS / 128; j++) ((uint4 *)cursor[warp])[32 * j + lane_id()] = {};
    __syncwarp();
  }

  /* Counts a row. Returns how many of the warp's earlier items have the lane's digit. */
  DEVICE uint32_t count(uint32_t warp, uint32_t own) {
    const uint32_t same = lanes_with_byte(own), leader = highest_lane(same);
    const uint32_t in_row = __popc(same & lower_lanes());
    const uint32_t before =
        atomicAdd(cursor[warp] + (leader == lane_id() ? own : BINS + lane_id()), in_row + 1);
    __syncwarp();
    return __shfl_sync(ALL_LANES, before, leader) + in_row;
  }

  /* Called by the whole block. Turns each warp's counts into where its items of each digit start.
   */
  DEVICE void scan(uint32_t warp) {
    uint32_t counts[WARPS], total = 0, end = 0;
    __syncthreads();
    if (warp < BINS / 32) {
#pragma unroll
      for (unsigned w = 0; w < WARPS; w++) total += counts[w] = cursor[w][threadIdx.x];
      end = warp_inclusive_sum(total);
      if (lane_id() == 31) warp_total[warp] = end;
    }
    __syncthreads();
    if (warp < BINS / 32) {
      uint32_t start = end - total + warp_sum(lane_id() < warp ? warp_total[lane_id()] : 0);
#pragma unroll
      for (unsigned w = 0; w < WARPS; w++) cursor[w][threadIdx.x] = start, start += counts[w];
    }
    __syncthreads();
  }
};
