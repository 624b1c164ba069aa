#include "gpu/cells.h"
#include "gpu/scan.cuh"
#include "gpu/sweep.h"

namespace bench::gpu {
namespace {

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

void add_sum_scan_cells(Suite &suite, const Device &device) {
  add_sweep<uint32_t>(suite, device, "u32");
  add_sweep<float>(suite, device, "f32");
  add_sweep<uint64_t>(suite, device, "u64");
  add_sweep<double>(suite, device, "f64");
  add_scan<Sum<float>>(suite, device, "f32-ragged", GiB, ScanCase::ragged);
  add_scan<Sum<uint64_t>>(suite, device, "u64-ragged", GiB, ScanCase::ragged);
  add_scan<Sum<float>>(suite, device, "f32-warm", 2048 * sizeof(float), ScanCase::warm);
}

}  // namespace bench::gpu
