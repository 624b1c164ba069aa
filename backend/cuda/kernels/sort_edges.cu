/* Finds where windows and buckets start, in keys that the passes have sorted by the top places. */

/* Where the window of codes from `origin` starts. Each step cuts its bin in WAYS. Other blocks may
 * be sorting the output, but they move no key across a window's edge. */
template <unsigned WAYS>
DEVICE uint32_t find_start(const strake_sort_arguments &job, uint32_t n, Key origin) {
  const strake_sort_round &round = job.control->round[0];
  const uint32_t top = round.place[round.passes - 1], bin = digit(origin, top);
  uint32_t low = job.control->bins[top][bin];
  uint32_t high = round.passes == 1 ? low : bin < BINS - 1 ? job.control->bins[top][bin + 1] : n;
  const bool is_in_output = round.ends_in_output;
  while (low < high) {
    const uint32_t step = (high - low) / WAYS + 1;
    uint32_t below = 0;
    Key found[WAYS - 1];
#pragma unroll
    for (unsigned j = 0; j < WAYS - 1; j++) {
      const uint32_t i = least(low + (j + 1) * step, high) - 1;
      found[j] = load_relaxed(
          (const Key *)(is_in_output ? (output_of(job) + i).keys : (spare_of(job) + i).keys));
    }
#pragma unroll
    for (const Key key : found) below += (is_in_output ? encode(job.order, key) : key) < origin;
    low = least(low + below * step, high);
    high = least(low + step - 1, high);
  }
  return low;
}

/* Called by the whole grid. It gives up here if a bucket is too full, since the gather that would
 * find that out comes after round 1. */
DEVICE void list_buckets(const strake_sort_arguments &job) {
  const strake_sort_round &round = job.control->round[0];
  const uint32_t n = job.n;
  for (uint32_t bucket = threadIdx.x * gridDim.x + blockIdx.x; bucket <= round.windows;
       bucket += gridDim.x * THREADS) {
    const Key origin = round.base + bucket * BINS;
    const uint32_t start = bucket < round.windows ? find_start<4>(job, n, origin) : n;
    bucket_starts_of(job)[bucket] = start;
    if (n - start <= STRAKE_BUCKET_ROOM) continue;
    const Key past = load_global<KEY_BYTES>((output_of(job) + start + STRAKE_BUCKET_ROOM).keys);
    if (encode(job.order, past) - origin < BINS) store_relaxed(&job.control->start_over, 1u);
  }
}
