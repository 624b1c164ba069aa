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

/* For a grid that may be a few times too small: each block takes adjacent steps. Memory is read
 * faster so than by steps that are a grid apart. */
template <class Body>
DEVICE void blocked_for(size_t count, const Body &body) {
  if (blockIdx.x * BLOCK_ITEMS >= count) return;
  /* A 64-bit division would delay every block's first load. */
  const size_t steps = (count + BLOCK_ITEMS - 1) / BLOCK_ITEMS + gridDim.x - 1;
  const size_t share =
      (steps >> 32 ? steps / gridDim.x : (uint32_t)steps / gridDim.x) * BLOCK_ITEMS;
  strided_for(blockIdx.x * share, BLOCK_ITEMS, least(count, (blockIdx.x + 1) * share), body);
}
