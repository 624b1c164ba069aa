// The first call of a scan or a sort, beside the least that NVRTC can take.
#include <nvrtc.h>

#include <random>
#include <utility>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/symbols.h"
#include "harness/temporary_cache.h"
#include "harness/text.h"
#include "problems/scans.h"
#include "problems/sorts.h"

namespace bench::gpu {
namespace {

using Problem = Sum<uint32_t>;

// `salt` makes each text new to every cache, NVRTC's own included.
double seconds_for_empty_kernel(const Device &device, uint32_t salt) {
  const std::string library = format("libnvrtc.so.%d", CUDART_VERSION / 1000);
  const auto version = FIND_SYMBOL(library, nvrtcVersion);
  const auto create = FIND_SYMBOL(library, nvrtcCreateProgram);
  const auto compile = FIND_SYMBOL(library, nvrtcCompileProgram);
  const auto destroy = FIND_SYMBOL(library, nvrtcDestroyProgram);

  int major = 0, minor = 0;
  version(&major, &minor);
  const cudaDeviceProp gpu = device.properties();
  const std::string target = format("--gpu-architecture=sm_%d%d", gpu.major, gpu.minor);
  std::vector<const char *> options = {target.c_str()};
  if (major * 100 + minor >= 1209) options.push_back("--no-cache");
  const std::string text = format("extern \"C\" __global__ void empty_%u() {}", salt);

  return wall_seconds([&] {
    nvrtcProgram program = nullptr;
    nvrtcResult status = create(&program, text.c_str(), "empty.cu", 0, nullptr, nullptr);
    if (status == NVRTC_SUCCESS)
      status = compile(program, static_cast<int>(options.size()), options.data());
    destroy(&program);
    if (status != NVRTC_SUCCESS) throw std::runtime_error(format("NVRTC error %d", status));
  });
}

struct SaltedOutput {
  uint32_t salt;
  __device__ uint32_t operator()(size_t i) const {
    return Problem::prefix(i + 1) + static_cast<uint32_t>(i) * salt;
  }
};

double seconds_for_new_scan(const Device &device, const Array<uint32_t> &in,
                            const Array<uint32_t> &out, uint32_t salt) {
  const std::string source =
      format("uint32_t add(uint32_t a, uint32_t b) { return a + b + %uu; }", salt);
  strake_scan_args args = {};
  args.n = in.size();
  args.source = source.c_str();
  args.op = "add";
  args.in[0] = array_view(in.data(0));
  args.out = array_view(out.data(0));
  out.spoil();
  device.sync();
  const double seconds = wall_seconds([&] {
    check(strake_scan(device.policy(), &args));
    device.sync();
  });
  if (!out.holds(SaltedOutput{salt})) throw std::runtime_error("strake gave a wrong result");
  return seconds;
}

Result beside_empty_kernel(double seconds, double empty_kernel) {
  Result result;
  result.strake = seconds;
  result.peers = {{"nvrtc-empty", empty_kernel}};
  result.note = format("%.1f times NVRTC on an empty kernel", seconds / empty_kernel);
  return result;
}

Result measure_first_scan(const Device &device, size_t bytes) {
  const TemporaryCache cache;
  const size_t n = bytes / sizeof(uint32_t);
  const Array<uint32_t> in(device, n), out(device, n);
  in.generate(ScanInput<Problem>{});

  std::random_device random;
  std::vector<double> scans, empty_kernels;
  for (int round = 0; round < 5; round++) {
    // Strake goes first, and so decides which copy of NVRTC is loaded.
    scans.push_back(seconds_for_new_scan(device, in, out, random()));
    empty_kernels.push_back(seconds_for_empty_kernel(device, random()));
  }
  return beside_empty_kernel(median(scans), median(empty_kernels));
}

// A sort has no source to salt, so a process can time it only once, before any other sort.
Result measure_first_sort(const Device &device, size_t bytes) {
  static bool has_run = false;
  if (std::exchange(has_run, true)) throw Skipped("this process has compiled the sort already");
  const TemporaryCache cache;
  const size_t n = bytes / sizeof(uint32_t);
  const Array<uint32_t> keys(device, n), sorted_keys(device, n);
  keys.generate(ShuffledKeys<uint32_t>(n));
  sorted_keys.spoil();
  device.sync();
  const double seconds = wall_seconds([&] {
    sort_with_strake(device.policy(), n, keys.data(0), sorted_keys.data(0), nullptr, nullptr);
    device.sync();
  });
  if (!sorted_keys.holds(SortedKeys<uint32_t>(n)))
    throw std::runtime_error("strake gave a wrong result");
  return beside_empty_kernel(seconds, seconds_for_empty_kernel(device, std::random_device()()));
}

}  // namespace

// The size picks the tuning row, and with it how much code there is.
void add_compile_cells(Suite &suite, const Device &device) {
  for (const size_t bytes : {MiB, GiB})
    suite.add("compile/scan/" + size_name(bytes),
              [=, &device] { return measure_first_scan(device, bytes); });
  suite.add("compile/sort/" + size_name(GiB),
            [&device] { return measure_first_sort(device, GiB); });
}

}  // namespace bench::gpu
