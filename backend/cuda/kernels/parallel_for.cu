/* Runs body.store(i, body.load(i)) for each i below `count`. A thread issues all UNROLL loads
 * before its first store, to keep many bytes in flight. */
template <class Body>
DEVICE void parallel_for(size_t count, const Body &body) {
  constexpr size_t BLOCK_ITEMS = THREADS * UNROLL;
#if HAS_LIMIT == 2
  const uint32_t steps = ((uint32_t)((count + BLOCK_ITEMS - 1) / BLOCK_ITEMS) + gridDim.x - 1) / gridDim.x;
  const size_t begin = (size_t)blockIdx.x * steps * BLOCK_ITEMS, stop = least(count, begin + steps * BLOCK_ITEMS);
#pragma unroll 1
  for (size_t start = begin; start < stop; start += BLOCK_ITEMS) {
#else
#pragma unroll 1
  for (size_t start = blockIdx.x * BLOCK_ITEMS; start < count; start += gridDim.x * BLOCK_ITEMS) {
#endif
    const size_t first = start + threadIdx.x;
    if (UNROLL > 1 && start + BLOCK_ITEMS <= count) {
      decltype(body.load(0)) loaded[UNROLL];
#pragma unroll
      for (unsigned step = 0; step < UNROLL; step++)
        loaded[step] = body.load(first + step * THREADS);
#pragma unroll
      for (unsigned step = 0; step < UNROLL; step++)
        body.store(first + step * THREADS, loaded[step]);
    } else {
#pragma unroll 1
      for (size_t i = first; i < least(count, start + BLOCK_ITEMS); i += THREADS)
        body.store(i, body.load(i));
    }
  }
}
