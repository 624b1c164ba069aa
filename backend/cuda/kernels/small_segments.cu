/* A scan or a reduction by offsets with one block for each segment, for an input so small that
 * tiles would spend most of the time on passing totals. It sweeps up in the fixed order: a thread's
 * pack, a warp's row, and then at most 32 rows. Each result is then a fold of a few blocks.
 *   PACK_ITEMS    a power of two
 *   OFFSET_BYTES  in one offset
 *   IS_ALIGNED    whether each input array starts on 16 bytes */
constexpr unsigned ROW_ITEMS = 32 * PACK_ITEMS;

/* One input of a pack that lies within the array. */
#define LOAD_INPUT(k, KIND)                                                                      \
  if constexpr (IS_ARRAY<KIND##_View<strake_in##k>>) {                                           \
    const auto pack = load_wide<Pack<strake_in##k, PACK_ITEMS>>(&views.in##k[first]);            \
    for (unsigned j = 0; j < PACK_ITEMS; j++) inputs[j].STRAKE_ITEM(k) = pack.item[j];           \
  } else {                                                                                       \
    for (unsigned j = 0; j < PACK_ITEMS; j++) inputs[j].STRAKE_ITEM(k) = views.in##k[first + j]; \
  }

struct Segment {
  uint32_t from, to, n;
  strake_acc *blocks;

  /* The largest aligned block that ends there. A reduction needs only one for each bit of `to`. */
  DEVICE strake_acc &block_before(uint32_t end) const {
    return blocks[IS_REDUCTION ? __ffs(end) - 1 : end - 1];
  }

  /* Whether the blocks of `half` items that meet at `middle` are both there. */
  DEVICE bool joins(uint32_t middle, uint32_t half) const {
    return middle > from && middle + half <= to;
  }

  DEVICE void keep(uint32_t end, const strake_acc &total) const {
    if (end > from && (IS_REDUCTION ? to - end < (end & -end) : end <= to))
      block_before(end) = total;
  }

  /* Each lane has the total of the `size` items before its `end`. */
  DEVICE strake_acc sweep_lanes(strake_acc total, uint32_t end, uint32_t size) const {
#pragma unroll
    for (unsigned half = 1; half < 32; half *= 2) {
      const strake_acc earlier = from_lane(total, lane_id() - half);
      if ((lane_id() + 1) % (2 * half) == 0 && joins(end - half * size, half * size))
        total = strake_combine(earlier, total);
    }
    return total;
  }

  /* The last lane gets its total. */
  DEVICE strake_acc sweep_row(const Views &views, const strake_acc &empty, uint32_t row) const {
    const uint32_t first = row * ROW_ITEMS + lane_id() * PACK_ITEMS;
    strake_inputs inputs[PACK_ITEMS];
    strake_acc items[PACK_ITEMS] = {};
    if (IS_ALIGNED && first + PACK_ITEMS <= n) {
      STRAKE_MAP_INPUTS(LOAD_INPUT)
    } else {
#pragma unroll
      for (unsigned j = 0; j < PACK_ITEMS; j++) inputs[j] = views.read(least(first + j, n - 1));
    }
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) {
      if (first + j - from < to - from) items[j] = strake_map(inputs[j]);
      if (STRAKE_HAS_INIT && first + j == from) items[j] = strake_combine(empty, items[j]);
#pragma unroll
      for (unsigned half = 1; j & half; half *= 2)
        if (joins(first + j + 1 - half, half)) items[j] = strake_combine(items[j - half], items[j]);
      if (j + 1 < PACK_ITEMS) keep(first + j + 1, items[j]);
    }
    const strake_acc total = sweep_lanes(items[PACK_ITEMS - 1], first + PACK_ITEMS, PACK_ITEMS);
    if (lane_id() < 31) keep(first + PACK_ITEMS, total);
    return total;
  }

  /* The total of the items before `end`, of which there is at least one. */
  DEVICE strake_acc fold(uint32_t end) const {
    uint32_t rest = end & (1u << highest_lane(from ^ end)) - 1;
    strake_acc total = block_before(end - rest);
#pragma unroll 1
    while (rest) {
      rest ^= 1u << highest_lane(rest);
      total = strake_combine(total, block_before(end - rest));
    }
    return total;
  }

  DEVICE void store_prefixes(const Views &views, const strake_acc &empty) const {
#pragma unroll 1
    for (uint32_t i = from + threadIdx.x; i < to; i += THREADS) {
      const uint32_t end = i + !STRAKE_EXCLUSIVE;
      strake_inputs inputs;
      if constexpr (STRAKE_HAS_FINISH) inputs = views.read(i);
      views.write(i, strake_finish(end > from ? fold(end) : empty, inputs));
    }
  }
};

extern "C" __global__ void __launch_bounds__(THREADS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ uint4 memory[];
  __shared__ strake_acc rows[32];
  const Views views = {VIEW_ARGUMENTS};
  const auto offset = [&](size_t k) INLINED {
    using Offset = STRAKE_EITHER(OFFSET_BYTES == 8, uint64_t, Unit<OFFSET_BYTES>);
    const Offset given = *(const Offset *)(arguments.marks + (int64_t)k * arguments.mark_stride);
    return (uint32_t)least<uint64_t>((Offset)(given - arguments.offset_base), arguments.tiles.n);
  };
  const Segment segment = {offset(blockIdx.x), offset(blockIdx.x + 1), (uint32_t)arguments.tiles.n,
                           (strake_acc *)memory};
  const strake_acc empty = empty_prefix(init);
  if (segment.from >= segment.to) {
    if (STRAKE_HAS_TOTAL && threadIdx.x == 0) set_total(totals_of(arguments)[blockIdx.x], empty);
    return;
  }
  const uint32_t first_row = segment.from / ROW_ITEMS, warp = uniform(threadIdx.x / 32);
  const bool ends_a_row = segment.to / ROW_ITEMS > first_row;
  const bool needs_one_warp = !ends_a_row && (IS_REDUCTION || segment.to - segment.from <= 32);
  if (needs_one_warp && warp) return;
#pragma unroll 1
  for (uint32_t row = first_row + warp; row * ROW_ITEMS < segment.to; row += THREADS / 32) {
    const strake_acc total = segment.sweep_row(views, empty, row);
    if (lane_id() == 31) rows[row] = total;
  }
  if (needs_one_warp)
    __syncwarp();
  else
    __syncthreads();
  if (ends_a_row && warp == 0) {
    const uint32_t end = (lane_id() + 1) * ROW_ITEMS;
    segment.keep(end, segment.sweep_lanes(rows[lane_id()], end, ROW_ITEMS));
  }
  if (ends_a_row) __syncthreads();
  if (STRAKE_HAS_TOTAL && threadIdx.x == 0)
    set_total(totals_of(arguments)[blockIdx.x], segment.fold(segment.to));
  if constexpr (!IS_REDUCTION) segment.store_prefixes(views, empty);
}
