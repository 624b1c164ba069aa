#include "gpu/cells.h"
#include "gpu/scan.cuh"

namespace bench::gpu {

void add_typed_scan_cells(Suite &suite, const Device &device) {
  add_scan<Sum<uint8_t>>(suite, device, "u8");
  add_scan<Sum<uint16_t>>(suite, device, "u16");
  add_scan<Composition<float>>(suite, device, "struct8");
  add_scan<Walk>(suite, device, "struct12");
  add_scan<Composition<double>>(suite, device, "struct16");
}

}  // namespace bench::gpu
