// Unique, partition, and copy_if by flags.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/selection.h"

namespace bench::gpu {
namespace {

// What the calls read and write. Each slot has the same input, so that every turn keeps as many.
struct Columns {
  template <class Item>
  Columns(const Device &on, size_t items, Item item)
      : device(on), n(items), in(on, n), out(on, n), count(on, 1, 0, Cache::warm) {
    fill(in, item);
  }

  template <class T, class Item>
  static void fill(const Array<T> &array, Item item) {
    array.generate(Repeating<Item>{item, array.size()});
  }

  // `kept` is the count, and the first `checked` items of the output are those of `expected`.
  template <class Item>
  Race race(size_t kept, size_t checked, Item expected) const {
    Race race;
    race.bytes_moved = (n + checked) * sizeof(uint32_t);
    race.reset = [this] {
      out.spoil();
      count.spoil();
    };
    race.is_correct = [=] {
      return count.holds(Always{kept}) &&
             all_indices(device, checked, Matches<Item>{out.data(0), expected});
    };
    race.limit = copy_limit(device, out.buffer(), in.buffer(), in.bytes());
    return race;
  }

  template <class Item>
  struct Repeating {
    Item item;
    size_t period;
    __device__ auto operator()(size_t i) const { return item(i % period); }
  };

  template <class Item>
  struct Matches {
    const uint32_t *items;
    Item expected;
    __device__ bool operator()(size_t i) const { return items[i] == expected(i); }
  };

  struct Always {
    uint64_t value;
    __device__ uint64_t operator()(size_t) const { return value; }
  };

  const Device &device;
  const size_t n;
  const Array<uint32_t> in, out;
  const Array<uint64_t> count;
};

Result measure_unique(const Device &device, size_t n, size_t mean) {
  const RepeatedKeys keys{mean};
  const Columns data(device, n, keys);
  const size_t runs = keys(n - 1) + size_t{1};
  Race race = data.race(runs, runs, UniqueOutput{});
  race.strake = [&](size_t turn) {
    unique_with_strake(device.policy(), data.in.data(turn), data.out.data(turn), n,
                       data.count.data(0));
  };
  add_cccl_peers(race, device, UniqueJob{data.in, data.out, data.count.data(0)});
  return race.run(device.device_timing());
}

Result measure_flagged(const Device &device, size_t n) {
  const Columns data(device, n, SelectionInput{});
  const Array<uint8_t> flags(device, n);
  Columns::fill(flags, SelectionFlags{});
  Race race = data.race(n / 2, n / 2, SelectionOutput{});
  race.bytes_moved += n;
  race.strake = [&](size_t turn) {
    select_flagged_with_strake(device.policy(), data.in.data(turn), flags.data(turn),
                               data.out.data(turn), n, data.count.data(0));
  };
  add_cccl_peers(race, device, FlaggedJob{data.in, data.out, flags, data.count.data(0)});
  return race.run(device.device_timing());
}

// The rejected items are checked apart from the race, since CUB stores them in reverse.
Result measure_partition(const Device &device, size_t n) {
  const Columns data(device, n, SelectionInput{});
  const Array<uint32_t> rest(device, n);
  Race race = data.race(n / 2, n / 2, SelectionOutput{});
  race.bytes_moved = 2 * data.in.bytes();
  race.strake = [&](size_t turn) {
    partition_with_strake(device.policy(), data.in.data(turn), data.out.data(turn), rest.data(turn),
                          n, data.count.data(0));
  };
  race.strake(0);
  if (!all_indices(device, n / 2, Columns::Matches<SelectionOutput>{rest.data(0), {false}}))
    throw std::runtime_error("strake gave a wrong result");
  add_cccl_peers(race, device, PartitionJob{data.in, data.out, data.count.data(0)});
  return race.run(device.device_timing());
}

// On the host's clock, since Thrust waits. Each call starts from a fresh copy of the input.
Result measure_partition_in_place(const Device &device, size_t n) {
  const Columns data(device, n, SelectionInput{});
  uint32_t *items = data.out.data(0);
  Race race;
  race.bytes_moved = 2 * data.in.bytes();
  race.reset = race.before_timing = [&] {
    check_cuda(cudaMemcpyAsync(items, data.in.data(0), data.in.bytes(), cudaMemcpyDeviceToDevice,
                               device.stream()));
    device.sync();
  };
  race.is_correct = [&] { return data.out.holds(PartitionOutput{n}); };
  race.strake = [&](size_t) {
    partition_with_strake(device.policy(), items, items, nullptr, n, data.count.data(0));
  };
  add_cccl_peers(race, device, StablePartitionJob{items, n});
  Timing timing = device.wall_timing();
  timing.rounds = 21;
  return race.run(timing);
}

}  // namespace

void add_select_cells(Suite &suite, const Device &device) {
  for (size_t bytes = 4 * KiB; bytes <= GiB; bytes *= 4) {
    const size_t n = bytes / sizeof(uint32_t);
    const std::string size = size_name(bytes);
    const Set set = bytes == GiB || bytes == MiB ? Set::standard : Set::full;
    suite.add(
        "unique/u32-runs-of-4/" + size, [=, &device] { return measure_unique(device, n, 4); }, set);
    suite.add(
        "partition/u32-half/" + size, [=, &device] { return measure_partition(device, n); }, set);
    suite.add(
        "partition/u32-in-place/" + size,
        [=, &device] { return measure_partition_in_place(device, n); }, set);
    suite.add(
        "copy_if/u32-by-flags/" + size, [=, &device] { return measure_flagged(device, n); }, set);
  }
  for (const size_t mean : {1, 2, 16, 1000})
    suite.add(
        format("unique/u32-runs-of-%zu/", mean) + size_name(GiB),
        [=, &device] { return measure_unique(device, GiB / sizeof(uint32_t), mean); }, Set::full);
}

}  // namespace bench::gpu
