/* Each warp marks the items that it keeps and packs them in its stage, and the tile tree says where
 * they go. A tile has read all its inputs before it publishes, so later tiles may overwrite them.
 */
#define PLUS_ONE(k, KIND) +1
#define OUTPUTS (0 STRAKE_OUTPUTS(PLUS_ONE))

#define REST_MEMBER(k, KIND) STRIDED_View<strake_out##k> out##k;
#define REST_VIEW(k, KIND) {arguments.rest[k].data, arguments.rest[k].stride},

struct Rest {
  STRAKE_OUTPUTS(REST_MEMBER)
};

template <class T>
DEVICE bool is_adjacent(const ARRAY_View<T> &) {
  return true;
}

template <class T>
DEVICE bool is_adjacent(const STRIDED_View<T> &view) {
  return HAS_REST && view.stride == sizeof(T);
}

#define STORE_WANTED(k, KIND) \
  if (!HAS_REST || to.out##k.data) to.out##k[first + i] = items[i].STRAKE_ITEM(k);

/* `to` is the Views or the Rest. Only a partition's may be unwanted. */
template <class Outputs>
DEVICE void store_items(const Outputs &to, size_t first, const Staged *items, unsigned count) {
#if OUTPUTS == 1
  if (HAS_REST && !to.out0.data) return;
  if (is_adjacent(to.out0))
    return store_staged<(HAS_REST ? BATCH_PLACES : WARP_ITEMS) * sizeof(Staged), alignof(Staged)>(
        (char *)&to.out0[first], (const char *)items, count * sizeof(Staged));
#endif
#pragma unroll 2
  for (unsigned i = lane_id(); i < count; i += 32) {
    STRAKE_OUTPUTS(STORE_WANTED)
  }
}

DEVICE void store_both_parts(const strake_select_arguments &arguments, const WarpStage &stage,
                             Marks marks, size_t kept_before) {
  const Rest rest = {STRAKE_OUTPUTS(REST_VIEW)};
#pragma unroll 1
  for (unsigned start = 0; start < stage.count; start += BATCH_PLACES) {
    const unsigned kept = warp_sum(__popc(marks.rotate()));
    store_items(stage.views, kept_before, stage.items() + start, kept);
    store_items(rest, stage.first + start - kept_before, stage.items() + start + kept,
                least(stage.count - start, BATCH_PLACES) - kept);
    kept_before += kept;
  }
}

DEVICE void store_counts(const strake_select_arguments &arguments, uint64_t kept, uint64_t n) {
  if (threadIdx.x < arguments.count_bytes)
    ((uint8_t *)arguments.count)[threadIdx.x] = kept >> 8 * threadIdx.x;
  if (HAS_REST && threadIdx.x == 0 && arguments.split) *arguments.split = {kept, n - kept};
}

using Count = NodeOf<CountOperator>;
static_assert(sizeof(TileTree<CountOperator>) + 12 * WARPS + 128 <= FIXED_BYTES);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_select_arguments arguments VIEW_PARAMETERS) {
  constexpr bool PACKS = OUTPUTS > 0 || STRAKE_HAS_FN, PUBLISHES_EARLY = PACKS && stages_all();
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
  Rule rule;
  stage.load(&barriers[warp], [&]() INLINED { rule.prepare(stage); });
  align_arrays(stage);
  const Marks marks = mark_kept(stage, rule);
  const unsigned kept = warp_sum(marks.count());
  if (lane_id() == 0) warp_counts[warp] = kept;
  if constexpr (PACKS && !PUBLISHES_EARLY) pack_kept(stage, marks);
  __syncthreads();

  const Chain chain = {state.nodes, tiles, state.epoch};
  const unsigned lane_count = lane_id() < WARPS ? warp_counts[lane_id()] : 0;
  const Count total = {warp_sum(lane_count)};
  const unsigned kept_by_earlier_warps = warp_sum(lane_id() < warp ? lane_count : 0);
  /* The packing then fills the wait for earlier tiles, and holds up no later one. */
  if constexpr (PUBLISHES_EARLY) {
    tree.announce(chain, tile, total);
    pack_kept(stage, marks);
  }
  const bool is_last = tile == tiles - 1;
  tree.gather(chain, tile, warp, total, OUTPUTS > 0 || is_last);
  if (OUTPUTS == 0 && !is_last) return;
  const uint64_t before_tile = tree.ends(tile, 0, total, false).before;
  const uint64_t before_warp = before_tile + kept_by_earlier_warps;

  if constexpr (HAS_REST)
    store_both_parts(arguments, stage, marks, before_warp);
  else
    store_items(views, before_warp, stage.items(),
                items_within(before_warp, arguments.capacity, kept));
  if (is_last) store_counts(arguments, before_tile + total.value, n);
}
