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
  const unsigned skipped = items_within(first, stage.skipped, ITEMS);
  return {heads[first / 32] >> first % 32 | (uint32_t)(~0ul << count | ~(~0ul << skipped))};
}

template <class Change>
DEVICE void change_heads(const uint32_t *heads, const WarpStage &stage, const Change &change) {
#pragma unroll(IS_LARGE ? 1 : 4)
  for (unsigned j = 0; j < ITEMS; j++) {
    const unsigned place = 32 * j + lane_id();
    if (heads[j] >> lane_id() & 1 && stage.has_item(place)) change(stage.items() + place);
  }
  __syncwarp();
}

/* Where a segment that ends at `end` has its total: past the tile if that is in an earlier one. */
DEVICE unsigned total_place(unsigned end) { return end - !STRAKE_EXCLUSIVE; }

/* One for each block, in shared memory. */
struct SegmentedTile {
  TileScan scan;
  TileOffsets offsets;
  size_t begin, end; /* of the items that are between the offsets */
  uint32_t heads[WARPS * ITEMS];
  uint32_t warps_with_totals; /* a bit each; set only in a reduction */

  DEVICE void mark_offsets(const Offsets &all, size_t segments, size_t tile_first, unsigned warp) {
    /* Even if the offsets are wrong, so that scan.start is never used. */
    if (lane_id() < ITEMS) heads[warp * ITEMS + lane_id()] = tile_first == 0 && threadIdx.x == 0;
    if (IS_REDUCTION && threadIdx.x == 0) warps_with_totals = 0;
    offsets.find(all, segments, tile_first, warp);
    __syncthreads();
    offsets.for_each(all, tile_first, [&](size_t, unsigned place) {
      if (place < TILE_ITEMS) atomicOr(&heads[place / 32], 1u << place % 32);
      if (IS_REDUCTION && total_place(place) < TILE_ITEMS)
        atomicOr(&warps_with_totals, 1u << total_place(place) / WARP_ITEMS);
    });
    __syncthreads();
  }

  DEVICE void store_totals(const Offsets &all, size_t tile_first, const char *stages,
                           const TotalView &totals) const {
    wait_for_previous_kernel(); /* which stores the totals of empty segments */
    __syncthreads();
    offsets.for_each(all, tile_first, [&](size_t j, unsigned end) {
      const unsigned at = total_place(end);
      const strake_acc *prefixes = (const strake_acc *)(stages + at / WARP_ITEMS * WARP_BYTES);
      if (at < TILE_ITEMS && j > 0 && all[j - 1] < tile_first + end)
        set_total(totals[j - 1], prefixes[at % WARP_ITEMS]);
    });
    if constexpr (STRAKE_EXCLUSIVE) __syncthreads();
  }
};
static_assert(sizeof(SegmentedTile) + 128 <= FIXED_BYTES);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ SegmentedTile shared;
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  uint32_t *const heads = shared.heads + warp * ITEMS;
  const strake_tile_state &state = arguments.tiles.state;
  const MarkView marks = {arguments.marks, arguments.mark_stride};
  const Offsets offsets = {marks, (MarkUnit)arguments.offset_base};
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);
  /* By a warp that does not take the ticket, so that neither waits for the other. */
  if (FORM == BY_OFFSET && threadIdx.x == WARPS / 2 * 32) {
    shared.begin = offsets[0];
    shared.end = least(offsets[arguments.segments], n);
  }

  const uint32_t tiles = count_tiles(arguments.tiles, n);
  if (HAS_LIMIT && blockIdx.x >= tiles) return;
  const uint32_t tile = take_tile(arguments.tiles, views, n, tiles);
  if (FORM == BY_OFFSET && tiles == 1) __syncthreads();
  const size_t begin = FORM == BY_OFFSET ? shared.begin : 0,
               end = FORM == BY_OFFSET ? shared.end : n;
  const size_t tile_first = (size_t)tile * TILE_ITEMS, first = tile_first + warp * WARP_ITEMS;
  if (FORM == BY_OFFSET && tile_first > end) return;
  const unsigned skipped = FORM == BY_OFFSET ? items_within(first, begin, WARP_ITEMS) : 0;
  const WarpStage stage = {views,
                           n,
                           stages + warp * WARP_BYTES,
                           first,
                           skipped < WARP_ITEMS ? items_within(first, end, WARP_ITEMS) : 0,
                           0,
                           skipped};
  stage.load(&shared.scan.barriers[warp], [&] {
    if constexpr (FORM == BY_KEY)
      mark_keys(marks, n, first, heads);
    else
      shared.mark_offsets(offsets, arguments.segments, tile_first, warp);
  });
  map_items(stage);
  Acc empty;
  set_to_empty((strake_acc &)empty, init);
  if constexpr (STRAKE_HAS_INIT)
    change_heads(heads, stage, [&](strake_acc *head) {
      Acc item;
      copy_item(&item, head);
      combine_items(empty, item);
      copy_item(head, &item);
    });

  const uint32_t wanted = IS_REDUCTION ? shared.warps_with_totals : ~0u;
  shared.scan.run({state.nodes, tiles, state.epoch}, tile, warp, stage,
                  breaks_of_thread(heads, stage), wanted, IS_REDUCTION && !(wanted >> warp & 1));

  if constexpr (STRAKE_HAS_TOTAL)
    shared.store_totals(offsets, tile_first, stages, totals_of(arguments));
  if constexpr (STRAKE_EXCLUSIVE)
    change_heads(heads, stage, [&](strake_acc *head) { copy_item(head, &empty); });
  store_items(stage);
}
