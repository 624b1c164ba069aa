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

/* The places of a warp's heads, so that adjacent lanes can store adjacent runs. Where they are
 * many, it holds a part of them at a time. */
class HeadList {
 public:
  DEVICE HeadList(char *memory) : list((uint16_t *)memory + 1) {}

  /* Lists the first part. */
  DEVICE void start(uint32_t heads) {
    through_own = warp_inclusive_sum(__popc(heads));
    count = __shfl_sync(ALL_LANES, through_own, 31);
    next = through_own - __popc(heads);
    unlisted = heads;
    fill();
  }

  /* Whether there was another part to list. */
  DEVICE bool advance() {
    if (done + ROOM >= count) return false;
    done += ROOM;
    __syncwarp();
    if (lane_id() == 0) list[-1] = list[ROOM - 1];
    __syncwarp();
    fill();
    return true;
  }

  DEVICE bool is_empty() const { return count == 0; }
  DEVICE unsigned first_place() const { return list[0]; }

  /* Calls visit(j, the runs that heads j, j + 32 and so on end) for the part's heads below `end`,
   * but for the warp's first. Head j goes to lane (`origin` + j) % 32, so that stores fill sectors.
   */
  template <unsigned BATCH, class Visit>
  DEVICE void for_each_batch(unsigned origin, unsigned end, const Visit &visit) const {
    const int low = done == 0, high = least<int>(least(count, end) - done, ROOM);
    if (low >= high) return;
#pragma unroll 1
    for (int first = low + lane_id() - (origin + done + low) % 32; first < high;
         first += 32 * BATCH) {
      RunBatch<BATCH> runs;
#pragma unroll
      for (int k = 0; k < BATCH; k++) {
        const int j = least(most(first + 32 * k, low), high - 1);
        runs.start[k] = list[j - 1], runs.end[k] = list[j];
        runs.exists[k] = j == first + 32 * k;
      }
      visit(done + first, runs);
    }
  }

  /* The same, with visit(j, start, end) for each run. */
  template <unsigned BATCH, class Visit>
  DEVICE void for_each(unsigned origin, unsigned end, const Visit &visit) const {
    for_each_batch<BATCH>(origin, end, [&](unsigned j, const RunBatch<BATCH> &runs) INLINED {
#pragma unroll
      for (unsigned k = 0; k < BATCH; k++)
        if (runs.exists[k]) visit(j + 32 * k, runs.start[k], runs.end[k]);
    });
  }

 private:
  static constexpr unsigned ROOM = LIST_BYTES / sizeof(uint16_t) - 32;
  uint16_t *const list;
  unsigned count, through_own, next, done = 0;
  uint32_t unlisted;

  DEVICE void fill() {
    const unsigned end = least(through_own, done + ROOM);
#pragma unroll 1
    while (next < end) {
      unsigned places[4];
#pragma unroll
      for (unsigned k = 0; k < 4; k++) {
        places[k] = lane_id() * ITEMS + __popc(~unlisted & unlisted - 1);
        unlisted &= unlisted - (next + k < end);
      }
      pin(places);
#pragma unroll
      for (unsigned k = 0; k < 4; k++)
        if (next + k < end) list[next + k - done] = places[k];
      next = least(next + 4, end);
    }
    __syncwarp();
  }
};

/* From each warp's Runs to those before it. One for each block, in shared memory. Only warp 0 works
 * with the warps' totals, which leaves the SM's time to the other blocks. */
struct RunsLookBack {
  TileTree<RunsOperator> tree;
  RunsNode warps[WARPS];

  /* Called by the whole block, once `warps` is set. Calls meanwhile() before it waits. */
  template <class Meanwhile>
  DEVICE Runs run(const Chain &chain, uint32_t tile, unsigned warp, const Meanwhile &meanwhile) {
    __syncthreads();
    RunsNode swept = {}, total = {};
    if (warp == 0) {
      swept = sweep_up_lanes<WARPS>(warps[lane_id() % WARPS]);
      total = from_lane(swept, WARPS - 1);
      tree.announce(chain, tile, total);
    }
    meanwhile();
    tree.gather(chain, tile, warp, total, true);
    if (warp == 0) {
      const Runs before = extend_by_lanes<WARPS>(tree.ends(tile, {}, total, false).before, swept,
                                                 lane_id() % WARPS);
      __syncwarp();
      if (lane_id() < WARPS) warps[lane_id()].value = before;
    }
    __syncthreads();
    return warps[warp].value;
  }
};
static_assert(sizeof(RunsLookBack) + 8 * WARPS + 128 <= FIXED_BYTES);
static_assert(key_offset(4) + LIST_BYTES <= WARP_BYTES);

constexpr unsigned TOTALS_AT_ONCE = sizeof(Acc) <= 16 ? 3 : 1;
constexpr unsigned KEYS_AT_ONCE = sizeof(strake_keys) <= 16 ? 3 : 1;

