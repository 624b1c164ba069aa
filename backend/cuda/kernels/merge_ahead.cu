/* Cuts all of a merge's tiles, with SEARCH_LANES lanes for each. */
extern "C" __global__ void strake_kernel(
    const __grid_constant__ strake_merge_arguments job VIEW_PARAMETERS) {
  let_next_kernel_start();
  const size_t tile = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / SEARCH_LANES;
  if (tile > job.tiles) return;
  const Cut<uint64_t> cut =
      cut_before_tile<SEARCH_LANES>(job, tile, {Views{VIEW_ARGUMENTS}.read(0)});
  if (threadIdx.x % SEARCH_LANES == 0) store_wide(job.cuts + 2 * tile, cut);
}
