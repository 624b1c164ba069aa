/* Scans the whole input, or each of its long rows, in one launch: one tile to a block. An exclusive
 * scan's total is the prefix of the item past the end, so the tiles then cover that item too. */
static_assert(sizeof(TileScan) + 128 <= FIXED_BYTES);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ TileScan scan;
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  const strake_tile_state &state = arguments.tiles.state;
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);
  if (HAS_LIMIT && n == 0) {
    if (STRAKE_HAS_TOTAL && blockIdx.x == 0 && threadIdx.x == 0)
      set_empty_total(totals_of(arguments)[0], init);
    return;
  }

  const uint32_t row_tiles =
      count_tiles(arguments.tiles, n + (STRAKE_EXCLUSIVE && STRAKE_HAS_TOTAL));
  if (HAS_LIMIT && blockIdx.x >= row_tiles) return;
  const uint32_t ticket = take_tile(arguments.tiles, views, n, row_tiles);
  const uint32_t row = FORM != LONG_ROWS ? 0 : row_tiles > 1 ? ticket / row_tiles : ticket;
  const uint32_t tile = ticket - row * row_tiles;
  const size_t row_first = row * arguments.row_length;
  const size_t end = FORM == LONG_ROWS ? least(row_first + arguments.row_length, n) : n;
  const size_t tile_first = row_first + (size_t)tile * TILE_ITEMS;

  const size_t first = tile_first + warp * WARP_ITEMS;
  const WarpStage stage = {views, n, stages + warp * WARP_BYTES, first,
                           items_within(first, end, WARP_ITEMS)};
  stage.load(&scan.barriers[warp], [] {});
  map_items(stage);
  /* Read before this tile publishes, since the last tile's total may overwrite it. */
  if (threadIdx.x == 0) set_to_start((strake_acc &)scan.start, init);

  const bool owns_item_0 = tile == 0 && threadIdx.x == 0;
  const size_t total_at = end - !STRAKE_EXCLUSIVE;
  scan.run({state.nodes + row * arguments.row_state_bytes, row_tiles, state.epoch}, tile, warp,
           stage,
           BreaksOutside{!STRAKE_HAS_INIT && owns_item_0,
                         items_within(lane_id() * ITEMS, stage.count, ITEMS)},
           !IS_REDUCTION || total_at - tile_first < TILE_ITEMS);
  if constexpr (STRAKE_EXCLUSIVE && !STRAKE_HAS_INIT) {
    if (owns_item_0) stage.items()[0] = strake_identity();
    __syncwarp();
  }

  store_items(stage);
  if (STRAKE_HAS_TOTAL && lane_id() == 0 && total_at - first < WARP_ITEMS)
    set_total(totals_of(arguments)[row], stage.items()[total_at - first]);
}
