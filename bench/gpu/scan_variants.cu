#include "gpu/cells.h"
#include "gpu/scan.cuh"

namespace bench::gpu {

void add_variant_scan_cells(Suite &suite, const Device &device) {
  add_scan<ExclusiveSum<uint32_t>>(suite, device, "u32-exclusive");
  add_scan<WideningSum>(suite, device, "i32-to-i64");
  add_scan<MappedSum>(suite, device, "f32-map");
}

}  // namespace bench::gpu
