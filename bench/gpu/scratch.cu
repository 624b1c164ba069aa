// The memory that a scan takes from the device's pool.
#include <algorithm>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench::gpu {
namespace {

double peak_pool_growth(const Device &device, const std::function<void()> &work) {
  cudaMemPool_t pool = nullptr;
  uint64_t before = 0, peak = 0;
  device.sync();
  check_cuda(cudaDeviceGetMemPool(&pool, device.ordinal()));
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
  check_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &before));
  work();
  device.sync();
  check_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
  if (peak <= before) throw Skipped("the scan took nothing from the device's memory pool");
  return static_cast<double>(peak - before);
}

template <class Problem>
Result measure(const Device &shared, size_t bytes) {
  const Device device(shared.policy());  // a new policy has no scratch yet
  const size_t n = bytes / sizeof(typename Problem::In);
  const Array<typename Problem::In> in(device, n);
  const Array<typename Problem::Out> out(device, n);
  in.generate(ScanInput<Problem>{});
  out.spoil();

  Result result;
  result.unit = Unit::bytes;
  result.strake = peak_pool_growth(
      device, [&] { scan_with_strake<Problem>(device.policy(), in.data(0), out.data(0), n); });
  if (!out.holds(ScanOutput<Problem>{})) throw std::runtime_error("strake gave a wrong result");
  const double percent_per_byte = 100.0 / static_cast<double>(in.bytes());
  result.note =
      format("%.2f%% of the input, or %.2f%% above a fixed 1 MiB", result.strake * percent_per_byte,
             std::max(0.0, result.strake - MiB) * percent_per_byte);
  return result;
}

template <class Problem>
void add_scratch(Suite &suite, const Device &device, const std::string &name, size_t bytes) {
  suite.add("scratch/" + name + "/" + size_name(bytes),
            [=, &device] { return measure<Problem>(device, bytes); });
}

}  // namespace

void add_scratch_cells(Suite &suite, const Device &device) {
  add_scratch<Sum<uint8_t>>(suite, device, "u8", GiB);
  add_scratch<Sum<float>>(suite, device, "f32", 64 * MiB);
  add_scratch<Sum<float>>(suite, device, "f32", GiB);
  add_scratch<Walk>(suite, device, "struct12", GiB);
  add_scratch<Composition<double>>(suite, device, "struct16", GiB);
}

}  // namespace bench::gpu
