// copy_if and sort. The items are far larger than L2, so one slot is cold enough.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/selection.h"
#include "problems/sorts.h"

namespace bench::gpu {
namespace {

constexpr size_t input_bytes = GiB;

Result measure_copy_if(const Device &device) {
  constexpr size_t n = input_bytes / sizeof(uint32_t);
  const Array<uint32_t> input(device, n, 0, Cache::warm), output(device, n, 0, Cache::warm);
  const Array<uint64_t> counts(device, 1, 0, Cache::warm);
  input.generate(SelectionInput{});
  uint32_t *in = input.data(0), *out = output.data(0);
  uint64_t *count = counts.data(0);
  const auto is_selected = [=] __device__(size_t i) {
    return *count == n / 2 && out[i] == SelectionOutput{}(i);
  };

  Race race;
  race.bytes_moved = input_bytes + input_bytes / 2;
  race.reset = [&] {
    output.spoil();
    counts.spoil();
  };
  race.is_correct = [&] { return all_indices(device, n / 2, is_selected); };
  race.strake = [&](size_t) { select_with_strake(device.policy(), in, out, n, count); };
  race.limit = copy_limit(device, output.buffer(), input.buffer(), input_bytes);
  const auto cub = [&](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in, out, count, narrow_count(n), IsOdd{},
                                 device.stream());
  };
  race.add_rival("cub", with_cub_scratch(cub));
  return race.run(device.device_timing());
}

template <class Key, bool has_values>
Result measure_sort(const Device &device) {
  constexpr size_t n = input_bytes / sizeof(Key), value_count = has_values ? n : 1;
  const Array<Key> keys(device, n, 0, Cache::warm), sorted_keys(device, n, 0, Cache::warm);
  const Array<uint32_t> values(device, value_count, 0, Cache::warm);
  const Array<uint32_t> sorted_values(device, value_count, 0, Cache::warm);
  keys.generate(ShuffledKeys<Key>(n));
  values.generate(ShuffledValues{Shuffle(n)});

  Race race;
  race.reset = [&] {
    sorted_keys.spoil();
    sorted_values.spoil();
  };
  race.is_correct = [&] {
    return sorted_keys.holds(SortedKeys<Key>(n)) &&
           (!has_values || sorted_values.holds(SortedValues{}));
  };
  race.strake = [&](size_t) {
    sort_with_strake(device.policy(), n, keys.data(0), sorted_keys.data(0),
                     has_values ? values.data(0) : nullptr, sorted_values.data(0));
  };
  const auto cub = [&](void *scratch, size_t &bytes) {
    constexpr int key_bits = 8 * sizeof(Key);
    if constexpr (has_values) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(0), sorted_keys.data(0),
                                             values.data(0), sorted_values.data(0), narrow_count(n),
                                             0, key_bits, device.stream());
    } else {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(0), sorted_keys.data(0),
                                            narrow_count(n), 0, key_bits, device.stream());
    }
  };
  race.add_rival("cub", with_cub_scratch(cub));
  return race.run(device.device_timing());
}

}  // namespace

void add_reorder_cells(Suite &suite, const Device &device) {
  const auto add = [&](const std::string &name, Result (*measure)(const Device &)) {
    suite.add(name + "/" + size_name(input_bytes), [=, &device] { return measure(device); });
  };
  add("copy_if/u32-half", measure_copy_if);
  add("sort/u32", measure_sort<uint32_t, false>);
  add("sort/u32-pairs", measure_sort<uint32_t, true>);
  add("sort/f32", measure_sort<float, false>);
  add("sort/u64", measure_sort<uint64_t, false>);
}

}  // namespace bench::gpu
