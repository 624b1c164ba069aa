/* Sorts up to THREADS * ITEMS items in one block, with a pass through shared memory for each place
 * on which they differ. Padding has the last digit in every pass, so it stays behind the items. */
constexpr unsigned WARPS = THREADS / 32;

struct Shared {
  Item stage[THREADS * ITEMS];
  alignas(16) uint32_t cursor[WARPS][BINS + 32]; /* 32 dummies */
  uint32_t warp_total[BINS / 32];
  Key differing[WARPS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES && THREADS >= BINS);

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

  /* Turns each warp's counts into where its items of each digit start. */
  DEVICE void scan_counts() {
    uint32_t count[WARPS], total = 0, end = 0;
    if (warp < BINS / 32) {
#pragma unroll
      for (unsigned w = 0; w < WARPS; w++) total += count[w] = s.cursor[w][threadIdx.x];
      end = warp_inclusive_sum(total);
      if (lane_id() == 31) s.warp_total[warp] = end;
    }
    __syncthreads();
    if (warp >= BINS / 32) return;
    uint32_t start = end - total + warp_sum(lane_id() < warp ? s.warp_total[lane_id()] : 0);
#pragma unroll
    for (unsigned w = 0; w < WARPS; w++) s.cursor[w][threadIdx.x] = start, start += count[w];
  }

  DEVICE void pass(uint32_t place) {
    uint32_t *const cursor = s.cursor[warp];
#pragma unroll
    for (unsigned j = 0; j < BINS / 128; j++) ((uint4 *)cursor)[32 * j + lane_id()] = {};
    __syncwarp();
    uint32_t own[ITEMS], ahead[ITEMS]; /* each item's digit, and the warp's earlier items with it */
    for_each_row([&](unsigned j, uint32_t i) INLINED {
      own[j] = i < n ? digit(rank_of(job.order, item[j].key()), place) : BINS - 1;
      const uint32_t same = lanes_with_byte(own[j]), leader = highest_lane(same);
      const uint32_t in_row = __popc(same & lower_lanes());
      const uint32_t before =
          atomicAdd(cursor + (leader == lane_id() ? own[j] : BINS + lane_id()), in_row + 1);
      __syncwarp();
      ahead[j] = __shfl_sync(ALL_LANES, before, leader) + in_row;
    });
    __syncthreads();
    scan_counts();
    __syncthreads();
    for_each_row([&](unsigned j, uint32_t)
                     INLINED { s.stage[cursor[own[j]] + ahead[j]] = item[j]; });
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
