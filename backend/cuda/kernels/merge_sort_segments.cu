/* Reads the offsets, a thread to each segment, so that later kernels need not. It checks them, sets
 * a bit for each head, notes the short segments of each span, and lists the tiles of long ones. */
using Job = strake_merge_sort_arguments;

/* Lanes that share a word are neighbours, and only the first of them goes to memory. */
DEVICE void mark_head(const Job &job, bool is_real, ItemIndex start) {
  const ItemIndex word = is_real ? start / 32 : ~(ItemIndex)0;
  uint32_t bits = (uint32_t)is_real << start % 32;
#pragma unroll
  for (unsigned step = 1; step < 32; step *= 2) {
    const uint32_t later = __shfl_down_sync(ALL_LANES, bits, step);
    if (__shfl_down_sync(ALL_LANES, word, step) == word) bits |= later;
  }
  const bool leads = (__shfl_up_sync(ALL_LANES, word, 1) != word) | (lane_id() == 0);
  if (leads && is_real) atomicOr(job.heads + word, bits);
}

/* A span is no longer than a tile, so a long segment is the last that starts in its span. */
DEVICE void note_span(const Job &job, ItemIndex start, ItemIndex end, bool ends_all,
                      bool is_first) {
  const ItemIndex span = start / job.span_items, end_span = end / job.span_items;
  if (is_first) job.spans[span].first = start;
  if (start == end || (span == end_span && !ends_all)) return;
  job.spans[span].last = start;
  job.spans[span].end = end - start > job.tile_items ? start : end;
  if (end_span > span) job.spans[end_span].first = end;
}

/* The warp lists each in turn. Only wrong offsets can overflow the list. */
DEVICE void list_long_segments(const Job &job, ItemIndex own_start, ItemIndex own_length) {
  const bool is_long = own_length > job.tile_items;
  uint32_t own_tiles = 0;
  uint64_t own_place = 0;
  if (is_long) {
    own_tiles = (own_length - 1) / job.tile_items + 1;
    own_place = atomicAdd((unsigned long long *)&job.control->long_tiles, own_tiles);
    atomicMax((unsigned long long *)&job.control->longest, own_length);
  }
  const bool fits = own_place + own_tiles <= job.long_tiles;
  for (uint32_t lanes = __ballot_sync(ALL_LANES, is_long && fits); lanes; lanes &= lanes - 1) {
    const int lane = __ffs(lanes) - 1;
    const ItemIndex start = __shfl_sync(ALL_LANES, own_start, lane);
    const ItemIndex length = __shfl_sync(ALL_LANES, own_length, lane);
    const uint32_t tiles = __shfl_sync(ALL_LANES, own_tiles, lane);
    const uint32_t place = __shfl_sync(ALL_LANES, (uint32_t)own_place, lane);
    for (uint32_t number = lane_id(); number < tiles; number += 32)
      job.long_list[place + number] = {start, length, number};
  }
}

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ Job job,
                  const __grid_constant__ strake_offset_arguments given) {
  let_next_kernel_start();
  const SegmentStarts starts(given);
  const ItemIndex last_end = starts[given.segments];
  for (size_t first = (size_t)blockIdx.x * THREADS; first < given.segments;
       first += (size_t)gridDim.x * THREADS) {
    const size_t segment = first + threadIdx.x;
    const bool exists = segment < given.segments;
    const ItemIndex start = exists ? starts[segment] : 0, end = exists ? starts[segment + 1] : 0;
    const bool is_wrong = start > end || end > job.n, is_real = exists && !is_wrong;
    if (is_wrong) job.control->has_wrong_offsets = 1;
    mark_head(job, is_real, start);
    if (is_real) note_span(job, start, end, end == last_end, segment == 0);
    list_long_segments(job, start, is_real ? end - start : 0);
  }
}
