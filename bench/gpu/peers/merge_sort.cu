#include <cub/device/device_merge_sort.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
template <class Key>
void Peers<copy>::add(Race &race, const Device &device, const MergeSortJob<Key> &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceMergeSort::StableSortKeysCopy(
        scratch, bytes, job.keys.data(turn), job.sorted_keys.data(turn),
        narrow_count(job.keys.size()), ComesBefore{}, device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(MergeSortJob<uint32_t>);
BENCH_PEERS_FOR(MergeSortJob<uint64_t>);
BENCH_PEERS_FOR(MergeSortJob<Event>);

}  // namespace bench::gpu
