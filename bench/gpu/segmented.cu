// Segmented scans, and reductions. The values are far larger than L2, so one slot is cold enough.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/segments.h"

namespace bench::gpu {
namespace {

constexpr size_t value_bytes = GiB;

struct Data {
  Array<float> in, out;
  Array<uint32_t> keys;
  Array<int32_t> offsets;
  SegmentedCall call;

  Data(const Device &device, const Segments &segments, Bounds bounds, size_t outputs)
      : in(device, segments.items(), 0, Cache::warm),
        out(device, outputs, 0, Cache::warm),
        keys(device, segments.items(), 0, Cache::warm),
        offsets(device, segments.count() + 1, 0, Cache::warm),
        call{segments, bounds, in.data(0), keys.data(0), offsets.data(0), out.data(0)} {
    in.generate(SegmentItems{segments});
    keys.generate(SegmentKeys{segments});
    offsets.generate(SegmentOffsets{segments});
  }
};

// CUB scans only by key, so it is given keys ready made.
Result measure_segmented_scan(const Device &device, const Segments &segments, Bounds bounds) {
  const size_t n = segments.items();
  const Data data(device, segments, bounds, n);
  const SegmentedCall &call = data.call;
  SegmentedCall by_key = call;
  by_key.bounds = Bounds::keys;

  Race race;
  race.bytes_moved = call.bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentPrefixes{}); };
  race.strake = [&](size_t) { call.scan(device.policy()); };
  race.limit = copy_limit(device, data.out.buffer(), data.in.buffer(), data.in.bytes());
  add_cccl_peers(
      race, device,
      ScanByKeyJob{data.keys.data(0), data.in.data(0), call.out, n, bounds == Bounds::keys});
  if (bounds == Bounds::offsets)
    race.add_rival("strake-keys", [&](size_t) { by_key.scan(device.policy()); });
  return race.run(device.device_timing());
}

// For rows, CUB is given offsets ready made.
Result measure_reduce(const Device &device, const Segments &segments, Bounds bounds) {
  const Data data(device, segments, bounds, segments.count());
  const SegmentedCall &call = data.call;

  Race race;
  race.bytes_moved = call.bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentTotals{segments}); };
  race.strake = [&](size_t) { call.reduce(device.policy()); };
  const int32_t *offsets = bounds == Bounds::none ? nullptr : call.offsets;
  add_cccl_peers(race, device,
                 ReduceJob{data.in.data(0), call.out, segments.items(), offsets, segments.count()});
  return race.run(device.device_timing());
}

}  // namespace

void add_segmented_cells(Suite &suite, const Device &device) {
  for (const SegmentedCase &each : segmented_cases(value_bytes / sizeof(float))) {
    const auto measure = each.is_scan ? measure_segmented_scan : measure_reduce;
    suite.add(
        each.name + "/" + size_name(value_bytes),
        [=, &device] { return measure(device, each.segments, each.bounds); }, each.set);
  }
}

}  // namespace bench::gpu
