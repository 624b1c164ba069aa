// Whole calls of Thrust, allocation and wait included. "strake-c" shows what the adapter adds.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench::gpu {
namespace {

// For a power of two of items, a permutation of their places.
struct ScrambledPlaces {
  size_t n;
  __device__ uint32_t operator()(size_t i) const {
    uint32_t x = static_cast<uint32_t>(i * 0x9E3779B1 % n);
    x ^= x >> 5;
    return static_cast<uint32_t>(x * uint64_t{0x85EBCA6B} % n * ((uint64_t{1} << 32) / n));
  }
};

struct SpreadPlaces {
  size_t n;
  __device__ uint32_t operator()(size_t i) const {
    return static_cast<uint32_t>(i * ((uint64_t{1} << 32) / n));
  }
};

Result measure_adapter(const Device &device, bool is_sort, size_t n) {
  const Array<uint32_t> items(device, n, 0, Cache::warm);
  Race race;
  race.reset = race.before_timing = [&] {
    is_sort ? items.generate(ScrambledPlaces{n}) : items.generate(ScanInput<Sum<uint32_t>>{});
    device.sync();
  };
  race.is_correct = [&] {
    return is_sort ? items.holds(SpreadPlaces{n}) : items.holds(ScanOutput<Sum<uint32_t>>{});
  };
  add_cccl_peers(race, device, AdapterJob{items.data(0), n, is_sort});
  if (!race.strake) throw Skipped("the adapter needs Thrust 3.0");
  race.add_peer("strake-c", [&](size_t) {
    if (is_sort)
      sort_words(device.policy(), items.data(0), n);
    else
      scan_with_strake<Sum<uint32_t>>(device.policy(), items.data(0), items.data(0), n);
    check(strake_sync(device.policy()));
  });
  return race.run({n > 1 << 20 ? 11 : 301, wall_seconds});
}

}  // namespace

void add_adapter_cells(Suite &suite, const Device &device) {
  for (const bool is_sort : {true, false})
    for (const size_t n : sweep_counts)
      suite.add((is_sort ? "adapter/sort/" : "adapter/scan/") + size_name(4 * n),
                [=, &device] { return measure_adapter(device, is_sort, n); });
}

}  // namespace bench::gpu
