/* A gather of scattered values reads a whole access of memory for each. So this first copies them,
 * with each tile roughly in sorted order. Values that share an access are then gathered at about
 * one time, and all but the first come from L2. The passes carry their places in the copy.
 *   UNIT_BYTES, ITEM_UNITS  a value is ITEM_UNITS pieces of UNIT_BYTES bytes */
constexpr unsigned TILE = THREADS * ITEMS, PIECES = ITEMS * ITEM_UNITS;
static_assert(THREADS == BINS);
using Piece = Unit<UNIT_BYTES>;

/* Which 256th of the output a key goes to, if its top two places are independent. */
struct Parts {
  float top_starts[BINS + 1], next_starts[BINS];
  uint32_t top;

  /* Called by the whole block. */
  DEVICE void prepare(const strake_sort_arguments &job) {
    const strake_sort_round &round = job.control->round[0];
    const uint32_t place = round.place[round.passes - 1];
    const float share = 1.0f / job.n;
    top_starts[threadIdx.x] = BINS * share * (uint32_t)job.control->bins[place][threadIdx.x];
    next_starts[threadIdx.x] =
        place ? share * (uint32_t)job.control->bins[place - 1][threadIdx.x] : 0;
    if (threadIdx.x == 0) top_starts[BINS] = BINS, top = place;
    __syncthreads();
  }

  DEVICE uint32_t of(const strake_sort_order &order, Key key) const {
    const Key rank = rank_of(order, encode(order, key));
    const float *start = top_starts + digit(rank, top);
    const float within = next_starts[digit(rank, most(top, 1u) - 1)];
    return least<uint32_t>(start[0] + (start[1] - start[0]) * within, BINS - 1);
  }
};

DEVICE Key key_at(const strake_sort_arguments &job, uint32_t i) {
  return load_global<KEY_BYTES>(job.keys + (size_t)i * KEY_BYTES);
}

/* Called by the whole block. Each thread's items go to `places` in the tile, in order of part. */
DEVICE void rank_tile(const strake_sort_arguments &job, const Parts &parts, uint32_t first,
                      uint32_t count, uint16_t *places) {
  __shared__ uint32_t starts[BINS], warp_totals[THREADS / 32];
  Key keys[ITEMS];
#pragma unroll
  for (unsigned j = 0; j < ITEMS; j++)
    keys[j] = key_at(job, first + least(j * THREADS + threadIdx.x, count - 1));
  starts[threadIdx.x] = 0;
  __syncthreads();
  uint32_t ranked[ITEMS];
#pragma unroll
  for (unsigned j = 0; j < ITEMS; j++) {
    const uint32_t part = parts.of(job.order, keys[j]);
    ranked[j] = atomicAdd(&starts[part], j * THREADS + threadIdx.x < count) * BINS + part;
  }
  __syncthreads();
  const uint32_t own = starts[threadIdx.x], through = warp_inclusive_sum(own);
  if (lane_id() == 31) warp_totals[threadIdx.x / 32] = through;
  __syncthreads();
  starts[threadIdx.x] =
      through - own + warp_sum(lane_id() < threadIdx.x / 32 ? warp_totals[lane_id()] : 0);
  __syncthreads();
#pragma unroll
  for (unsigned j = 0; j < ITEMS; j++)
    places[j * THREADS + threadIdx.x] = starts[ranked[j] % BINS] + ranked[j] / BINS;
  __syncthreads();
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_sort_arguments job,
                  const __grid_constant__ strake_arrange_arguments arrange) {
  extern __shared__ uint4 memory[];
  __shared__ Parts parts;
  __shared__ uint16_t places[TILE];
  const uint32_t n = job.n, sampled = threadIdx.x * (n / THREADS - 1);
  const Key one = key_at(job, sampled), next = key_at(job, sampled + 1);
  wait_for_previous_kernel();
  let_next_kernel_start();
  parts.prepare(job);

  /* All blocks decide alike. Unless most neighbours go far apart, the gather does as well alone. */
  const bool are_apart = abs((int)(parts.of(job.order, one) - parts.of(job.order, next))) > 8;
  const bool is_arranged = __syncthreads_count(are_apart) > THREADS * 4 / 5 || arrange.is_in_place;
  if (blockIdx.x == 0 && threadIdx.x == 0) job.control->is_arranged = is_arranged;
  if (!is_arranged) return;

  Piece *const stage = (Piece *)memory;
#pragma unroll 1
  for (uint32_t first = blockIdx.x * TILE; first < n; first += gridDim.x * TILE) {
    const uint32_t count = least(n - first, TILE), pieces = count * ITEM_UNITS;
    const size_t first_piece = (size_t)first * ITEM_UNITS;
    Piece held[PIECES];
#pragma unroll
    for (unsigned j = 0; j < PIECES; j++)
      held[j] = ((const Piece *)arrange.values +
                 first_piece)[least(j * THREADS + threadIdx.x, pieces - 1)];
    rank_tile(job, parts, first, count, places);
#pragma unroll
    for (unsigned j = 0; j < PIECES; j++) {
      const uint32_t i = j * THREADS + threadIdx.x;
      if (i < pieces) stage[places[i / ITEM_UNITS] * ITEM_UNITS + i % ITEM_UNITS] = held[j];
      if (j < ITEMS && i < count) ((uint32_t *)job.values)[first + i] = first + places[i];
    }
    __syncthreads();
#pragma unroll
    for (unsigned j = 0; j < PIECES; j++) {
      const uint32_t i = j * THREADS + threadIdx.x;
      if (i < pieces) ((Piece *)arrange.copy + first_piece)[i] = stage[i];
    }
  }
}
