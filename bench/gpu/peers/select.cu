#include <thrust/partition.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

#include "gpu/peers/support.cuh"
#include "problems/selection.h"

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const UniqueJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceSelect::Unique(scratch, bytes, job.in.data(turn), job.out.data(turn),
                                     job.count, narrow_count(job.in.size()), device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const FlaggedJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceSelect::Flagged(scratch, bytes, job.in.data(turn), job.flags.data(turn),
                                      job.out.data(turn), job.count, narrow_count(job.in.size()),
                                      device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const PartitionJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DevicePartition::If(scratch, bytes, job.in.data(turn), job.out.data(turn),
                                    job.count, narrow_count(job.in.size()), IsOdd{},
                                    device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const StablePartitionJob &job) {
  race.add_rival("thrust " + version(), [=, &device,
                                         scratch = std::make_shared<Scratch>()](size_t) {
    thrust::stable_partition(thrust_on(device, *scratch), job.items, job.items + job.n, IsOdd{});
  });
}

BENCH_PEERS_FOR(UniqueJob);
BENCH_PEERS_FOR(FlaggedJob);
BENCH_PEERS_FOR(PartitionJob);
BENCH_PEERS_FOR(StablePartitionJob);

}  // namespace bench::gpu
