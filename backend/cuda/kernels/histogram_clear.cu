/* Clears the output while the next kernel starts counting. */
extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_histogram_arguments job) {
  let_next_kernel_start();
  clear_sums(job);
}
