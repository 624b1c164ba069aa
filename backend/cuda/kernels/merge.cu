/* Merges, by merge path: a block takes an equal share of both arrays together, and so does each of
 * its threads. A set operation learns from the tile tree where its items go.
 *   SEARCHED_AHEAD  whether an earlier launch has cut the tiles
 *   ENTRY_BYTES     of shared memory for each warp's entries, with 16 to spare */
static_assert(32 * ITEMS * sizeof(Entry) + 16 <= ENTRY_BYTES && ENTRY_BYTES % 16 == 0);
static_assert(WARPS >= 2 &&
              sizeof(TileTree<CountOperator>) + 12 * WARPS + 256 <= STRAKE_MERGE_FIXED_BYTES);

/* Called by the whole block. A tile that waits for earlier ones must know that they are running. */
DEVICE uint32_t choose_tile(const strake_merge_arguments &job) {
  if (KEEPS_ALL || job.tiles == 1) return blockIdx.x;
  __shared__ uint32_t ticket;
  if (threadIdx.x == 0) ticket = atomicInc(job.state.next_tile, job.tiles - 1);
  __syncthreads();
  return uniform(ticket);
}

/* Called by the whole block. */
DEVICE Tile find_tile(const strake_merge_arguments &job, uint64_t number, unsigned warp,
                      const Before &before, char *stage) {
  if constexpr (SEARCHED_AHEAD) {
    wait_for_previous_kernel();
    const uint64_t *cuts = job.cuts + 2 * number;
    return {job,
            stage,
            {load_global<8>(cuts), load_global<8>(cuts + 1)},
            {load_global<8>(cuts + 2), load_global<8>(cuts + 3)}};
  } else {
    __shared__ Cut<uint64_t> cuts[2];
    if (warp < 2) {
      const Cut<uint64_t> cut = cut_before_tile<32>(job, number + warp, before);
      if (lane_id() == 0) cuts[warp] = cut;
    }
    __syncthreads();
    return {job, stage, cuts[0], cuts[1]};
  }
}

/* Called by the whole block. Unsorted input may keep more than there is room for. */
DEVICE void store_kept(const strake_merge_arguments &job, uint32_t number, unsigned warp,
                       const Tile &tile, const Steps &steps, uint16_t *entries) {
  __shared__ TileTree<CountOperator> tree;
  __shared__ unsigned warp_counts[WARPS];
  const unsigned own = __popc(steps.kept()), through_lane = warp_inclusive_sum(own);
  if (lane_id() == 31) warp_counts[warp] = through_lane;
  __syncthreads();

  const Chain chain = {job.state.nodes, job.tiles, job.state.epoch};
  const unsigned lane_count = lane_id() < WARPS ? warp_counts[lane_id()] : 0;
  const NodeOf<CountOperator> total = {warp_sum(lane_count)};
  const bool stores = job.keys.data || VALUE_UNITS, is_last = number == job.tiles - 1;
  tree.announce(chain, number, total);
  if (stores) steps.write_entries(tile, entries + (through_lane - own));
  __syncwarp();
  tree.gather(chain, number, warp, total, stores || is_last);
  if (!stores && !is_last) return;

  const uint64_t before_tile = tree.ends(number, 0, total, false).before;
  const uint64_t first = before_tile + warp_sum(lane_id() < warp ? lane_count : 0);
  const uint64_t room = job.capacity - least(first, job.capacity);
  store_items(job, tile, first, (const Entry *)entries, least<uint64_t>(warp_counts[warp], room));
  if (is_last && threadIdx.x == 0)
    store_number(job.count, 0, least(before_tile + total.value, job.capacity));
}

extern "C" __global__ void __launch_bounds__(32 * WARPS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_merge_arguments job VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char stage[];
  __shared__ uint64_t barriers[WARPS];
  const Before before = {Views{VIEW_ARGUMENTS}.read(0)};
  const unsigned warp = uniform(threadIdx.x / 32);
  const uint32_t number = choose_tile(job);
  const Tile tile = find_tile(job, number, warp, before, stage);
  tile.load(job, warp, &barriers[warp]);
  if (PREFETCHES && threadIdx.x == 0) prefetch_values(job.a_values, tile.a);
  if (PREFETCHES && threadIdx.x == 32) prefetch_values(job.b_values, tile.b);
  __syncthreads();

  Entry *entries = (Entry *)(stage + STAGE_BYTES + warp * ENTRY_BYTES);
  const unsigned diagonal = least(threadIdx.x * ITEMS, tile.count());
  const Cut<unsigned> cut = tile.cut(diagonal, before);
  if constexpr (KEEPS_ALL) {
    merge_all(tile, cut, before, entries + lane_id() * ITEMS);
    __syncwarp();
    const unsigned start = least(warp * 32 * ITEMS, tile.count());
    store_items(job, tile, (uint64_t)number * TILE_ITEMS + start, entries,
                least(tile.count() - start, 32u * ITEMS));
    if (number == 0 && threadIdx.x == 0) store_number(job.count, 0, job.capacity);
  } else {
    const Steps steps(tile, cut, least(diagonal + ITEMS, tile.count()), before);
    store_kept(job, number, warp, tile, steps, (uint16_t *)entries);
  }
}
