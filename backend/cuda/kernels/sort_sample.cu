/* The counts of single places cannot show that keys cluster, as Morton codes do. A sample can. */
constexpr unsigned SAMPLES = 2 * THREADS;

struct SampleTable {
  static constexpr unsigned ENTRIES = 2 * SAMPLES;
  uint32_t prefix[ENTRIES], count[ENTRIES];

  /* Returns how many with this prefix came before. No prefix is 0. */
  DEVICE uint32_t add(uint32_t own) {
    for (uint32_t at = __umulhi(own * 0x9E3779B1u, ENTRIES);; at = (at + 1) % ENTRIES) {
      const uint32_t found = atomicCAS(prefix + at, 0, own);
      if (found == 0 || found == own) return atomicAdd(count + at, 1);
    }
  }
};

/* Called by a whole block. Returns the chance that two keys agree on the places from `lowest` up,
 * of which at most three vary; or 0 if it is too small to measure. */
DEVICE float sample_agreement(const strake_sort_arguments &job, uint32_t n, int lowest,
                              SampleTable &table) {
  __shared__ uint32_t agreeing_pairs;
  Key keys[SAMPLES / THREADS];
#pragma unroll
  for (unsigned j = 0; j < SAMPLES / THREADS; j++) {
    uint32_t random = (j * THREADS + threadIdx.x + 1) * 0x9E3779B1u;
    random = (random ^ random >> 15) * 0x85EBCA6Bu;
    keys[j] = load_global<KEY_BYTES>(job.keys + (size_t)__umulhi(random, n) * KEY_BYTES);
  }
  for (unsigned i = threadIdx.x; i < table.ENTRIES; i += THREADS)
    table.prefix[i] = table.count[i] = 0;
  if (threadIdx.x == 0) agreeing_pairs = 0;
  __syncthreads();
  uint32_t pairs = 0;
#pragma unroll
  for (const Key key : keys) pairs += table.add(encode(job.order, key) >> 8 * lowest | 1u << 24);
  if (pairs) atomicAdd(&agreeing_pairs, pairs);
  __syncthreads();
  return agreeing_pairs < 8 ? 0 : agreeing_pairs * (2.0f / SAMPLES / SAMPLES);
}
