/* A histogram's output, to which all blocks add.
 *   OUT_BYTES  in one of its items */
using Sum = STRAKE_EITHER(OUT_BYTES == 8, unsigned long long, uint32_t);

DEVICE Sum *sum_of(const strake_histogram_arguments &job, uint64_t bin) {
  return (Sum *)(job.out + (int64_t)bin * job.out_stride);
}

/* Called by the whole grid. */
DEVICE void clear_sums(const strake_histogram_arguments &job) {
#pragma unroll 1
  for (uint64_t bin = blockIdx.x * THREADS + threadIdx.x; bin < job.bins;
       bin += gridDim.x * THREADS)
    *sum_of(job, bin) = 0;
}

DEVICE void add_to_sum(const strake_histogram_arguments &job, uint64_t bin, Sum addend) {
  if (bin < job.bins && addend) atomicAdd(sum_of(job, bin), addend);
}
