/* A scan in one launch, one tile to a block. An exclusive scan's total is the prefix of item n, so
 * the tiles then cover that item too. */

/* A thread's items outside [from, to) are breaks. */
struct BreaksOutside {
  unsigned from, to;
  DEVICE bool any(unsigned first, unsigned count) const {
    return first < from || first + count > to;
  }
};

using InitView = VIEW_TYPE(STRAKE_INIT_KIND, strake_init);

/* Without an initial value, a built-in operator starts from one that changes no bit: for a real
 * sum that is -0.0. A user's operator never sees it. */
template <class T>
DEVICE T starting_value(const InitView &init) {
  if constexpr (STRAKE_HAS_INIT) {
    return strake_from_init(init[0]);
  } else {
    const T identity = strake_identity();
    if constexpr (STRAKE_HAS_USER_OP)
      return identity;
    else
      return identity == 0 ? (T)-identity : identity;
  }
}

DEVICE unsigned items_within(size_t first, size_t end, unsigned limit) {
  return first < end ? least<size_t>(end - first, limit) : 0;
}

DEVICE Ends ends_of_thread(const Ends &tile, unsigned warp, const Node &swept_warps,
                           const Node &swept_lanes) {
  /* Lane 31 finds the next warp's prefix while the others find this warp's. */
  warp += NEEDS_AFTER && lane_id() == 31;
  const Acc edge = extend_by_lanes<WARPS>(tile.before, swept_warps, warp % WARPS);
  Ends ends;
  ends.before = ends.after =
      extend_by_lanes<32>(NEEDS_AFTER ? from_lane(edge, 0) : edge, swept_lanes, lane_id());
  if constexpr (NEEDS_AFTER)
    ends.after = pick(lane_id() < 31, from_lane(ends.before, lane_id() + 1),
                      pick(warp < WARPS, edge, tile.after));
  return ends;
}

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(size_t n, Scratch scratch, uint32_t prefetch_tiles, strake_total *total,
                  const __grid_constant__ InitView init VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ TileTree tree;
  __shared__ Node warp_totals[WARPS];
  __shared__ Acc start;
  __shared__ uint64_t barriers[WARPS];
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);

  const size_t prefetched = ((size_t)blockIdx.x + prefetch_tiles - 1) * TILE_ITEMS;
  if (threadIdx.x == 32 * WARPS - 1 && prefetch_tiles && prefetched + TILE_ITEMS + 16 <= n)
    WarpItems::prefetch_tile(views, prefetched);
  const uint32_t tile = tree.take_tile(scratch);

  const size_t first = (size_t)tile * TILE_ITEMS + warp * WARP_ITEMS;
  const WarpItems items(views, n, first, items_within(first, n, WARP_ITEMS),
                        stages + warp * WARP_BYTES);
  items.load(&barriers[warp]);
  /* Read before this tile publishes, since the last tile's total may overwrite it. */
  if (threadIdx.x == 0) (strake_acc &)start = starting_value<strake_acc>(init);

  const bool owns_item_0 = tile == 0 && threadIdx.x == 0;
  ThreadSweeps sweeps(items.accumulators() + lane_id() * ITEMS,
                      BreaksOutside{!STRAKE_HAS_INIT && owns_item_0,
                                    items_within(lane_id() * ITEMS, items.count, ITEMS)});
  const Node swept_lanes = sweep_up_lanes<32>(sweeps.up());
  if (lane_id() == 31) warp_totals[warp] = swept_lanes;
  __syncthreads();
  const Node swept_warps = sweep_up_lanes<WARPS>(warp_totals[lane_id() % WARPS]);
  const Node tile_total = from_lane(swept_warps, WARPS - 1);

  tree.gather(scratch, tile, warp, tile_total);
  const Ends tile_ends = tree.ends(tile, start, tile_total, NEEDS_AFTER && warp == WARPS - 1);

  sweeps.down(ends_of_thread(tile_ends, warp, swept_warps, swept_lanes));
  __syncwarp();
  if constexpr (STRAKE_EXCLUSIVE && !STRAKE_HAS_INIT) {
    if (owns_item_0) items.accumulators()[0] = strake_identity();
    __syncwarp();
  }
  items.store();

  const size_t total_at = n - !STRAKE_EXCLUSIVE - first;
  if (STRAKE_HAS_TOTAL && lane_id() == 0 && total_at < WARP_ITEMS)
    *total = strake_to_total(items.accumulators()[total_at]);
}
