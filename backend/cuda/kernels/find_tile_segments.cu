/* Finds the segment in which each tile starts, with a thread for each tile. */
extern "C" __global__ void strake_kernel(const __grid_constant__ strake_offset_arguments given) {
  let_next_kernel_start();
  const size_t tile = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > given.tiles) return;
  const size_t item = most<int64_t>(given.origin + tile * given.tile_items, 0);
  given.tile_segments[tile] = SegmentStarts(given).segment_of(item, 0, given.segments - 1);
}
