/* A reduction by offsets. After the sweep up, a thread folds the few blocks that cover a segment,
 * as in run_totals.cu. Only the segment that is open at a tile's start waits for earlier tiles. Its
 * end may be place 0, so the tiles cover the place after the last item too. */

/* One for each block, in shared memory. */
struct ReducedTile {
  TileTree<ScanOperator> tree;
  Node warp_totals[WARPS];
  uint64_t barriers[WARPS];
  TileOffsets offsets;
  uint32_t heads[WARPS * ITEMS];
};
static_assert(sizeof(ReducedTile) + 128 <= FIXED_BYTES);

/* A tile after its sweep up. */
struct SweptTile {
  char *stages;

  DEVICE strake_acc *at(unsigned place) const {
    return (strake_acc *)(stages + place / WARP_ITEMS * WARP_BYTES) + place % WARP_ITEMS;
  }

  /* `total`, followed by the `rest` places before `end`, which have no break. */
  DEVICE void extend(Acc &total, unsigned end, unsigned rest) const {
#pragma unroll 1
    while (rest) {
      rest ^= 1u << highest_lane(rest);
      Acc block;
      copy_item(&block, at(end - 1 - rest));
      combine_items(total, block);
      total = block;
    }
  }

  /* A segment's first block is the one that holds its head. */
  DEVICE void fold(Acc &total, unsigned start, unsigned end) const {
    const unsigned rest = end & (1u << highest_lane(end ^ start)) - 1;
    copy_item(&total, at(end - 1 - rest));
    extend(total, end, rest);
  }
};

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ ReducedTile shared;
  TileOffsets &offsets = shared.offsets;
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  offsets.start(arguments);
  const uint32_t tiles = arguments.tiles.row_tiles;
  const uint32_t tile = take_tile(arguments.tiles, views, arguments.tiles.n, tiles);
  if (offsets.end_before(tile)) return;

  const WarpStage stage = offsets.load(arguments, views, stages + warp * WARP_BYTES, tile, warp,
                                       &shared.barriers[warp], shared.heads);
  Acc empty;
  set_to_empty((strake_acc &)empty, init);
  const uint32_t breaks = breaks_of_thread(shared.heads + warp * ITEMS, stage);
  const Node swept =
      RunTotals{stage, empty}.sweep_up(breaks & ~places_without_items(stage), breaks);
  if (lane_id() == 31) shared.warp_totals[warp] = swept;
  __syncthreads();

  const SweptTile swept_tile = {stages};
  const Chain chain = {arguments.tiles.state.nodes, tiles, arguments.tiles.state.epoch};
  Node total = {};
  if (warp == 0) {
    const Node warps = sweep_up_lanes<WARPS>(shared.warp_totals[lane_id() % WARPS]);
    if (lane_id() < WARPS) copy_item(swept_tile.at((lane_id() + 1) * WARP_ITEMS - 1), &warps.value);
    total = from_lane(warps, WARPS - 1);
    shared.tree.announce(chain, tile, total);
  }
  if (!arguments.fills_empty_totals) wait_for_previous_kernel();
  __syncthreads();

  const TotalView totals = totals_of(arguments);
  const ItemIndex first = (size_t)tile * TILE_ITEMS;
  offsets.for_each(arguments, first, [&](size_t segment, ItemIndex from, ItemIndex to) INLINED {
    if (from < first || to - first >= TILE_ITEMS) return;
    Acc sum = empty;
    if (from < to)
      swept_tile.fold(sum, from - first, to - first);
    else if (!arguments.fills_empty_totals || segment >= arguments.segments)
      return;
    set_total(totals[segment], (const strake_acc &)sum);
  });

  const unsigned open_end = offsets.open_end;
  shared.tree.gather(chain, tile, warp, total, open_end < TILE_ITEMS, offsets.open_tile);
  if (threadIdx.x > 0 || open_end == TILE_ITEMS) return;
  Acc sum = shared.tree.ends(tile, empty, total, false).before;
  swept_tile.extend(sum, open_end, open_end);
  set_total(totals[offsets.open_segment], (const strake_acc &)sum);
}
