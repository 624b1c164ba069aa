// Segmented scans, and reductions.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/segments.h"

namespace bench::gpu {
namespace {

struct SegmentedData {
  Segments segments;
  Bounds bounds;
  Array<float> in, out;
  Array<uint32_t> keys;
  Array<int32_t> offsets;

  SegmentedData(const Device &device, const Segments &segments, Bounds bounds, size_t outputs)
      : segments(segments),
        bounds(bounds),
        in(device, segments.items()),
        out(device, outputs),
        keys(device, segments.items()),
        offsets(device, segments.count() + 1) {
    in.generate_in_each_slot(SegmentItems{segments});
    keys.generate_in_each_slot(SegmentKeys{segments});
    offsets.generate_in_each_slot(SegmentOffsets{segments});
  }

  SegmentedCall operator()(size_t turn) const {
    return {segments, bounds, in.data(turn), keys.data(turn), offsets.data(turn), out.data(turn)};
  }
};

Result measure_segmented_scan(const Device &device, const Segments &segments, Bounds bounds) {
  const SegmentedData data(device, segments, bounds, segments.items());
  Race race;
  race.bytes_moved = data(0).bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentPrefixes{}); };
  race.strake = [&](size_t turn) { data(turn).scan(device.policy()); };
  race.limit = copy_limit(device, data.out.buffer(), data.in.buffer(), data.in.bytes());
  add_cccl_peers(race, device, SegmentedScanJob{std::cref(data)});
  return race.run(device.device_timing());
}

Result measure_reduce(const Device &device, const Segments &segments, Bounds bounds) {
  const SegmentedData data(device, segments, bounds, segments.count());
  const Array<float> copied(device, segments.items());
  Race race;
  race.bytes_moved = data(0).bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentTotals{segments}); };
  race.strake = [&](size_t turn) { data(turn).reduce(device.policy()); };
  race.limit = copy_limit(device, copied.buffer(), data.in.buffer(), data.in.bytes());
  add_cccl_peers(race, device, SegmentedReduceJob{std::cref(data)});
  return race.run(device.device_timing());
}

}  // namespace

void add_segmented_cells(Suite &suite, const Device &device) {
  for (const size_t n : sweep_counts) {
    for (const SegmentedCase &each : segmented_cases(n)) {
      const auto measure = each.is_scan ? measure_segmented_scan : measure_reduce;
      suite.add(
          each.name + "/" + size_name(n * sizeof(float)),
          [=, &device] { return measure(device, each.segments, each.bounds); },
          each.set == Set::full ? Set::full : set_for(n));
    }
  }
}

}  // namespace bench::gpu
