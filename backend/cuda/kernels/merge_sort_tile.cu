/* Sorts whole short segments, or one tile of a long one, in shared memory. Each thread sorts its
 * adjacent items. Each round then doubles the groups of threads, and merges the two parts of the
 * one segment that lies across the middle of a group. So the work hardly depends on the lengths.
 *
 * A head is the first item of a segment. Padding is all heads, and so is never compared. */
constexpr unsigned WARPS = THREADS / 32;

struct Shared {
  Stage stage;
  uint32_t heads[THREADS];  /* a bit for each of a thread's items */
  ushort2 segment[THREADS]; /* the start and end of the one that holds a thread's first item */
  uint32_t lanes_with_heads[WARPS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES && ITEMS < 32 && CAPACITY < 1 << 16);

/* What a block sorts at one time. */
struct Tile {
  Index first;
  uint32_t count;
  bool is_long;
  Index position; /* of its first item, in a long segment */
  uint32_t passes;
};

DEVICE Tile short_tile(Index first, Index end) {
  return {first, end > first ? (uint32_t)(end - first) : 0, false, 0, 0};
}

DEVICE Tile long_tile(const Job &job, uint32_t number) {
  const LongTile tile(job, number);
  return {tile.start + tile.position, tile.count, true, tile.position,
          passes_for(job, tile.length)};
}

/* The bits from `first` up, of a thread's items. */
DEVICE uint32_t bits_from(int first) { return ~0u << min(max(first, 0), ITEMS); }

struct TileSort {
  const Job &job;
  const Order &order;
  Shared &s;
  const Tile tile;
  const uint32_t *head_bits = job.heads; /* with offsets */
  const uint32_t own = threadIdx.x * ITEMS;

  /* Padding brings a row to a power of two of threads, which saves the later rounds. */
  DEVICE uint32_t place_of(uint32_t i) const {
    return BY_OFFSETS ? i : i + __umulhi(i, job.reciprocal) * job.row_padding;
  }

  DEVICE uint32_t heads_of_rows() const {
    const uint32_t length = job.row_length, pitch = length + job.row_padding, column = own % pitch;
    uint32_t heads = job.row_padding ? bits_from(length - column) : 0;
    for (uint32_t j = column ? pitch - column : 0; j < ITEMS; j += pitch) heads |= 1 << j;
    return heads;
  }

  DEVICE uint32_t find_heads(uint32_t extent) const {
    uint32_t heads = bits_from(extent - own) | (own == 0);
    if (!tile.is_long && own < extent) {
      const Index i = tile.first + own;
      heads |= BY_OFFSETS ? __funnelshift_r(head_bits[i / 32], head_bits[i / 32 + 1], (uint32_t)i)
                          : heads_of_rows();
    }
    return heads & ~bits_from(ITEMS);
  }

  /* Of the block's threads before this one, the last that has a head. Thread 0 has one. */
  DEVICE uint32_t last_with_heads(uint32_t warps) const {
    uint32_t warp = threadIdx.x / 32, lanes = s.lanes_with_heads[warp] & lower_lanes();
    if (!lanes) lanes = s.lanes_with_heads[warp = highest_lane(warps & ((1u << warp) - 1))];
    return 32 * warp + highest_lane(lanes);
  }

  /* Of those after it, the first; or else THREADS. */
  DEVICE uint32_t next_with_heads(uint32_t warps) const {
    uint32_t warp = threadIdx.x / 32, lanes = s.lanes_with_heads[warp] & ~1u << lane_id();
    if (!lanes) {
      warps &= ~1u << warp;
      if (!warps) return THREADS;
      lanes = s.lanes_with_heads[warp = __ffs(warps) - 1];
    }
    return 32 * warp + __ffs(lanes) - 1;
  }

