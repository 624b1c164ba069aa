/* A scan that restarts by key or by offset. A segment's first item, its head, is a break. */
static_assert(ITEMS <= 32);

/* Bit i is set if the thread's item i is a break. */
struct BreakBits {
  uint32_t bits;
  DEVICE bool any(unsigned first, unsigned count) const {
    return bits >> first & ~0u >> (32 - count);
  }
};

DEVICE BreakBits breaks_of_thread(const uint32_t *heads, const WarpStage &stage) {
  const unsigned first = lane_id() * ITEMS, count = items_within(first, stage.count, ITEMS);
  return {heads[first / 32] >> first % 32 | (uint32_t)(~0ul << count)};
}

template <class Change>
DEVICE void change_heads(const uint32_t *heads, const WarpStage &stage, const Change &change) {
#pragma unroll(IS_LARGE ? 1 : 4)
  for (unsigned j = 0; j < ITEMS; j++) {
    const unsigned place = 32 * j + lane_id();
    if (heads[j] >> lane_id() & 1 && place < stage.count)
      stage.items()[place] = change(stage.items()[place]);
  }
  __syncwarp();
}

/* Where a segment that ends at `end` has its total: past the tile if that is in an earlier one. */
DEVICE unsigned total_place(unsigned end) { return end - !STRAKE_EXCLUSIVE; }

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ TileScan scan;
  __shared__ TileOffsets offsets;
  __shared__ uint32_t tile_heads[WARPS * ITEMS];
  __shared__ uint32_t warps_with_totals; /* a bit each; set only in a reduction */
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  uint32_t *const heads = tile_heads + warp * ITEMS;

  prefetch_tile(views, shape.n, shape.prefetch_tiles);
  const uint32_t tile = shape.row_tiles > 1 ? scan.tree.take_ticket(scratch) : 0;
  const size_t tile_first = (size_t)tile * TILE_ITEMS, first = tile_first + warp * WARP_ITEMS;
  const WarpStage stage = {views, shape.n, stages + warp * WARP_BYTES, first,
                           items_within(first, shape.n, WARP_ITEMS)};
  stage.load(&scan.barriers[warp], [&] {
    if constexpr (FORM == BY_KEY) {
      mark_keys(marks, shape.n, first, heads);
    } else {
      if (lane_id() < ITEMS) heads[lane_id()] = first == 0 && lane_id() == 0;
      if (IS_REDUCTION && threadIdx.x == 0) warps_with_totals = 0;
      offsets.find(marks, shape.segments, tile_first, warp);
      __syncthreads();
      offsets.for_each(marks, tile_first, [&](size_t, unsigned place) {
        if (place < TILE_ITEMS) atomicOr(&tile_heads[place / 32], 1u << place % 32);
        if (IS_REDUCTION && total_place(place) < TILE_ITEMS)
          atomicOr(&warps_with_totals, 1u << total_place(place) / WARP_ITEMS);
      });
      __syncthreads();
    }
  });
  map_items(stage);
  const strake_acc empty = empty_prefix(init);
  if constexpr (STRAKE_HAS_INIT)
    change_heads(heads, stage, [&](const strake_acc &item) { return strake_combine(empty, item); });

  const uint32_t wanted = IS_REDUCTION ? warps_with_totals : ~0u;
  /* Item 0 is a head, so scan.start is never used. */
  scan.run({scratch.slots, shape.row_tiles, scratch.epoch}, tile, warp, stage,
           breaks_of_thread(heads, stage), wanted, IS_REDUCTION && !(wanted >> warp & 1));

  if constexpr (STRAKE_HAS_TOTAL) {
    __syncthreads();
    offsets.for_each(marks, tile_first, [&](size_t j, unsigned end) {
      const unsigned at = total_place(end);
      const strake_acc *prefixes = (const strake_acc *)(stages + at / WARP_ITEMS * WARP_BYTES);
      if (at < TILE_ITEMS && j > 0 && *mark(marks, j - 1) < tile_first + end)
        totals[j - 1] = strake_to_total(prefixes[at % WARP_ITEMS]);
    });
    if constexpr (STRAKE_EXCLUSIVE) __syncthreads();
  }
  if constexpr (STRAKE_EXCLUSIVE)
    change_heads(heads, stage, [&](const strake_acc &) { return empty; });
  store_items(stage);
}
