// CUB is given keys and offsets ready made, and races in each way that it has.
#include <thrust/iterator/discard_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "gpu/peers/support.cuh"

#if CUB_VERSION >= 300500
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const SegmentedScanJob &job) {
  const Segments segments = job.call_of(0).segments;
  const auto by_key = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const SegmentedCall call = job.call_of(turn);
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, call.keys, call.in, call.out,
                                              narrow_count(segments.items()),
                                              cuda::std::equal_to<>{}, device.stream());
  };
  race.add_rival("cub-keys " + version(), with_cub_scratch(by_key));
#if CUB_VERSION >= 300500
  if (job.call_of(0).bounds == Bounds::keys) return;
  const auto by_offset = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const SegmentedCall call = job.call_of(turn);
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        scratch, bytes, call.in, call.out, call.offsets, call.offsets + 1,
        narrow_count(segments.count()), device.stream());
  };
  race.add_rival("cub-offsets " + version(), with_cub_scratch(by_offset));
#endif
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const SegmentedReduceJob &job) {
  const Segments segments = job.call_of(0).segments;
  const int32_t n = narrow_count(segments.items()), count = narrow_count(segments.count());
  const auto add_way = [&](const std::string &name, auto way) {
    race.add_rival(name + version(),
                   with_cub_scratch([=](void *scratch, size_t &bytes, size_t turn) {
                     return way(scratch, bytes, job.call_of(turn));
                   }));
  };
  const cudaStream_t stream = device.stream();
  if (job.call_of(0).bounds == Bounds::none)
    return add_way("cub ", [=](void *scratch, size_t &bytes, const SegmentedCall &call) {
      return cub::DeviceReduce::Sum(scratch, bytes, call.in, call.out, n, stream);
    });
  add_way("cub-offsets ", [=](void *scratch, size_t &bytes, const SegmentedCall &call) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, call.in, call.out, count, call.offsets,
                                           call.offsets + 1, stream);
  });
  add_way("cub-keys ",
          [=, runs = allocate(sizeof n)](void *scratch, size_t &bytes, const SegmentedCall &call) {
            return cub::DeviceReduce::ReduceByKey(
                scratch, bytes, call.keys, thrust::make_discard_iterator(), call.in, call.out,
                reinterpret_cast<int32_t *>(runs.get()), cuda::std::plus<>{}, n, stream);
          });
#if CUB_VERSION >= 300500
  if (!segments.row_length()) return;
  // It takes only whole rows, so a short last one is a call of its own.
  const int32_t length = narrow_count(segments.row_length()), whole = n / length;
  add_way("cub-rows ", [=](void *scratch, size_t &bytes, const SegmentedCall &call) {
    size_t last_bytes = bytes;
    if (whole < count)
      check_cuda(cub::DeviceSegmentedReduce::Sum(scratch, last_bytes, call.in + whole * length,
                                                 call.out + whole, 1, n % length, stream));
    const cudaError_t error =
        cub::DeviceSegmentedReduce::Sum(scratch, bytes, call.in, call.out, whole, length, stream);
    bytes = std::max(bytes, last_bytes);
    return error;
  });
#endif
}

BENCH_PEERS_FOR(SegmentedScanJob);
BENCH_PEERS_FOR(SegmentedReduceJob);

}  // namespace bench::gpu
