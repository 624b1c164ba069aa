/* A scan that restarts by key or by offset. A segment's first item, its head, is a break. */

/* Bit i is set if the thread's item i is a break. */
struct BreakBits {
  uint32_t bits;
  DEVICE bool any(unsigned first, unsigned count) const {
    return bits >> first & ~0u >> (32 - count);
  }
};

template <class Change>
DEVICE void change_heads(const uint32_t *heads, const WarpStage &stage, const Change &change) {
#pragma unroll(IS_LARGE ? 1 : 4)
  for (unsigned j = 0; j < ITEMS; j++) {
    const unsigned place = 32 * j + lane_id();
    if (heads[j] >> lane_id() & 1 && stage.has_item(place)) change(stage.items() + place);
  }
  __syncwarp();
}

/* One for each block, in shared memory. */
struct SegmentedTile {
  TileScan scan;
  TileOffsets offsets;
  uint32_t heads[WARPS * ITEMS];

  DEVICE void store_totals(const strake_scan_arguments &arguments, ItemIndex first,
                           const char *stages) const {
    wait_for_previous_kernel(); /* which stores the totals of empty segments */
    __syncthreads();
    offsets.for_each(arguments, first, [&](size_t segment, ItemIndex from, ItemIndex to) INLINED {
      const ItemIndex item = to - !STRAKE_EXCLUSIVE;
      if (from >= to || item < first || item - first >= TILE_ITEMS) return;
      const unsigned at = item - first;
      const strake_acc *prefixes = (const strake_acc *)(stages + at / WARP_ITEMS * WARP_BYTES);
      set_total(totals_of(arguments)[segment], prefixes[at % WARP_ITEMS]);
    });
    if constexpr (STRAKE_EXCLUSIVE) __syncthreads();
  }
};
static_assert(sizeof(SegmentedTile) + 128 <= FIXED_BYTES);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ SegmentedTile shared;
  TileOffsets &offsets = shared.offsets;
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  uint32_t *const heads = shared.heads + warp * ITEMS;
  const strake_tile_state &state = arguments.tiles.state;
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);
  if constexpr (FORM == BY_OFFSET) offsets.start(arguments);

  const uint32_t tiles = count_tiles(arguments.tiles, n);
  if (HAS_LIMIT && blockIdx.x >= tiles) return;
  const uint32_t tile = take_tile(arguments.tiles, views, n, tiles);
  if (FORM == BY_OFFSET && offsets.end_before(tile)) return;
  const size_t tile_first = (size_t)tile * TILE_ITEMS, first = tile_first + warp * WARP_ITEMS;
  char *const memory = stages + warp * WARP_BYTES;
  uint64_t *const barrier = &shared.scan.barriers[warp];
  const WarpStage stage =
      FORM == BY_OFFSET ? offsets.load(arguments, views, memory, tile, warp, barrier, shared.heads)
                        : WarpStage{views, n, memory, first, items_within(first, n, WARP_ITEMS)};
  if constexpr (FORM == BY_KEY)
    stage.load(barrier, [&] {
      mark_keys({arguments.marks, arguments.mark_stride}, n, first, heads);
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

  shared.scan.run({state.nodes, tiles, state.epoch}, tile, warp, stage,
                  BreakBits{breaks_of_thread(heads, stage)}, true,
                  FORM == BY_OFFSET ? offsets.open_tile : 0);

  if constexpr (STRAKE_HAS_TOTAL) shared.store_totals(arguments, tile_first, stages);
  if constexpr (STRAKE_EXCLUSIVE)
    change_heads(heads, stage, [&](strake_acc *head) { copy_item(head, &empty); });
  store_items(stage);
}
