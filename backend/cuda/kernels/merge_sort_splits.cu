/* Finds what each tile of a pass takes from each of its WAYS runs. A thread finds where one tile
 * starts, and learns where it ends from the next lane, so the last lane of a warp only helps. */
constexpr unsigned DEPTH = WAYS * ITEM_WORDS <= 16 ? 3 : 2;

struct Cut {
  Index at[WAYS], end[WAYS]; /* in each run */
  Item ahead[WAYS][DEPTH];   /* the last item of each of its next steps */

  /* All at once, so that several steps wait for memory only once. */
  DEVICE void look_ahead(const Order &order, const strake_places keys, uint32_t step_bits) {
#pragma unroll
    for (unsigned k = 0; k < WAYS; k++)
#pragma unroll
      for (unsigned d = 0; d < DEPTH; d++) {
        const Index steps = least<Index>(d + 1, (end[k] - at[k]) >> step_bits);
        ahead[k][d].load<MovedKey>(keys, steps ? at[k] + (steps << step_bits) - 1 : end[0] - 1);
        if (!BUFFERS_HOLD_CODES) ahead[k][d] = order.encode(ahead[k][d]);
      }
  }

  /* Steps in the run whose item ahead is least, and returns its number. */
  DEVICE unsigned take_step(const Order &order, Index step) {
    Item best = {};
    unsigned winner = WAYS;
#pragma unroll
    for (unsigned k = 0; k < WAYS; k++) {
      const bool wins =
          step <= end[k] - at[k] && (winner == WAYS || order.before(ahead[k][0], best));
      best = pick_item(wins, ahead[k][0], best);
      winner = wins ? k : winner;
    }
#pragma unroll
    for (unsigned k = 0; k < WAYS; k++) {
      at[k] += k == winner ? step : 0;
#pragma unroll
      for (unsigned d = 1; d < DEPTH; d++)
        ahead[k][d - 1] = pick_item(k == winner, ahead[k][d], ahead[k][d - 1]);
    }
    return winner;
  }

  /* At most step - 1 items of each run come before the least item ahead. So while more than that
   * many are wanted, its whole step is among them. Steps are powers of two, so that threads read
   * the same items until they are near their own tiles. There are at most 2^run_bits runs. */
  DEVICE void advance(const Order &order, const strake_places keys, Index wanted,
                      uint32_t run_bits) {
    while (wanted) {
      const uint32_t step_bits = 63 - __clzll(((wanted - 1) >> run_bits) + 1);
      const Index step = (Index)1 << step_bits;
      look_ahead(order, keys, step_bits);
      uint32_t steps = 0; /* four bits for each run */
      for (bool has_more = true; has_more && wanted > (step - 1) << run_bits; wanted -= step) {
        const unsigned place = 4 * take_step(order, step);
        steps += 1 << place;
        has_more = (steps >> place & 15) < DEPTH;
      }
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
  if (count)
    cut.advance(order, pick(passes_left % 2, job.buffers[1].keys, job.buffers[0].keys), rank,
                32 - __clz(runs - 1));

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
