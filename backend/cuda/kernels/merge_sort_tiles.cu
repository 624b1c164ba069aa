/* Gives each block its tiles: whole rows, or the segments of a span and then tiles of long ones. */
DEVICE Tile tile_of_rows(const Job &job) {
  if (job.row_tiles) return long_tile(job, blockIdx.x);
  const uint64_t items = job.tile_rows * job.row_length, first = blockIdx.x * items;
  return short_tile(first, least<uint64_t>(first + items, count_items(job)));
}

/* A span's last segment is a tile of its own if they do not all fit in one. */
DEVICE Tile tile_of_span(const Job &job, bool is_second) {
  const strake_segment_span span = job.spans[blockIdx.x];
  const Index cut = span.end <= span.first + CAPACITY ? span.end : span.last;
  return is_second ? short_tile(cut, span.end) : short_tile(span.first, cut);
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ Job job VIEW_PARAMETERS) {
  extern __shared__ uint4 memory[];
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Order order = {job, Views{VIEW_ARGUMENTS}.read(0)};
  if constexpr (BY_OFFSETS) {
    const uint32_t long_tiles = count_long_tiles(job);
    if (job.control->has_wrong_offsets) return;
#pragma unroll 1
    for (uint32_t step = 0, number = blockIdx.x; step < 2 || number < long_tiles; step++) {
      const Tile tile = step < 2 ? tile_of_span(job, step) : long_tile(job, number);
      if (step >= 2) number += gridDim.x;
      if (tile.count == 0) continue;
      if (step) __syncthreads();
      TileSort{job, order, *(Shared *)memory, tile}.run();
    }
  } else {
    if (job.control && blockIdx.x == 0 && threadIdx.x == 0) job.control->has_no_order = 0;
    const Tile tile = tile_of_rows(job);
    if (tile.count) TileSort{job, order, *(Shared *)memory, tile}.run();
  }
}
