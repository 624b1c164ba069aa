#if __has_include(<cub/device/device_topk.cuh>)
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_topk.cuh>
#endif

#if __has_include(<cub/device/device_batched_topk.cuh>)
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#endif

#include "gpu/peers/support.cuh"

namespace bench::gpu {
namespace {

#if CUB_VERSION >= 300500
template <class T>
struct RowStart {
  T *first;
  size_t length;
  __host__ __device__ T *operator()(size_t row) const { return first + row * length; }
};

template <class T>
auto rows_of(T *first, size_t length) {
  return cuda::make_transform_iterator(cuda::counting_iterator<size_t>(0),
                                       RowStart<T>{first, length});
}

// It is fastest with sizes that it knows when compiled, and a row must fit a block.
template <int length, int k>
void add_batched(Race &race, const Device &device, const TopKJob &job, const std::string &name) {
  if (job.keys.size() != job.rows * length || job.top_keys.size() != job.rows * k) return;
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    namespace execution = cuda::execution;
    const cuda::std::execution::env settings{
        cuda::stream_ref{device.stream()},
        execution::require(execution::determinism::not_guaranteed,
                           execution::tie_break::unspecified,
                           execution::output_ordering::unsorted)};
    return cub::DeviceBatchedTopK::MaxPairs(
        scratch, bytes, rows_of(job.keys.data(turn), length), rows_of(job.top_keys.data(0), k),
        cuda::make_constant_iterator(cuda::counting_iterator<uint32_t>(0)),
        rows_of(job.top_indices.data(0), k), cuda::args::constant<length>{},
        cuda::args::constant<k>{}, narrow_count(job.rows), settings);
  };
  race.add_rival(name, with_cub_scratch(call));
}
#endif

}  // namespace

// It can neither sort its output nor break ties in a fixed way, so it does less than Strake.
template <int copy>
void Peers<copy>::add([[maybe_unused]] Race &race, [[maybe_unused]] const Device &device,
                      [[maybe_unused]] const TopKJob &job) {
#if CUB_VERSION >= 300500
  add_batched<128, 8>(race, device, job, "cub " + version());
  add_batched<4096, 32>(race, device, job, "cub " + version());
#endif
#if CUB_VERSION >= 300200
  if (job.rows > 1) return;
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
