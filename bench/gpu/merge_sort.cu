// Sorts by a comparator, by offsets and in rows, checked bit for bit against CUB's stable ones. A
// cell's size is that of its keys.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"

namespace bench::gpu {
namespace {

constexpr size_t merge_sort_items = size_t{1} << 26;

// What CUB wrote to an output.
template <class T>
class Reference {
 public:
  Reference(const Device &device, const Array<T> &output)
      : device_(device), output_(output), copy_(device, output.size(), 0, Cache::warm) {
    check_cuda(cudaMemcpyAsync(copy_.data(0), output.data(0), output.bytes(),
                               cudaMemcpyDeviceToDevice, device.stream()));
  }

  bool is_met() const {
    const auto *x = reinterpret_cast<const uint32_t *>(output_.data(0));
    const auto *y = reinterpret_cast<const uint32_t *>(copy_.data(0));
    return all_indices(device_, copy_.bytes() / sizeof *x,
                       [=] __device__(size_t i) { return x[i] == y[i]; });
  }

 private:
  const Device &device_;
  const Array<T> &output_;
  Array<T> copy_;
};

// The largest sorts take milliseconds, and vary little.
Timing merge_sort_timing(const Device &device, size_t n) {
  Timing timing = device.device_timing();
  if (n == merge_sort_items) timing.rounds = 5;
  return timing;
}

template <class Keys>
Result measure_sort_by_less(const Device &device, size_t n) {
  using Key = std::invoke_result_t<Keys, size_t>;
  const Array<Key> keys(device, n), sorted(device, n);
  keys.generate(Keys{});
  Race race;
  add_cccl_peers(race, device, MergeSortJob<Key>{keys, sorted});
  race.peers.front().call(0);
  const Reference<Key> reference(device, sorted);
  race.reset = [&] { sorted.spoil(); };
  race.is_correct = [&] { return reference.is_met(); };
  race.strake = [&](size_t turn) {
    sort_by_less(device.policy(), n, keys.data(turn), sorted.data(turn));
  };
  return race.run(merge_sort_timing(device, n));
}

struct RowPositions {
  size_t length;
  __device__ int64_t operator()(size_t i) const { return static_cast<int64_t>(i % length); }
};

// Floats are an argsort of rows, for which CUB is given the offsets and positions ready made.
// bench/torch_sort.py times PyTorch on the same rows.
template <class Key, template <class> class Keys>
Result measure_segmented_sort(const Device &device, const std::vector<int32_t> &starts) {
  constexpr bool is_argsort = std::is_floating_point_v<Key>;
  const size_t n = static_cast<size_t>(starts.back()), segments = starts.size() - 1;
  const Array<Key> keys(device, n, 0, Cache::warm), sorted(device, n, 0, Cache::warm);
  const Array<int64_t> given(device, is_argsort ? n : 1, 0, Cache::warm);
  const Array<int64_t> positions(device, given.size(), 0, Cache::warm);
  const Array<int32_t> offsets(device, starts.size(), 0, Cache::warm);
  keys.generate(Keys<Key>{});
  given.generate(RowPositions{n / segments});
  positions.spoil();
  check_cuda(cudaMemcpyAsync(offsets.data(0), starts.data(), offsets.bytes(),
                             cudaMemcpyHostToDevice, device.stream()));
  const SegmentedSortCall<Key> call = {n,
                                       segments,
                                       offsets.data(0),
                                       keys.data(0),
                                       sorted.data(0),
                                       is_argsort ? positions.data(0) : nullptr};
  Race race;
  add_cccl_peers(race, device, SegmentedSortJob<Key>{call, given.data(0)});
  race.peers.front().call(0);
  const Reference<Key> key_reference(device, sorted);
  const Reference<int64_t> position_reference(device, positions);
  race.reset = [&] { sorted.spoil(), positions.spoil(); };
  race.is_correct = [&] { return key_reference.is_met() && position_reference.is_met(); };
  race.strake = [&](size_t) { call.run(device.policy()); };
  return race.run(merge_sort_timing(device, n));
}

template <class Keys>
void add_sort_by_less(Suite &suite, const Device &device, const std::string &name,
                      size_t n = merge_sort_items, Set set = Set::standard) {
  suite.add(
      "sort_less/" + name + "/" + size_name(n * sizeof(std::invoke_result_t<Keys, size_t>)),
      [=, &device] { return measure_sort_by_less<Keys>(device, n); }, set);
}

template <template <class> class Keys>
void add_sort_by_offsets(Suite &suite, const Device &device, const std::string &name, size_t mean,
                         size_t n = merge_sort_items, Set set = Set::standard) {
  suite.add(
      "sort_segments/" + name + "-" + lengths_name(mean) + "/" + size_name(4 * n),
      [=, &device] {
        return measure_segmented_sort<uint32_t, Keys>(device, sort_offsets(n, mean));
      },
      set);
}

void add_argsort(Suite &suite, const Device &device, size_t length, size_t n) {
  suite.add("sort_rows/f32-argsort-" + std::to_string(length) + "/" + size_name(4 * n),
            [=, &device] {
              std::vector<int32_t> starts(n / length + 1);
              for (size_t row = 0; row < starts.size(); row++)
                starts[row] = static_cast<int32_t>(row * length);
              return measure_segmented_sort<float, NormalKeys>(device, starts);
            });
}

}  // namespace

void add_merge_sort_cells(Suite &suite, const Device &device) {
  for (const size_t n : {size_t{1} << 12, size_t{1} << 16, size_t{1} << 20, merge_sort_items})
    add_sort_by_less<UniformKeys<uint32_t>>(suite, device, "u32", n);
  add_sort_by_less<UniformKeys<uint64_t>>(suite, device, "u64");
  add_sort_by_less<Events<UniformKeys>>(suite, device, "event");
  add_sort_by_less<Events<ZipfKeys>>(suite, device, "event-zipf");
  add_sort_by_less<AscendingKeys<uint32_t>>(suite, device, "u32-sorted");
  for (const size_t mean : {32, 2000, 0})
    for (const size_t n : {size_t{1} << 20, merge_sort_items})
      add_sort_by_offsets<UniformKeys>(suite, device, "u32", mean, n);
  add_sort_by_offsets<ZipfKeys>(suite, device, "u32-zipf", 2000);
  for (const size_t length : {128, 1024, 4096, 8192, 32768, 131072})
    for (const size_t n : {size_t{1} << 20, merge_sort_items})
      add_argsort(suite, device, length, n);
  for (const size_t n : sweep_counts) {
    add_sort_by_less<UniformKeys<uint32_t>>(suite, device, "u32", n, Set::full);
    add_sort_by_offsets<UniformKeys>(suite, device, "u32", 32, n, Set::full);
  }
}

}  // namespace bench::gpu
