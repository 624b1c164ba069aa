/* Finds the bounds of each tile's first needle, with SEARCH_LANES lanes for each. Any further
 * blocks copy samples of the keys to an array that the cache can hold. */

/* Called by whole warps. Needles that are in order read the keys just once, so samples would only
 * add to that. */
DEVICE bool wants_samples(const Search &search) {
  const size_t step = search.n / 32;
  const Held earlier = search.needle(lane_id() * step),
             later = search.needle((lane_id() + 1) * step);
  const unsigned falls = __popc(__ballot_sync(ALL_LANES, search.before(later, earlier)));
  return falls > 4 && falls < 28 && search.sorted_n >= SAMPLE_GAP;
}

DEVICE void take_samples(const Search &search, size_t thread, size_t threads) {
  const bool is_wanted = wants_samples(search);
  if (thread == 0) *search.job.has_samples = is_wanted;
  if (!is_wanted) return;
  constexpr unsigned BATCH = 4, GAP = most(SAMPLE_GAP, 1);
  const size_t count = search.sorted_n / GAP;
#pragma unroll 1
  for (size_t first = thread; first < count; first += BATCH * threads) {
    strake_key keys[BATCH];
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++)
      keys[j] = search.sorted[least(first + j * threads, count - 1) * GAP + GAP - 1];
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++)
      if (first + j * threads < count)
        ((strake_key *)search.job.samples)[first + j * threads] = keys[j];
  }
}

extern "C" __global__ void strake_kernel(
    const __grid_constant__ strake_search_arguments job VIEW_PARAMETERS) {
  let_next_kernel_start();
  const Search search = {job, {Views{VIEW_ARGUMENTS}.read(0)}};
  if (search.n == 0) return;
  if (SAMPLE_GAP && blockIdx.x >= job.bound_blocks)
    return take_samples(search, (size_t)(blockIdx.x - job.bound_blocks) * blockDim.x + threadIdx.x,
                        (size_t)(gridDim.x - job.bound_blocks) * blockDim.x);
  const size_t tile = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / SEARCH_LANES;
  if (tile * job.tile_needles >= search.n + job.tile_needles) return;
  const Held needle = search.needle(tile * job.tile_needles);
  const Place first = search.bound<SEARCH_LANES, FIRST_IS_UPPER>(needle);
  const Place last =
      FIRST_IS_UPPER == LAST_IS_UPPER ? first : search.upper_from<SEARCH_LANES>(first, needle);
  if (threadIdx.x % SEARCH_LANES == 0)
    store_wide(job.bounds + 2 * tile, Pack<uint64_t, 2>{{first, last}});
}
