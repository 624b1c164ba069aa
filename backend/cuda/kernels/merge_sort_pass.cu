/* One pass over the long segments. A block loads a tile's part of each run, and merges them in
 * pairs until there is one. */
struct Shared {
  Stage stage;
  uint32_t run_start[WAYS + 1];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

DEVICE void load_runs(const Order &order, Shared &s, const strake_tile_split &split,
                      bool only_copies) {
  const strake_item_places from = order.job.buffers[split.passes_left % 2];
  const uint32_t count = split.count;
  const Index own_first = split.to;
  uint32_t start[WAYS + 1] = {};
  Index first[WAYS];
#pragma unroll
  for (unsigned k = 0; k < WAYS; k++) {
    first[k] = split.from[k];
    start[k + 1] = split.end[k];
    if (only_copies) first[k] = own_first, start[k + 1] = count;
  }
  if (threadIdx.x == 0)
#pragma unroll
    for (unsigned k = 0; k <= WAYS; k++) s.run_start[k] = start[k];
#pragma unroll
  for (unsigned k = 0; k < WAYS; k++) {
    const auto place = [&](uint32_t i) INLINED { return start[k] + i; };
    const Mover<decltype(place)> mover = {order, s.stage, first[k], start[k + 1] - start[k], place};
    mover.load<MovedKey, MovedValue, !BUFFERS_HOLD_CODES>(from);
  }
}

/* Asks L2 for a later tile's runs, a thread to each. */
DEVICE void prefetch_runs(const Job &job, const strake_tile_split &split, uint32_t k) {
  if (!split.count) return;
  const uint32_t count = split.end[k] - (k ? split.end[k - 1] : 0);
  const strake_item_places &from = job.buffers[split.passes_left % 2];
  if (count < 32) return;
  prefetch(address_of<MovedKey>(from.keys, split.from[k]), count * MovedKey::BYTES);
  if (MovedValue::BYTES)
    prefetch(address_of<MovedValue>(from.values, split.from[k]), count * MovedValue::BYTES);
}

/* Each merge of `width` runs with the next gets whole threads. A tile leaves room for that. */
DEVICE MergePart part_of_round(const Shared &s, uint32_t width) {
  MergePart part = {};
  uint32_t thread = threadIdx.x;
#pragma unroll 1
  for (uint32_t k = 0; k < WAYS; k += 2 * width) {
    const uint32_t first = s.run_start[k], middle = s.run_start[k + width];
    const uint32_t end = s.run_start[k + 2 * width];
    const uint32_t threads = (end - first + ITEMS - 1) / ITEMS, start = first + thread * ITEMS;
    if (thread < threads && first < middle && middle < end)
      part = {first, middle, end, start, min(end - start, ITEMS)};
    thread -= threads; /* wraps, once the thread has its merge */
  }
  return part;
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ Job job VIEW_PARAMETERS) {
  extern __shared__ uint4 memory[];
  Shared &s = *(Shared *)memory;
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Order order = {job, Views{VIEW_ARGUMENTS}.read(0)};
  const uint32_t tiles = count_tiles_of_pass(job);
  const bool only_copies = STRAKE_HAS_LESS && job.control->has_no_order;
#pragma unroll 1
  for (uint32_t number = blockIdx.x; number < tiles; number += gridDim.x) {
    const strake_tile_split &split = job.splits[number];
    const uint32_t count = split.count, passes_left = split.passes_left;
    const Index to = split.to;
    if (count == 0) continue;
    if (number != blockIdx.x) __syncthreads();
    load_runs(order, s, split, only_copies);
    if (threadIdx.x < WAYS && job.prefetch_tiles && job.prefetch_tiles < tiles - number &&
        !only_copies)
      prefetch_runs(job, job.splits[number + job.prefetch_tiles], threadIdx.x);
    finish_loads();
#pragma unroll 1
    for (uint32_t width = 1; width < WAYS; width *= 2) {
      __syncthreads();
      merge(order, s.stage, part_of_round(s, width), false);
    }
    __syncthreads();
    const auto place = [](uint32_t i) INLINED { return i; };
    Mover<decltype(place)>{order, s.stage, to, count, place}.write(passes_left);
  }
}
