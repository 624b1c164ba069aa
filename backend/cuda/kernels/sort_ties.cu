/* The shortcut for 8-byte keys that are unevenly spread, such as doubles. After the passes, the few
 * keys that agree on the top places are neighbours, and each finds its own place among them. */

/* How far item i moves. False if the sort's budget for long searches is spent. */
DEVICE bool find_move(const strake_sort_arguments &job, int n, int i, Key code, Key low_bits,
                      int &move) {
  const auto code_at = [&](int at) INLINED { return *(const Key *)(spare_of(job) + at).keys; };
  bool goes_left = i < n, goes_right = i < n;
  move = 0;
#pragma unroll 1
  for (int step = 1; __any_sync(ALL_LANES, goes_left || goes_right); step++) {
    const Key left = goes_left && i >= step ? code_at(i - step) : ~code;
    const Key right = goes_right && i + step < n ? code_at(i + step) : ~code;
    goes_left = (left ^ code) <= low_bits;
    goes_right = (right ^ code) <= low_bits;
    move += (goes_right && right < code) - (goes_left && left > code);
    if (step % 32 == 0 &&
        uniform(lane_id() ? 0 : atomicAdd(&job.control->tie_work, 1u)) > n / 4096 + 64)
      return false;
  }
  return true;
}

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_sort_arguments job) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  const strake_sort_round &round = job.control->round[0];
  if (round.finish != STRAKE_SORT_TIES) return;
  const Key low_bits = ~(KEY_ONES << 8 * round.place[0]);
  const int n = limited(job.n, job.limit);
  for (int base = blockIdx.x * THREADS * ITEMS; base < n; base += gridDim.x * THREADS * ITEMS) {
    Item item[ITEMS];
#pragma unroll
    for (int j = 0; j < ITEMS; j++)
      item[j] = (spare_of(job) + least<int>(base + j * THREADS + threadIdx.x, n - 1)).load();
#pragma unroll
    for (int j = 0; j < ITEMS; j++) {
      const int i = base + j * THREADS + threadIdx.x;
      int move;
      if (!find_move(job, n, i, item[j].key(), low_bits, move))
        return store_relaxed(&job.control->start_over, 1u);
      (output_of(job) + (i + move))
          .store_when(i < n, decode(job.order, item[j].key()), item[j].value());
    }
  }
}
