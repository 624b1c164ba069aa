#include <cub/device/device_adjacent_difference.cuh>
#include <cuda/std/functional>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const DifferenceJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(
        scratch, bytes, job.in.data(turn), job.out.data(turn), narrow_count(job.in.size()),
        cuda::std::minus<>{}, device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(DifferenceJob);

}  // namespace bench::gpu
