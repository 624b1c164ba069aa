#include <algorithm>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench::gpu {
namespace {

enum class ScanCase {
  plain,
  ragged,  // an odd count, and misaligned pointers
  warm     // the same data each time, and wall time with the sync
};

template <class Problem>
Result measure_scan(const Device &device, size_t n, ScanCase scan_case) {
  const bool ragged = scan_case == ScanCase::ragged, warm = scan_case == ScanCase::warm;
  if (ragged) n -= 12'345;
  const Cache cache = warm ? Cache::warm : Cache::cold;
  const Array<typename Problem::In> in(device, n, ragged ? misaligned_input(0) : 0, cache);
  const Array<typename Problem::Out> out(device, n, ragged ? misaligned_output : 0, cache);
  in.generate(ScanInput<Problem>{});

  Race race;
  race.bytes_moved = in.bytes() + out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ScanOutput<Problem>{}); };
  race.strake = [&](size_t turn) {
    scan_with_strake<Problem>(device.policy(), in.data(turn), out.data(turn), n);
  };
  add_cccl_peers(race, device, ScanJob<Problem>{in, out});
  race.limit = copy_limit(device, out.buffer(), in.buffer(), std::min(in.bytes(), out.bytes()));
  return race.run(warm ? device.wall_timing() : device.device_timing());
}

// `bytes` is the size of the input.
template <class Problem>
void add_scan(Suite &suite, const Device &device, const std::string &name, size_t bytes = GiB,
              ScanCase scan_case = ScanCase::plain, Set set = Set::standard) {
  const size_t n = bytes / sizeof(typename Problem::In);
  suite.add(
      "scan/" + name + "/" + size_name(bytes),
      [=, &device] { return measure_scan<Problem>(device, n, scan_case); }, set);
}

bool is_in_short_sweep(size_t bytes) {
  for (const size_t each : {KiB, 16 * KiB, 256 * KiB, MiB, 4 * MiB, GiB, 4 * GiB})
    if (bytes == each) return true;
  return bytes >= 16 * MiB && bytes <= 256 * MiB;
}

template <class T>
void add_sweep(Suite &suite, const Device &device, const std::string &name) {
  for (const size_t bytes : sweep_sizes()) {
    const Set set = is_in_short_sweep(bytes) ? Set::standard : Set::full;
    add_scan<Sum<T>>(suite, device, name, bytes, ScanCase::plain, set);
  }
}

}  // namespace

void add_scan_cells(Suite &suite, const Device &device) {
  add_sweep<uint32_t>(suite, device, "u32");
  add_sweep<float>(suite, device, "f32");
  add_sweep<uint64_t>(suite, device, "u64");
  add_sweep<double>(suite, device, "f64");
  add_scan<Sum<float>>(suite, device, "f32-ragged", GiB, ScanCase::ragged);
  add_scan<Sum<uint64_t>>(suite, device, "u64-ragged", GiB, ScanCase::ragged);
  add_scan<Sum<float>>(suite, device, "f32-warm", 2048 * sizeof(float), ScanCase::warm);
  add_scan<Sum<uint8_t>>(suite, device, "u8");
  add_scan<Sum<uint16_t>>(suite, device, "u16");
  add_scan<Composition<float>>(suite, device, "struct8");
  add_scan<Walk>(suite, device, "struct12");
  add_scan<Composition<double>>(suite, device, "struct16");
  for (const size_t n : sweep_counts)
    add_scan<SumOfTallies>(suite, device, "struct64", 4 * n, ScanCase::plain, set_for(n));
  add_scan<ExclusiveSum<uint32_t>>(suite, device, "u32-exclusive");
  add_scan<WideningSum>(suite, device, "i32-to-i64");
  add_scan<MappedSum>(suite, device, "f32-map");
}

}  // namespace bench::gpu
