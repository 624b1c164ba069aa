/* Scans rows that fit in one warp's stage, so no warp waits for another. Each row has ROW_PLACES
 * places there, a power of two, which makes its aligned blocks the stage's. A thread scans ITEMS
 * places in each of ROUNDS rounds. */
constexpr unsigned ROW_LANES = ROW_PLACES / ITEMS;
constexpr unsigned WARP_ROWS = WARP_ITEMS / ROW_PLACES;

DEVICE unsigned items_in_row(const WarpStage &stage, unsigned row) {
  return items_within(row * stage.row_length, stage.count, stage.row_length);
}

DEVICE void scan_places(const WarpStage &stage, unsigned place, const Acc &start) {
  const unsigned column = place % ROW_PLACES, lane = lane_id() % ROW_LANES;
  ThreadSweeps sweeps(
      stage.items() + place,
      BreaksOutside{!STRAKE_HAS_INIT && column == 0,
                    items_within(column, items_in_row(stage, place / ROW_PLACES), ITEMS)});
  const Node swept = sweep_up_lanes<ROW_LANES>(sweeps.up());
  Ends ends;
  ends.before = ends.after = extend_by_lanes<ROW_LANES>(start, swept, lane);
  if constexpr (NEEDS_AFTER) {
    ends.after = from_lane(ends.before, lane_id() + 1);
    if (lane == ROW_LANES - 1) ends.after = join(start, swept);
  }
  sweeps.down(ends);
}

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ uint64_t barriers[WARPS];
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32), row_length = arguments.row_length;

  const size_t first_row = ((size_t)blockIdx.x * WARPS + warp) * WARP_ROWS,
               first = first_row * row_length;
  const WarpStage stage = {views,
                           arguments.tiles.n,
                           stages + warp * WARP_BYTES,
                           first,
                           items_within(first, arguments.tiles.n, WARP_ROWS * row_length),
                           row_length};
  if (stage.count == 0) return;
  Acc start;
  stage.load(&barriers[warp], [&] { set_to_start((strake_acc &)start, init); });
  map_items(stage);

#pragma unroll 1
  for (unsigned round = 0; round < ROUNDS; round++)
    scan_places(stage, (32 * round + lane_id()) * ITEMS, start);
  __syncwarp();
#pragma unroll 1
  for (unsigned row = lane_id(); row < WARP_ROWS; row += 32) {
    strake_acc *prefixes = stage.items() + row * ROW_PLACES;
    const unsigned count = items_in_row(stage, row);
    if (STRAKE_HAS_TOTAL && count)
      set_total(totals_of(arguments)[first_row + row], prefixes[count - !STRAKE_EXCLUSIVE]);
    if (STRAKE_EXCLUSIVE && !STRAKE_HAS_INIT) prefixes[0] = strake_identity();
  }
  __syncwarp();
  store_items(stage);
}
