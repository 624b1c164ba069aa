/* For needles that are indices, a tile can do without searches. It reads its keys once, and each
 * that starts a run marks its own needle. A needle with no mark takes that of the next. */
class Marks {
 public:
  /* With more keys to a needle than fill a line, searches read less memory. */
  static DEVICE bool suit(const Search &search, Place keys) {
    return NEEDLES_ARE_INDICES && sizeof(Marks) <= TABLE_BYTES && !search.job.descending &&
           keys <= TILE_NEEDLES * (128 / most<unsigned>(sizeof(strake_key), 4));
  }

  /* Called by the whole block. `first` is the tile's first needle. */
  DEVICE void find(const GlobalKeys &keys, uint32_t count, uint32_t first) {
#pragma unroll
    for (unsigned j = 0; j < NEEDLES; j++) starts[j * THREADS + threadIdx.x] = count;
    if (threadIdx.x == 0) starts[TILE_NEEDLES] = count;
    __syncthreads();
    mark(keys, count, first);
    __syncthreads();
    spread();
    __syncthreads();
  }

  /* How many of the tile's keys are less than its i-th needle, or the one after its last. */
  DEVICE uint32_t before(unsigned i) const { return starts[i]; }

 private:
  alignas(16) uint32_t starts[TILE_NEEDLES + 1];
  uint32_t warp_starts[THREADS / 32];

  DEVICE void mark(const GlobalKeys &keys, uint32_t count, uint32_t first) {
#if NEEDLES_ARE_INDICES
    constexpr unsigned BATCH = 16;
#pragma unroll 1
    for (uint32_t done = 0; done < count; done += BATCH * THREADS) {
      /* Past the end it loads the last key again, which then marks nothing earlier. */
      uint32_t key[BATCH];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++)
        key[j] = keys[least(done + j * THREADS + threadIdx.x, count - 1)];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++)
        if (key[j] != __shfl_up_sync(ALL_LANES, key[j], 1) | lane_id() == 0)
          atomicMin(starts + least(key[j] - first, TILE_NEEDLES), done + j * THREADS + threadIdx.x);
    }
#endif
  }

  /* A running minimum, from the last needle to the first. */
  DEVICE void spread() {
    using Own = Pack<uint32_t, NEEDLES>;
    const unsigned warp = threadIdx.x / 32;
    Own own = load_wide<Own>(starts + threadIdx.x * NEEDLES);
#pragma unroll
    for (int j = NEEDLES - 1; j > 0; j--) own.item[j - 1] = least(own.item[j - 1], own.item[j]);
    uint32_t later = own.item[0];
#pragma unroll
    for (unsigned step = 1; step < 32; step *= 2)
      later = least(later, __shfl_down_sync(ALL_LANES, later, step));
    if (lane_id() == 0) warp_starts[warp] = later;
    __syncthreads();
    const uint32_t beyond =
        ~warp_most(~(lane_id() > warp && lane_id() < THREADS / 32 ? warp_starts[lane_id()]
                                                                  : starts[TILE_NEEDLES]));
    later = __shfl_down_sync(ALL_LANES, later, 1);
    later = lane_id() == 31 ? beyond : least(later, beyond);
#pragma unroll
    for (uint32_t &start : own.item) start = least(start, later);
    store_wide(starts + threadIdx.x * NEEDLES, own);
  }
};
