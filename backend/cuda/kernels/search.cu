/* Blocks take tiles of needles in turn. A tile is clustered if its needles all lie between its
 * first and the next tile's, as sorted needles do. Its table then covers just the keys between
 * those two. Other tiles share one table of all the keys.
 *   TOGETHER        how many of a thread's needles search global memory at once
 *   SEARCHED_AHEAD  whether an earlier launch has found the bounds of the tiles' first needles */
static_assert(NEEDLES % TOGETHER == 0 && THREADS >= 64 && TABLE_ITEMS > 0);

struct Range {
  Place low, high;
};

/* Stores one bound for each of a thread's needles in a tile. */
template <unsigned BYTES>
struct Output {
  const Search &search;
  const strake_places &to;
  size_t first;
  const unsigned left = first < search.n ? least<size_t>(search.n - first, TILE_NEEDLES) : 0;

  DEVICE void store(unsigned j, Place place) const {
    const size_t i = first + j * THREADS;
    if (NEEDLES_ARE_INDICES && i > search.job.most_key)
      place = search.job.descending ? 0 : search.sorted_n;
    if (j * THREADS < left) store_number({to.data, places_of(to, BYTES).stride, BYTES}, i, place);
  }
};

template <bool IS_UPPER, unsigned BYTES>
DEVICE void search_table(const Search &search, const Table &table, const Held *needles,
                         const Output<BYTES> &output) {
  if constexpr (BYTES == 0) return;
  Place at[NEEDLES];
  table.look_up<IS_UPPER>(search, needles, at);
#pragma unroll
  for (unsigned j = 0; j < NEEDLES; j++) output.store(j, at[j]);
}

DEVICE GlobalKeys source_of_table(const Search &search, bool has_samples) {
  return pick<GlobalKeys>(has_samples, {{search.job.samples, sizeof(strake_key)}}, search.sorted);
}

/* `first` is the thread's first needle. */
DEVICE void search_tile(const Search &search, const Table &table, bool has_samples, size_t first,
                        const Held *needles) {
  const Output<LOWER_BYTES> lower = {search, search.job.lower, first};
  const Output<UPPER_BYTES> upper = {search, search.job.upper, first};
  if (table.gap == 1 && !has_samples) {
    search_table<false>(search, table, needles, lower);
    search_table<true>(search, table, needles, upper);
    return;
  }
  const GlobalKeys source = source_of_table(search, has_samples);
  Place at[NEEDLES];
  table.look_up<FIRST_IS_UPPER>(search, needles, at);
  /* A few at a time, so that each one's last probes find its line still in L1. */
#pragma unroll
  for (unsigned start = 0; start < NEEDLES; start += TOGETHER) {
    narrow<FIRST_IS_UPPER, TOGETHER, 1, false, Place>(search, source, table.gap - 1,
                                                      needles + start, at + start);
    if (SAMPLE_GAP && has_samples) {
#pragma unroll
      for (unsigned j = start; j < start + TOGETHER; j++)
        at[j] = least<Place>(at[j] * SAMPLE_GAP, search.sorted_n - (SAMPLE_GAP - 1));
      narrow<FIRST_IS_UPPER, TOGETHER, 1, false, Place>(search, search.sorted, SAMPLE_GAP - 1,
                                                        needles + start, at + start);
    }
#pragma unroll
    for (unsigned j = start; j < start + TOGETHER; j++) {
      lower.store(j, at[j]);
      upper.store(j, LOWER_BYTES && UPPER_BYTES ? search.upper_from<1>(at[j], needles[j]) : at[j]);
    }
  }
}

/* Called by the whole block. `first` is the tile's first needle. */
DEVICE void mark_tile(const Search &search, Marks &marks, Range range, size_t first) {
  marks.find(search.sorted.from(range.low), range.high - range.low, first);
  const Output<LOWER_BYTES> lower = {search, search.job.lower, first + threadIdx.x};
  const Output<UPPER_BYTES> upper = {search, search.job.upper, first + threadIdx.x};
#pragma unroll
  for (unsigned j = 0; j < NEEDLES; j++) {
    lower.store(j, range.low + marks.before(j * THREADS + threadIdx.x));
    upper.store(j, range.low + marks.before(j * THREADS + threadIdx.x + 1));
  }
}

