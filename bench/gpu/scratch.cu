// The scratch that a scan takes, and the host's time to allocate and free in stream order.
#include <algorithm>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/scratch_meter.h"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench::gpu {
namespace {

template <class Problem>
Result measure(const Device &device, size_t bytes) {
  ScratchMeter meter(device);
  const size_t n = bytes / sizeof(typename Problem::In);
  const Array<typename Problem::In> in(device, n);
  const Array<typename Problem::Out> out(device, n);
  in.generate(ScanInput<Problem>{});
  out.spoil();

  Result result;
  result.unit = Unit::bytes;
  scan_with_strake<Problem>(meter.policy(), in.data(0), out.data(0), n);
  result.strake = static_cast<double>(meter.peak());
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

Result measure_allocation(const Device &device, size_t bytes) {
  constexpr int pairs = 100;
  // The runtime's pool would otherwise give its memory back at each wait.
  cudaMemPool_t pool = nullptr;
  uint64_t keep_all = UINT64_MAX;
  check_cuda(cudaDeviceGetMemPool(&pool, device.ordinal()));
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));

  void *memory = nullptr;
  Race race;
  race.reset = [&] { memory = nullptr; };
  race.is_correct = [&] { return memory != nullptr; };
  race.strake = [&](size_t) {
    check(strake_alloc_async(device.policy(), bytes, &memory));
    check(strake_free_async(device.policy(), memory));
  };
  race.add_peer("cudaMallocAsync", [&](size_t) {
    check_cuda(cudaMallocAsync(&memory, bytes, device.stream()));
    check_cuda(cudaFreeAsync(memory, device.stream()));
  });
  const Result result = race.run({101, [&](const std::function<void()> &call) {
                                    device.sync();
                                    return wall_seconds([&] {
                                             for (int i = 0; i < pairs; i++) call();
                                           }) /
                                           pairs;
                                  }});
  device.sync();
  check_cuda(cudaMemPoolTrimTo(pool, 0));
  check(strake_policy_trim(device.policy()));
  return result;
}

}  // namespace

void add_scratch_cells(Suite &suite, const Device &device) {
  add_scratch<Sum<uint8_t>>(suite, device, "u8", GiB);
  add_scratch<Sum<float>>(suite, device, "f32", 64 * MiB);
  add_scratch<Sum<float>>(suite, device, "f32", GiB);
  add_scratch<Walk>(suite, device, "struct12", GiB);
  add_scratch<Composition<double>>(suite, device, "struct16", GiB);
  for (const size_t bytes : {4 * KiB, 256 * MiB})
    suite.add("alloc_async/pair/" + size_name(bytes),
              [=, &device] { return measure_allocation(device, bytes); });
}

}  // namespace bench::gpu
