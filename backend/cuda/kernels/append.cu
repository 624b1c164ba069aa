/* Copies one column of a partition's rejected items to the places after the kept ones. Each warp
 * takes WARP_BYTES of them, through shared memory since the two ends are aligned differently.
 *   UNIT_BYTES, ITEM_UNITS  an item is ITEM_UNITS pieces of UNIT_BYTES bytes */
constexpr unsigned ITEM_BYTES = UNIT_BYTES * ITEM_UNITS;

extern "C" __global__ void __launch_bounds__(32 * WARPS)
    strake_kernel(const __grid_constant__ strake_append_arguments job) {
  __shared__ __align__(128) char stages[WARPS][WARP_BYTES + 128];
  __shared__ uint64_t barriers[WARPS];
  const unsigned warp = uniform(threadIdx.x / 32);
  const strake_split split = *job.split;
  const size_t end = split.rejected * ITEM_BYTES;
  const size_t first = ((size_t)blockIdx.x * WARPS + warp) * WARP_BYTES;
  if (first >= end) return;
  const unsigned bytes = least<size_t>(end - first, WARP_BYTES);
  const WarpLoader loader(&barriers[warp], 1);
  loader.copy(stages[warp], job.from + first, bytes, job.from, job.from + end);
  loader.wait();

  char *const to = job.to.data + (int64_t)split.kept * job.to.stride;
  if (job.to.stride == ITEM_BYTES)
    return store_staged<WARP_BYTES, UNIT_BYTES>(to + first, stages[warp], bytes);
  for (unsigned at = UNIT_BYTES * lane_id(); at < bytes; at += 32 * UNIT_BYTES)
    *(Unit<UNIT_BYTES> *)(to + (int64_t)((first + at) / ITEM_BYTES) * job.to.stride +
                          (first + at) % ITEM_BYTES) =
        *(const Unit<UNIT_BYTES> *)(stages[warp] + at);
}
