#include <cub/device/device_radix_sort.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
template <class Key, bool has_values>
void Peers<copy>::add(Race &race, const Device &device, const SortJob<Key, has_values> &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    constexpr int key_bits = 8 * sizeof(Key);
    const int32_t n = narrow_count(job.keys.size());
    Key *keys = job.keys.data(turn), *sorted_keys = job.sorted_keys.data(turn);
    if constexpr (has_values) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys,
                                             job.values.data(turn), job.sorted_values.data(turn), n,
                                             0, key_bits, device.stream());
    } else {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted_keys, n, 0, key_bits,
                                            device.stream());
    }
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(SortJob<uint32_t, false>);
BENCH_PEERS_FOR(SortJob<int32_t, false>);
BENCH_PEERS_FOR(SortJob<uint64_t, false>);
BENCH_PEERS_FOR(SortJob<float, false>);
BENCH_PEERS_FOR(SortJob<double, false>);
BENCH_PEERS_FOR(SortJob<uint32_t, true>);
BENCH_PEERS_FOR(SortJob<float, true>);

}  // namespace bench::gpu