#define START_OUT_KEY(k, KIND) out_keys[k] = from_item(arguments.out_keys[k], before.heads);

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_reduce_by_key_arguments arguments,
                  const __grid_constant__ InitView init VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char stages[];
  __shared__ RunsLookBack look_back;
  __shared__ uint64_t barriers[WARPS];
  const Views views = {VIEW_ARGUMENTS};
  const unsigned warp = uniform(threadIdx.x / 32);
  const strake_tile_state &state = arguments.tiles.state;
  const size_t n = limited(arguments.tiles.n, arguments.tiles.limit);
  const uint32_t tiles = count_tiles(arguments.tiles, n + 1);
  if (HAS_LIMIT && blockIdx.x >= tiles) return;
  constexpr unsigned COPIES = arrays_before(8) + BULK_KEYS;
  const WarpLoader loader(&barriers[warp], most(COPIES, 1u));
  prefetch_keys(arguments.keys, n, blockIdx.x, arguments.tiles.prefetch_tiles);
  const uint32_t tile = take_tile(arguments.tiles, views, n, tiles);

  const size_t first = (size_t)tile * TILE_ITEMS + warp * WARP_ITEMS;
  const WarpStage stage = {views, n, stages + warp * WARP_BYTES, first,
                           items_within(first, n, WARP_ITEMS)};
  KeyStage keys = {arguments.keys, n, stage.memory, first, stage.count};
  stage.start(loader);
  keys.start(loader);
  if constexpr (COPIES > 0) loader.wait();
  const uint32_t heads = keys.find_heads();

  const unsigned own = lane_id() * ITEMS;
  const uint32_t padding = (uint32_t)(~0ul << items_within(own, stage.count, ITEMS));
  Acc empty;
  set_to_empty((strake_acc &)empty, init);
  const RunTotals totals = {stage, empty};
  const Node swept = totals.sweep_up(heads, (heads | padding) & ~0u >> (32 - ITEMS));
  const unsigned warp_heads = warp_sum(__popc(heads));
  if (lane_id() == 31) look_back.warps[warp] = {{warp_heads, swept.value}, swept.has_break};

  const bool owns_end = n - first < WARP_ITEMS;
  const uint32_t end = owns_end && stage.count - own < ITEMS ? 1u << (stage.count - own) : 0;
  HeadList list(stage.memory + WARP_BYTES - LIST_BYTES);
  const auto fold = [&]() INLINED {
    list.for_each_batch<TOTALS_AT_ONCE>(
        -1, WARP_ITEMS, [&](unsigned, const auto &runs) INLINED { totals.fold(runs); });
    __syncwarp();
  };
  /* The folding fills the wait for earlier tiles, so that after it there are only stores. */
  const Runs before = look_back.run({state.nodes, tiles, state.epoch}, tile, warp, [&]() INLINED {
    if (warp_heads >= arguments.dense_heads) {
      prefetch_keys(arguments.keys, n, tile, arguments.dense_prefetch_tiles);
      prefetch_tile(views, n, tile, arguments.dense_prefetch_tiles);
    }
    list.start(heads | end);
    fold();
  });

  if (owns_end && lane_id() == 0) store_number(arguments.count, 0, before.heads + warp_heads);
  const unsigned stored = items_within(before.heads, arguments.capacity, warp_heads);
  const unsigned closed = items_within(before.heads, arguments.capacity + 1, WARP_ITEMS);
  const strake_column out = from_item(arguments.totals, before.heads - 1);
  strake_column out_keys[4];
  STRAKE_KEYS(START_OUT_KEY)
  const auto store_keys = [&](unsigned j, unsigned, unsigned place)
                              INLINED { keys.copy_keys(out_keys, j, place); };
  const auto store_start = [&](unsigned j, unsigned, unsigned place) INLINED {
    store_number(arguments.starts, before.heads + j, first + place);
  };
  const auto store_total = [&](unsigned j, const Acc &sum) INLINED {
    set_total(item_of<strake_total>(out, j), (const strake_acc &)sum);
  };
  if (list.is_empty()) return;
  const unsigned first_place = list.first_place();
  for (;; fold()) {
    list.for_each<KEYS_AT_ONCE>(before.heads, stored, store_keys);
    if (arguments.starts.bytes) list.for_each<1>(before.heads, stored, store_start);
    list.for_each<TOTALS_AT_ONCE>(before.heads - 1, closed,
                                  [&](unsigned j, unsigned start, unsigned place)
                                      INLINED { store_total(j, totals.total(start, place)); });
    if (!list.advance()) break;
  }
  if (lane_id() == 0 && stored) {
    store_keys(0, 0, first_place);
    store_start(0, 0, first_place);
  }
  /* The very first head ends no run. */
  if (lane_id() == 0 && closed && before.heads)
    store_total(0, totals.first_total(before.open, first_place));
}