DEVICE Range range_from_ahead(const Search &search, size_t tile) {
  const uint64_t *bounds = search.job.bounds + 2 * tile;
  return {least<Place>(load_global<8>(bounds), load_global<8>(bounds + 2)),
          most<Place>(load_global<8>(bounds + 1), load_global<8>(bounds + 3))};
}

/* Called by the whole block. */
DEVICE Range range_between(const Search &search, const Held &smallest, const Held &largest) {
  __shared__ Place ends[2];
  if (threadIdx.x < 64) {
    const Place end = threadIdx.x < 32 ? search.bound<32, FIRST_IS_UPPER>(smallest)
                                       : search.bound<32, LAST_IS_UPPER>(largest);
    if (lane_id() == 0) ends[threadIdx.x / 32] = end;
  }
  __syncthreads();
  return {ends[0], most(ends[0], ends[1])};
}

/* Called by the whole block. Returns whether the table is of samples. */
DEVICE bool fill_with_all(const Search &search, Table &table) {
  const strake_search_arguments &job = search.job;
  if constexpr (SAMPLE_GAP) wait_for_previous_kernel();
  const bool has_samples = SAMPLE_GAP && load_global<4>(job.has_samples);
  table.fill(source_of_table(search, has_samples), 0,
             has_samples ? search.sorted_n / most(SAMPLE_GAP, 1) : search.sorted_n,
             least(job.table_items, TABLE_ITEMS));
  return has_samples;
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_search_arguments job VIEW_PARAMETERS) {
  extern __shared__ __align__(128) char shared[];
  const Search search = {job, {Views{VIEW_ARGUMENTS}.read(0)}};
  Table table(shared);
  bool covers_all = false, has_samples = false, has_waited = false;
#pragma unroll 1
  for (size_t tile = blockIdx.x; tile * TILE_NEEDLES < search.n; tile += gridDim.x) {
    const size_t first = tile * TILE_NEEDLES;
    Range range = {};
    if (SEARCHED_AHEAD && has_waited) range = range_from_ahead(search, tile);
    const unsigned last = least<size_t>(search.n - 1 - first, TILE_NEEDLES);
    Held needles[NEEDLES];
#pragma unroll
    for (unsigned j = 0; j < NEEDLES; j++)
      needles[j] = search.needle(first, least(threadIdx.x + j * THREADS, last));
    const Held own = search.needle(first, 0), next = search.needle(first, last);
    const bool falls = search.before(next, own);
    const Held smallest = pick(falls, next, own), largest = pick(falls, own, next);
    bool is_outside = false;
#pragma unroll
    for (unsigned j = 0; j < NEEDLES && !NEEDLES_ARE_INDICES; j++)
      is_outside |= search.before(needles[j], smallest) | search.before(largest, needles[j]);

    /* This barrier also ends the last tile's use of the table. */
    if (!__syncthreads_or(is_outside)) {
      /* Scattered needles need not wait for the earlier launch. */
      if (SEARCHED_AHEAD && !has_waited) {
        wait_for_previous_kernel();
        has_waited = true;
        range = range_from_ahead(search, tile);
      }
      if (!SEARCHED_AHEAD) range = range_between(search, smallest, largest);
      if (Marks::suit(search, range.high - range.low)) {
        mark_tile(search, *(Marks *)shared, range, first);
        continue;
      }
      /* Neighbours share their first probes of a long range, so it gets a small table. */
      table.fill(search.sorted, range.low, range.high,
                 range.high - range.low <= TABLE_ITEMS ? TABLE_ITEMS
                                                       : least<unsigned>(THREADS, TABLE_ITEMS));
      covers_all = has_samples = false;
    } else if (!covers_all) {
      has_samples = fill_with_all(search, table);
      covers_all = true;
    }
    search_tile(search, table, has_samples, first + threadIdx.x, needles);
  }
  if constexpr (SEARCHED_AHEAD) wait_for_previous_kernel();
}
