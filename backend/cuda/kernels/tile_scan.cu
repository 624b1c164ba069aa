/* Scans a tile whose accumulators are staged. One for each block, in shared memory. */
struct TileScan {
  TileTree<ScanOperator> tree;
  Node warp_totals[WARPS];
  Acc start; /* set by thread 0 before run() */
  uint64_t barriers[WARPS];

  /* Replaces each accumulator by its prefix, or if none is wanted, only publishes their total.
   * The last two arguments are as for TileTree::gather. */
  template <class Breaks>
  DEVICE void run(const Chain &chain, uint32_t tile, unsigned warp, const WarpStage &stage,
                  const Breaks &breaks, bool wants_prefixes, uint32_t first_needed = 0) {
    ThreadSweeps sweeps(stage.items() + lane_id() * ITEMS, breaks);
    const Node swept_lanes = sweep_up_lanes<32>(sweeps.up());
    if (lane_id() == 31) warp_totals[warp] = swept_lanes;
    __syncthreads();
    const Node swept_warps = sweep_up_lanes<WARPS>(warp_totals[lane_id() % WARPS]);
    const Node total = from_lane(swept_warps, WARPS - 1);

    tree.gather(chain, tile, warp, total, wants_prefixes, first_needed);
    if (!wants_prefixes) return;
    const Ends ends = tree.ends(tile, start, total, NEEDS_AFTER && warp == WARPS - 1);

    sweeps.down(ends_of_thread(ends, warp, swept_warps, swept_lanes));
    __syncwarp();
  }

  static DEVICE Ends ends_of_thread(const Ends &tile, unsigned warp, const Node &swept_warps,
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
};
