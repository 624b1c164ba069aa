/* Finds what each tile of a pass takes from each of its WAYS runs. A thread finds where one tile
 * starts, and learns where it ends from the next lane, so the last lane of a warp only helps. */
struct Cut {
  Index at[WAYS], end[WAYS]; /* in each run */

  /* Of `runs` runs, the one whose item `step` ahead is least has fewer than runs * step items
   * before that item in all. So if that many are wanted, all its `step` are among them. */
  DEVICE void advance(const Order &order, const strake_places &keys, Index wanted, uint32_t runs) {
    while (wanted) {
      const Index step = (wanted - 1) / runs + 1;
      Item probe[WAYS];
#pragma unroll
      for (unsigned k = 0; k < WAYS; k++) {
        probe[k] = {};
        if (step <= end[k] - at[k]) probe[k].load<MovedKey>(keys, at[k] + step - 1);
      }
      Item best = {};
      unsigned winner = WAYS;
#pragma unroll
      for (unsigned k = 0; k < WAYS; k++) {
        const Item item = BUFFERS_HOLD_CODES ? probe[k] : order.encode(probe[k]);
        const bool wins = step <= end[k] - at[k] && (winner == WAYS || order.before(item, best));
        best = pick_item(wins, item, best);
        winner = wins ? k : winner;
      }
#pragma unroll
      for (unsigned k = 0; k < WAYS; k++) at[k] += k == winner ? step : 0;
      wanted -= step;
    }
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ Job job VIEW_PARAMETERS) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Order order = {job, Views{VIEW_ARGUMENTS}.read(0)};
  const uint32_t tiles = count_tiles_of_pass(job);
  const uint32_t first = (blockIdx.x * (THREADS / 32) + threadIdx.x / 32) * STRAKE_SPLITS_IN_WARP;
  if (first >= tiles) return;
  const uint32_t number = first + lane_id();
  const LongTile tile(job, min(number, tiles - 1));
  const uint32_t passes = passes_for(job, tile.length), passes_left = passes - 1 - job.pass;
  const uint32_t count = job.pass < passes ? tile.count : 0;

  /* A group is the runs that merge into one. */
  const uint64_t run = (uint64_t)job.tile_items << WAY_BITS * job.pass;
  const Index rank = tile.position % (run * WAYS), group = tile.position - rank;
  const Index group_items = count ? least<uint64_t>(run * WAYS, tile.length - group) : 0;
  Cut cut;
  uint32_t runs = 0;
#pragma unroll
  for (unsigned k = 0; k < WAYS; k++) {
    cut.at[k] = tile.start + group + least<uint64_t>(k * run, group_items);
    cut.end[k] = tile.start + group + least<uint64_t>((k + 1) * run, group_items);
    runs += cut.at[k] < cut.end[k];
  }
  if (count) cut.advance(order, job.buffers[passes_left % 2].keys, rank, runs);

  const bool writes = number < tiles && lane_id() < STRAKE_SPLITS_IN_WARP;
  strake_tile_split &split = job.splits[writes ? number : 0];
  uint32_t total = 0;
#pragma unroll
  for (unsigned k = 0; k < WAYS; k++) {
    const Index next = __shfl_down_sync(ALL_LANES, cut.at[k], 1);
    const Index end = rank + count == group_items ? cut.end[k] : next;
    if (!writes || !count) continue;
    if (STRAKE_HAS_LESS && end < cut.at[k]) job.control->has_no_order = 1;
    split.from[k] = cut.at[k];
    split.end[k] = total += end - cut.at[k];
  }
  if (!writes) return;
  split.to = tile.start + tile.position;
  split.count = count;
  split.passes_left = passes_left;
}
