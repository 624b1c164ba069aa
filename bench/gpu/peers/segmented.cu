#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const ScanByKeyJob &job) {
  const Call call = with_cub_scratch([=, &device](void *scratch, size_t &bytes, size_t) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, job.keys, job.in, job.out,
                                              narrow_count(job.n), cuda::std::equal_to<>{},
                                              device.stream());
  });
  if (job.is_rival) {
    race.add_rival("cub " + version(), call);
  } else {
    race.add_peer("cub " + version(), call);
  }
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const ReduceJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t) {
    if (!job.offsets)
      return cub::DeviceReduce::Sum(scratch, bytes, job.in, job.out, narrow_count(job.n),
                                    device.stream());
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.in, job.out,
                                           narrow_count(job.segments), job.offsets, job.offsets + 1,
                                           device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(ScanByKeyJob);
BENCH_PEERS_FOR(ReduceJob);

}  // namespace bench::gpu
