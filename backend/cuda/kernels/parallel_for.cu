/* Runs body.store(i, body.load(i)) for each i below `count`. A thread issues all UNROLL loads
 * before its first store, to keep many bytes in flight. */
constexpr size_t BLOCK_ITEMS = THREADS * UNROLL;

/* The block's part: BLOCK_ITEMS from `start`, and from each `step` later. */
template <class Body>
DEVICE void strided_for(size_t start, size_t step, size_t count, const Body &body) {
#pragma unroll 1
  for (; start < count; start += step) {
    const size_t first = start + threadIdx.x;
    if (UNROLL > 1 && start + BLOCK_ITEMS <= count) {
      decltype(body.load(0)) loaded[UNROLL];
#pragma unroll
      for (unsigned j = 0; j < UNROLL; j++) loaded[j] = body.load(first + j * THREADS);
#pragma unroll
      for (unsigned j = 0; j < UNROLL; j++) body.store(first + j * THREADS, loaded[j]);
    } else {
#pragma unroll 1
      for (size_t i = first; i < least(count, start + BLOCK_ITEMS); i += THREADS)
        body.store(i, body.load(i));
    }
  }
}

template <class Body>
DEVICE void parallel_for(size_t count, const Body &body) {
  strided_for(blockIdx.x * BLOCK_ITEMS, gridDim.x * BLOCK_ITEMS, count, body);
}

/* For a grid that may be far too small. Only its first half loops. The rest take one step each, and
 * so keep the GPU full while the last of the long blocks end. */
template <class Body>
DEVICE void tapered_for(size_t count, const Body &body) {
  const size_t steps = (count + BLOCK_ITEMS - 1) / BLOCK_ITEMS;
  const size_t extra = steps - least<size_t>(steps, gridDim.x), looping = (gridDim.x + 1) / 2;
  const bool loops = blockIdx.x < looping;
  strided_for((blockIdx.x + (loops ? 0 : extra)) * BLOCK_ITEMS,
              (loops ? looping : gridDim.x) * BLOCK_ITEMS,
              loops ? least(count, (looping + extra) * BLOCK_ITEMS) : count, body);
}
