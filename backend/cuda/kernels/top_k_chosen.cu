/* Stores the items that a sort has put first in each segment. */
extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_top_k_arguments job) {
  for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < job.segments * job.k;
       i += (size_t)gridDim.x * THREADS) {
    const size_t segment = i / job.k, j = i - segment * job.k;
    const Span span = span_of(job, segment);
    if (j < span.length)
      store_item(job, segment * job.pitch + j, span,
                 integer_at(job.chosen, job.chosen_are_in_rows ? i : span.first + j));
  }
}
