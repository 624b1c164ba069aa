/* Gives every segment the total of an empty one. The scan then overwrites those that have items. */
struct StoreTotal {
  TotalView totals;
  const InitView &init;
  DEVICE bool load(size_t) const { return true; }
  DEVICE void store(size_t i, bool) const { set_empty_total(totals[i], init); }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_scan_arguments arguments,
                  const __grid_constant__ InitView init) {
  let_next_kernel_start();
  parallel_for(arguments.segments, StoreTotal{totals_of(arguments), init});
  if (blockIdx.x == gridDim.x - 1) wait_for_previous_kernel();
}
