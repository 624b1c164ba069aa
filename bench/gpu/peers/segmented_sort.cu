#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

// Floats go with their positions, and integers alone. Only integers also meet the radix sort, which
// is slow to compile.
template <int copy>
template <class Key>
void Peers<copy>::add(Race &race, const Device &device, const SegmentedSortJob<Key> &job) {
  constexpr bool has_values = std::is_floating_point_v<Key>;
  const SegmentedSortCall<Key> call = job.call;
  const int32_t n = narrow_count(call.n), segments = narrow_count(call.segments);
  const auto by_length = [=, &device](void *scratch, size_t &bytes, size_t) {
    if constexpr (has_values) {
      return cub::DeviceSegmentedSort::StableSortPairs(
          scratch, bytes, call.keys, call.sorted_keys, job.given_positions, call.positions, n,
          segments, call.offsets, call.offsets + 1, device.stream());
    } else {
      return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, call.keys, call.sorted_keys,
                                                      n, segments, call.offsets, call.offsets + 1,
                                                      device.stream());
    }
  };
  race.add_rival("cub " + version(), with_cub_scratch(by_length));
  if constexpr (!has_values) {
    const auto by_radix = [=, &device](void *scratch, size_t &bytes, size_t) {
      return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, call.keys, call.sorted_keys, n,
                                                     segments, call.offsets, call.offsets + 1, 0,
                                                     8 * sizeof(Key), device.stream());
    };
    race.add_rival("cub-radix " + version(), with_cub_scratch(by_radix));
  }
}

BENCH_PEERS_FOR(SegmentedSortJob<uint32_t>);
BENCH_PEERS_FOR(SegmentedSortJob<float>);

}  // namespace bench::gpu