  /* Returns the segment's start. */
  DEVICE uint32_t find_segment(uint32_t heads) const {
    const uint32_t warps =
        __ballot_sync(ALL_LANES, lane_id() < WARPS && s.lanes_with_heads[lane_id()]);
    uint32_t start = own, end = own + __ffs(heads & ~1) - 1;
    if (!(heads & 1)) {
      const uint32_t thread = last_with_heads(warps);
      start = thread * ITEMS + highest_lane(s.heads[thread]);
    }
    if (heads <= 1) {
      const uint32_t thread = next_with_heads(warps);
      end = thread < THREADS ? thread * ITEMS + __ffs(s.heads[thread]) - 1 : CAPACITY;
    }
    s.segment[threadIdx.x] = {(unsigned short)start, (unsigned short)end};
    return start;
  }

  /* Makes the keys' codes, and the numbers that were not loaded. */
  template <class Value = MovedValue>
  DEVICE void take_own_items(uint32_t heads, uint32_t start, Item (&item)[ITEMS]) const {
    const uint32_t padding = BY_OFFSETS ? 0 : job.row_padding;
    const Index first =
        tile.first + own - (padding ? own / ((uint32_t)job.row_length + padding) * padding : 0);
    Index position = tile.position + (own - start);
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++) {
      item[j] = order.encode(s.stage.item[own + j]);
      if (j) position = heads >> j & 1 ? 0 : position + 1;
      if constexpr (HAS_DISTANT_KEYS) item[j].set<MovedKey>(first + j);
      if constexpr (VALUES_ARE_NUMBERS && Value::BYTES)
        item[j].set<Value>(VALUES == STRAKE_VALUES_POSITION ? position : first + j);
    }
  }

  /* By exchanges of neighbours, which keep ties in order and never cross a head. */
  DEVICE void sort_own_items(uint32_t heads, uint32_t start) const {
    Item item[ITEMS];
    take_own_items(heads, start, item);
#pragma unroll 1
    for (unsigned round = 0; round < ITEMS; round += 2)
#pragma unroll
      for (unsigned pair = 0; pair < ITEMS - 1; pair++) {
        const unsigned j = pair < ITEMS / 2 ? 2 * pair : 2 * pair + 2 - ITEMS;
        const Item a = item[j], b = item[j + 1];
        const bool swaps = !(heads >> (j + 1) & 1) && order.before(b, a);
        item[j] = pick_item(swaps, b, a);
        item[j + 1] = pick_item(swaps, a, b);
      }
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++) s.stage.item[own + j] = item[j];
  }

  /* In a merge of two runs of `width` threads each. */
  DEVICE MergePart part_of_round(uint32_t width) const {
    const uint32_t thread = (threadIdx.x & -2 * width) + width, middle = thread * ITEMS;
    const ushort2 segment = s.segment[thread];
    const uint32_t first = max(segment.x, middle - width * ITEMS);
    const uint32_t end = min(segment.y, middle + width * ITEMS);
    const uint32_t start = max(own, first), stop = min(own + ITEMS, end);
    return {first, middle, end, start, first < middle && start < stop ? stop - start : 0};
  }

  DEVICE void run() const {
    const auto place = [&](uint32_t i) INLINED { return place_of(i); };
    const Mover<decltype(place)> mover = {order, s.stage, tile.first, tile.count, place};
    mover.load<STRAKE_EITHER(HAS_DISTANT_KEYS, NoField, GivenKey),
               STRAKE_EITHER(VALUES_ARE_NUMBERS, NoField, GivenValue), false>(job.input);
    const uint32_t extent = place_of(tile.count - 1) + 1, heads = find_heads(extent);
    s.heads[threadIdx.x] = heads;
    const uint32_t lanes = __ballot_sync(ALL_LANES, heads);
    if (lane_id() == 0) s.lanes_with_heads[threadIdx.x / 32] = lanes;
    finish_loads();
    __syncthreads();
    const uint32_t start = find_segment(heads);
    if (own < extent) sort_own_items(heads, start);
#pragma unroll 1
    for (uint32_t width = 1; width * ITEMS < extent; width *= 2) {
      const bool in_warp = width < 32;
      synchronize(in_warp);
      merge(order, s.stage, part_of_round(width), in_warp);
    }
    __syncthreads();
    mover.write(tile.passes);
  }
};
