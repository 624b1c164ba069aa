/* Sorts up to THREADS * ITEMS items in one block, with a pass through shared memory for each place
 * on which they differ. Padding has the last digit in every pass, so it stays behind the items. */
constexpr unsigned WARPS = THREADS / 32;

struct Shared {
  Item stage[THREADS * ITEMS];
  BlockRanks ranks;
  Key differing[WARPS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

struct BlockSort {
  const strake_sort_arguments &job;
  Shared &s;
  const uint32_t n, warp;
  const uint32_t rows = (n + THREADS - 1) / THREADS, first = warp * 32 * rows + lane_id();
  Item item[ITEMS];

  template <class Visit>
  DEVICE void for_each_row(const Visit &visit) {
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++) {
      if (j >= rows) break;
      visit(j, first + 32 * j);
    }
  }

  /* Returns the bits on which the ranks differ. */
  DEVICE Key load() {
    const Arrays from = {(char *)job.keys, (char *)job.values};
    const Key some_key = load_global<KEY_BYTES>(job.keys);
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++) {
      const uint32_t i = least(first + 32 * j, n - 1);
      if (j < rows)
        item[j] = item_of(load_global<KEY_BYTES>((from + i).keys),
                          VALUE_BYTES && job.values ? load_value((from + i).values) : i);
    }
    const Key some_rank = rank_of(job.order, encode(job.order, some_key));
    Key differing = 0;
    for_each_row([&](unsigned j, uint32_t) INLINED {
      item[j].set_key(encode(job.order, item[j].key()));
      differing |= rank_of(job.order, item[j].key()) ^ some_rank;
    });
    const auto either = [](Key a, Key b) { return a | b; };
    differing = warp_reduce(differing, either);
    if (lane_id() == 0) s.differing[warp] = differing;
    __syncthreads();
    return warp_reduce(s.differing[lane_id() % WARPS], either);
  }

  DEVICE void pass(uint32_t place) {
    s.ranks.clear(warp);
    uint32_t own[ITEMS], ahead[ITEMS];
    for_each_row([&](unsigned j, uint32_t i) INLINED {
      own[j] = i < n ? digit(rank_of(job.order, item[j].key()), place) : BINS - 1;
      ahead[j] = s.ranks.count(warp, own[j]);
    });
    s.ranks.scan(warp);
    for_each_row([&](unsigned j, uint32_t)
                     INLINED { s.stage[s.ranks.cursor[warp][own[j]] + ahead[j]] = item[j]; });
    __syncthreads();
    for_each_row([&](unsigned j, uint32_t i) INLINED { item[j] = s.stage[i]; });
  }

  DEVICE void store() {
    for_each_row([&](unsigned j, uint32_t i) INLINED {
      (output_of(job) + i).store_when(i < n, decode(job.order, item[j].key()), item[j].value());
    });
  }
};

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    strake_kernel(const __grid_constant__ strake_sort_arguments job) {
  extern __shared__ uint4 memory[];
  BlockSort sort = {job, *(Shared *)memory, uniform(limited(job.n, job.limit)),
                    uniform(threadIdx.x / 32)};
  if (sort.n == 0) return;
  const Key differing = sort.load();
#pragma unroll 1
  for (uint32_t place = 0; place < PLACES; place++)
    if (uniform(digit(differing, place))) sort.pass(place);
  sort.store();
}
