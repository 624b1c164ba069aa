/* Counts the digits of every place in one read, and clears the status words. The last block to
 * finish makes the plan.
 *   SHARED_BYTES  for the counters, of which each bank has its own copy if there is room */
constexpr unsigned COPIES = SHARED_BYTES / 4 / BINS / PLACES;
constexpr unsigned DEPTH = 64 / sizeof(Key), CHUNK = 32 * DEPTH;
static_assert(COPIES >= 4 && COPIES <= 32 && CHUNK <= THREADS);

DEVICE void count_digits(const strake_sort_arguments &job, Index n, uint32_t *counters) {
  uint32_t *const own = counters + lane_id() % COPIES;
  uint32_t tied_places = 0;
  const auto code_at = [&](const char *key)
                           INLINED { return encode(job.order, load_global<KEY_BYTES>(key)); };
  const auto count_rank = [&](Key rank) INLINED {
#pragma unroll
    for (unsigned place = 0; place < PLACES; place++)
      atomicAdd(own + (place * BINS + digit(rank, place)) * COPIES, 1u);
  };
  const auto count_any = [&](Key code) INLINED {
    if (ORDER == STRAKE_ORDER_REALS && is_tied_real(job.order, code))
      tied_places |= is_minus_zero(job.order, code) ? 1u << (PLACES - 1) : ~0u;
    count_rank(rank_of(job.order, code));
  };

  /* Backwards, so that the first pass starts on what is in L2. */
  const int chunks = n / CHUNK, step = THREADS / 32 * gridDim.x;
#pragma unroll 1
  for (int chunk = chunks - 1 - (threadIdx.x / 32 * gridDim.x + blockIdx.x); chunk >= 0;
       chunk -= step) {
    const char *from = job.keys + ((size_t)chunk * CHUNK + lane_id()) * KEY_BYTES;
    Key codes[DEPTH];
    bool has_tied_real = false;
#pragma unroll
    for (unsigned j = 0; j < DEPTH; j++) {
      codes[j] = code_at(from + 32 * j * KEY_BYTES);
      has_tied_real |= ORDER == STRAKE_ORDER_REALS && is_tied_real(job.order, codes[j]);
    }
    if (ORDER == STRAKE_ORDER_REALS && __any_sync(ALL_LANES, has_tied_real)) {
      /* Read again, since two unrolled loops would not fit in the registers. */
#pragma unroll 2
      for (unsigned j = 0; j < DEPTH; j++) count_any(code_at(from + 32 * j * KEY_BYTES));
    } else {
#pragma unroll
      for (const Key code : codes)
        count_rank(ORDER == STRAKE_ORDER_BIT_RANGE ? rank_of(job.order, code) : code);
    }
  }
  const size_t last = (size_t)chunks * CHUNK + threadIdx.x;
  if (blockIdx.x == 0 && last < n) count_any(code_at(job.keys + last * KEY_BYTES));

  if (ORDER == STRAKE_ORDER_BIT_RANGE && threadIdx.x == 0)
    tied_places = ~0u << __popcll(job.order.range_mask) / 8;
  if (MAY_TIE && __any_sync(ALL_LANES, tied_places)) {
    tied_places = warp_most(tied_places);
    if (lane_id() == 0) atomicOr(&job.control->tied_places, tied_places);
  }
}

DEVICE void add_to_bins(const uint4 *counters, uint64_t *bins) {
  for (unsigned bin = threadIdx.x; bin < PLACES * BINS; bin += THREADS) {
    Index sum = 0;
#pragma unroll
    for (unsigned j = 0; j < COPIES / 4; j++) {
      const uint4 four =
          counters[bin * (COPIES / 4) + (j + lane_id() * COPIES / 32) % (COPIES / 4)];
      sum += (Index)four.x + four.y + four.z + four.w;
    }
    if (sum) atomicAdd((unsigned long long *)bins + bin, (unsigned long long)sum);
  }
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    strake_kernel(const __grid_constant__ strake_sort_arguments job) {
  extern __shared__ uint4 counters[];
  __shared__ bool is_last;
  let_next_kernel_start();
  const Index n = limited(job.n, job.limit);
  for (unsigned i = threadIdx.x; i < SHARED_BYTES / 16; i += THREADS) counters[i] = {};
  const Index tiles = HAS_LIMIT ? (n + job.tile_items - 1) / job.tile_items : job.tiles;
  for (Index i = blockIdx.x * THREADS + threadIdx.x; i < tiles * (BINS * sizeof(Index) / 16);
       i += gridDim.x * THREADS)
    ((uint4 *)status_of(job))[i] = {};
  __syncthreads();
  count_digits(job, n, (uint32_t *)counters);
  __syncthreads();
  add_to_bins(counters, job.control->bins[0]);
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(&job.control->arrived, 1u) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last) make_plan(job, n, counters);
}
