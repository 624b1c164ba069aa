/* Each warp packs its kept items in its stage, and the tile tree says where they go. A tile has
 * read all its inputs before it publishes, so later tiles may overwrite them. */

DEVICE unsigned pack_kept(const WarpStage &stage) {
  unsigned kept = 0;
  stage.visit_inputs([&](unsigned, bool has_item, const strake_inputs &inputs) {
    const bool keeps = has_item && strake_when(inputs);
    const uint32_t keepers = __ballot_sync(ALL_LANES, keeps);
    if (keeps) stage.items()[kept + __popc(keepers & (1u << lane_id()) - 1)] = strake_apply(inputs);
    kept += __popc(keepers);
  });
  return kept;
}

#define PLUS_ONE(k, KIND) +1

DEVICE void store_kept(const WarpStage &stage, size_t first, unsigned count) {
#if 0 STRAKE_OUTPUTS(PLUS_ONE) == 1
  if constexpr (IS_SAME<decltype(stage.views.out0), const ARRAY_View<strake_out0> &>)
    return store_staged<STAGED_BYTES, alignof(Staged)>((char *)&stage.views.out0[first], stage.memory, count * sizeof(Staged));
#endif
#pragma unroll 2
  for (unsigned i = lane_id(); i < count; i += 32) stage.views.write(first + i, stage.items()[i]);
}

using Count = NodeOf<CountOperator>;
static_assert(sizeof(TileTree<CountOperator>) + 12 * WARPS + 128 <= FIXED_BYTES);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_copy_if_arguments arguments VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ TileTree<CountOperator> tree;
  __shared__ unsigned warp_counts[WARPS];
  __shared__ uint64_t barriers[WARPS];
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  const strake_tile_state &state = arguments.tiles.state;
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);

  /* With no items, one tile still stores the count. */
  const uint32_t tiles = count_tiles(arguments.tiles, most<size_t>(n, 1));
  if (HAS_LIMIT && blockIdx.x >= tiles) return;
  const uint32_t tile = take_tile(arguments.tiles, views, n, tiles);
  const size_t first = (size_t)tile * TILE_ITEMS + warp * WARP_ITEMS;
  const WarpStage stage = {views, n, stages + warp * WARP_BYTES, first,
                           items_within(first, n, WARP_ITEMS)};
  stage.load(&barriers[warp], [] {});
  const unsigned kept = pack_kept(stage);
  if (lane_id() == 0) warp_counts[warp] = kept;
  __syncthreads();

  const Count swept = sweep_up_lanes<WARPS>(Count{warp_counts[lane_id() % WARPS]});
  const Count total = from_lane(swept, WARPS - 1);
  tree.gather({state.nodes, tiles, state.epoch}, tile, warp, total, true);
  const uint64_t before_tile = tree.ends(tile, 0, total, false).before;
  const uint64_t before_warp = extend_by_lanes<WARPS>(before_tile, swept, warp);

  store_kept(stage, before_warp, items_within(before_warp, arguments.capacity, kept));
  if (tile == tiles - 1 && threadIdx.x < arguments.count_bytes)
    ((uint8_t *)arguments.count)[threadIdx.x] = (before_tile + total.value) >> 8 * threadIdx.x;
}
