#if __has_include(<cub/device/device_topk.cuh>)
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_topk.cuh>
#endif

#include "gpu/peers/support.cuh"

namespace bench::gpu {

// It can neither sort its output nor break ties in a fixed way, so it does less than Strake.
template <int copy>
void Peers<copy>::add([[maybe_unused]] Race &race, [[maybe_unused]] const Device &device,
                      [[maybe_unused]] const TopKJob &job) {
#if CUB_VERSION >= 300200
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    namespace execution = cuda::execution;
    const cuda::std::execution::env settings{
        cuda::stream_ref{device.stream()},
        execution::require(execution::determinism::not_guaranteed,
                           execution::output_ordering::unsorted)};
    return cub::DeviceTopK::MaxPairs(scratch, bytes, job.keys.data(turn), job.top_keys.data(0),
                                     thrust::counting_iterator<uint32_t>(0),
                                     job.top_indices.data(0), narrow_count(job.keys.size()),
                                     narrow_count(job.top_keys.size()), settings);
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
#endif
}

BENCH_PEERS_FOR(TopKJob);

}  // namespace bench::gpu
