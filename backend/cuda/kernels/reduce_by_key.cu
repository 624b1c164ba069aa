/* Each head stores its own run's keys and start, and the total of the run before. The place after
 * the last item counts as one more head, so the tiles cover it too. One tile tree carries both the
 * number of heads and the open run's total. A tile has read all its inputs before it publishes, so
 * later tiles may overwrite them.
 *   LIST_BYTES  at the end of a warp's memory, for the places of its heads */

/* The heads among some adjacent items, and their total from the last break. */
struct Runs {
  uint64_t heads;
  Acc open;
};

struct RunsOperator {
  using Value = Runs;
  static constexpr unsigned BYTES = most(sizeof(uint64_t), alignof(Acc)) + sizeof(strake_acc);
  static constexpr bool HAS_BREAKS = true;
  static constexpr unsigned UNROLLED = ScanOperator::UNROLLED;
};

/* A break stops the total, but not the count. */
template <>
DEVICE Runs join_values<RunsOperator>(const Runs &earlier, Runs later, bool later_has_break) {
  return {earlier.heads + later.heads, join(earlier.open, later.open, later_has_break)};
}

using RunsNode = NodeOf<RunsOperator>;
static_assert(sizeof(TileTree<RunsOperator>) + (sizeof(RunsNode) + 16) * WARPS + 128 <=
              FIXED_BYTES);
static_assert(key_offset(4) + LIST_BYTES <= WARP_BYTES);

/* Calls visit(j, before, place) for the warp's j-th head, with adjacent heads in adjacent lanes.
 * `before` is the place of head j - 1, or -1. */
template <class Visit>
DEVICE void for_each_head(uint32_t heads, char *memory, const Visit &visit) {
  constexpr unsigned ROOM = LIST_BYTES / sizeof(int16_t) - 32;
  int16_t *const list = (int16_t *)memory + 1;
  const unsigned through_own = warp_inclusive_sum(__popc(heads));
  const unsigned count = __shfl_sync(ALL_LANES, through_own, 31);
  unsigned next = through_own - __popc(heads);
  /* Reversed, since finding the highest bit takes one instruction. */
  heads = __brev(heads);
#pragma unroll 1
  for (unsigned listed = 0; listed < count; listed += ROOM) {
    if (lane_id() == 0) list[-1] = listed ? list[ROOM - 1] : -1;
    __syncwarp();
#pragma unroll 1
    for (const unsigned end = least(through_own, listed + ROOM); next < end; next++) {
      const unsigned bit = highest_lane(heads);
      list[next - listed] = lane_id() * ITEMS + 31 - bit;
      heads ^= 1u << bit;
    }
    __syncwarp();
#pragma unroll 1
    for (int j = lane_id(); j < least(count - listed, ROOM); j += 32)
      visit(listed + j, list[j - 1], list[j]);
    __syncwarp();
  }
}

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_reduce_by_key_arguments arguments,
                  const __grid_constant__ InitView init VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ TileTree<RunsOperator> tree;
  __shared__ RunsNode warp_totals[WARPS];
  __shared__ uint64_t barriers[WARPS][2];
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  const strake_tile_state &state = arguments.tiles.state;
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);
  const uint32_t tiles = count_tiles(arguments.tiles, n + 1);
  if (HAS_LIMIT && blockIdx.x >= tiles) return;
  prefetch_keys(arguments.keys, n, blockIdx.x, arguments.tiles.prefetch_tiles);
  const uint32_t tile = take_tile(arguments.tiles, views, n, tiles);

  const size_t first = (size_t)tile * TILE_ITEMS + warp * WARP_ITEMS;
  const WarpStage stage = {views, n, stages + warp * WARP_BYTES, first,
                           items_within(first, n, WARP_ITEMS)};
  KeyStage keys = {arguments.keys, n, stage.memory, first, stage.count};
  const WarpLoader key_loader = keys.start(&barriers[warp][0]);
  uint32_t heads;
  stage.load(&barriers[warp][1], [&]() INLINED { heads = keys.find_heads(key_loader); });

  const unsigned own = lane_id() * ITEMS;
  const uint32_t padding = (uint32_t)(~0ul << items_within(own, stage.count, ITEMS));
  const strake_acc empty = empty_prefix(init);
  const RunTotals totals = {stage, empty};
  const Node swept_lanes = totals.sweep_up(heads, (heads | padding) & ~0u >> (32 - ITEMS));
  const unsigned warp_heads = warp_sum(__popc(heads));
  if (lane_id() == 31) warp_totals[warp] = {{warp_heads, swept_lanes.value}, swept_lanes.has_break};
  __syncthreads();

  const RunsNode swept = sweep_up_lanes<WARPS>(warp_totals[lane_id() % WARPS]);
  const RunsNode total = from_lane(swept, WARPS - 1);
  tree.gather({state.nodes, tiles, state.epoch}, tile, warp, total, true);
  const bool owns_end = n - first < WARP_ITEMS;
  if (!warp_heads && !owns_end) return;
  const Runs before = extend_by_lanes<WARPS>(tree.ends(tile, {}, total, false).before, swept, warp);

  if (owns_end) {
    if (stage.count - own < ITEMS) heads |= 1u << (stage.count - own);
    if (lane_id() == 0) store_number(arguments.count, 0, before.heads + warp_heads);
  }
  const unsigned stored = items_within(before.heads, arguments.capacity, warp_heads);
  const unsigned closed = items_within(before.heads, arguments.capacity + 1, WARP_ITEMS);
  for_each_head(heads, stage.memory + WARP_BYTES - LIST_BYTES,
                [&](unsigned j, int start, unsigned place) INLINED {
                  const size_t run = before.heads + j;
                  if (j < stored) {
                    keys.copy_keys(arguments.out_keys, run, place);
                    if (arguments.starts.bytes) store_number(arguments.starts, run, first + place);
                  }
                  if (j >= closed || run == 0) return;
                  const Acc sum = totals.total(before.open, start, place);
                  item_of<strake_total>(arguments.totals, run - 1) =
                      strake_to_total((const strake_acc &)sum);
                });
}
