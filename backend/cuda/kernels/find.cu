/* Finds the first match. All the blocks run at once, and take tiles in order, by ticket. A block
 * that finds a match spoils the tickets, so the others stop after the tiles that they have. The
 * last block to stop stores the least match. */
using Counter = unsigned long long;
constexpr Counter NO_MATCH = ~0ull, SPOILED = 1ull << 62;
constexpr uint32_t NO_PLACE = ~0u;

/* In the line of the tile state's counter, so all are 0 between launches. */
struct Search {
  uint32_t stopped;
  Counter tickets;
  Counter inverted_match;
};

DEVICE bool matches(const strake_inputs &items) {
#if STRAKE_HAS_WHEN
  return strake_when(items);
#else
  return strake_map(items) != 0;
#endif
}

/* Where this thread's first match is in a tile of `count` packs from item `first`. */
DEVICE uint32_t search_tile(const Views &views, size_t first, uint32_t count) {
  InputPacks packs[UNROLL];
  uint32_t place = NO_PLACE;
  /* In a short tile some threads test the last pack again, so that the loads need no branches. */
  const auto pack = [&](unsigned j) INLINED { return least(threadIdx.x + j * THREADS, count - 1); };
#pragma unroll
  for (unsigned j = 0; j < UNROLL; j++) packs[j].load(views, first + pack(j) * PACK_ITEMS);
  UNROLL_IF_SHORT
  for (int k = UNROLL - 1; k >= 0; k--) {
    UNROLL_IF_SHORT
    for (int j = PACK_ITEMS - 1; j >= 0; j--)
      if (matches(packs[k].item(views, first + pack(k) * PACK_ITEMS, j)))
        place = pack(k) * PACK_ITEMS + j;
  }
  return place;
}

/* Called by whole warps. */
DEVICE void keep_least(Counter &match, size_t first, uint32_t place) {
  place = ~warp_most(~place);
  if (lane_id() == 0 && place != NO_PLACE) atomicMin(&match, first + place);
}

/* The items from `first` up to `end`, which are too few for packs. */
DEVICE uint32_t search_edge(const Views &views, size_t first, size_t end) {
  if (PACK_ITEMS == 1) return NO_PLACE;
#pragma unroll 1
  for (size_t i = first + threadIdx.x; i < end; i += THREADS)
    if (matches(views.read(i))) return i - first;
  return NO_PLACE;
}

/* Called by one thread of each block. Whether `match` is now the least of all. */
DEVICE bool stop(Search &search, Counter &match) {
  if (match != NO_MATCH) atomicMax(&search.inverted_match, ~match);
  __threadfence();
  if (atomicInc(&search.stopped, gridDim.x - 1) != gridDim.x - 1) return false;
  __threadfence();
  search.tickets = 0;
  match = ~atomicExch(&search.inverted_match, 0);
  return true;
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS,
                  const __grid_constant__ strake_find_arguments find) {
  __shared__ Counter match, next_tiles[2];
  const Views views = {VIEW_ARGUMENTS};
  Search *search = (Search *)find.state.next_tile;
  const size_t n = limited(arguments.n, arguments.limit), head = least(arguments.head, n);
  const size_t packs = (n - least(head + arguments.tail, n)) / PACK_ITEMS;
  const size_t tiles = (packs + BLOCK_ITEMS - 1) / BLOCK_ITEMS;
  if (threadIdx.x == 0) match = NO_MATCH;

  size_t first = 0;
  uint32_t place = blockIdx.x == 0 ? search_edge(views, 0, head) : NO_PLACE;
  bool is_found = __syncthreads_or(place != NO_PLACE);
  unsigned turn = 0;
#pragma unroll 1
  for (size_t tile = blockIdx.x; tile < tiles && !is_found; tile = next_tiles[turn], turn ^= 1) {
    first = head + tile * (BLOCK_ITEMS * PACK_ITEMS);
    place = search_tile(views, first, least(packs - tile * BLOCK_ITEMS, BLOCK_ITEMS));
    /* A ticket that was taken any sooner would know of fewer matches. */
    if (threadIdx.x == 0)
      next_tiles[turn] = gridDim.x == 1 ? tile + 1
                         : place != NO_PLACE || tiles <= gridDim.x
                             ? SPOILED
                             : gridDim.x + atomicAdd(&search->tickets, 1);
    is_found = __syncthreads_or(place != NO_PLACE);
  }
  if (is_found && threadIdx.x == 0 && gridDim.x > 1) atomicOr(&search->tickets, SPOILED);
  if (!is_found && blockIdx.x == gridDim.x - 1) {
    first = head + packs * PACK_ITEMS;
    place = search_edge(views, first, n);
  }
  keep_least(match, first, place);
  __syncthreads();

  if (threadIdx.x != 0) return;
  Counter least_match = match;
  if (gridDim.x == 1 || stop(*search, least_match))
    store_number(find.at, 0, least<Counter>(least_match, n));
}
