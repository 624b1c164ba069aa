// The host's time to queue a warm call, beside a bare launch of a kernel that does the same.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "harness/text.h"
#include "problems/random.h"

namespace bench::gpu {
namespace {

constexpr size_t queued_n = 256;

__global__ void triple_kernel(const uint32_t *in, uint32_t *out) {
  out[threadIdx.x] = 3 * in[threadIdx.x];
}

struct Triples {
  __device__ uint32_t operator()(size_t i) const { return 3 * random_value<uint32_t>(i); }
};

// Too few calls to fill the driver's queue.
Timing queueing_timing(const Device &device) {
  const auto seconds_for = [&device](const std::function<void()> &call) {
    constexpr int calls = 100;
    device.sync();
    const double seconds = wall_seconds([&] {
      for (int k = 0; k < calls; k++) call();
    });
    return seconds / calls;
  };
  return {101, seconds_for};
}

Result measure_host_time(const Device &device, size_t source_bytes) {
  const Array<uint32_t> in(device, queued_n, 0, Cache::warm), out(device, queued_n, 0, Cache::warm);
  in.generate(RandomItems<uint32_t>{0});
  std::string source = "uint32_t triple(uint32_t x) { return 3 * x; }";
  source.resize(source_bytes, ' ');
  strake_transform_args args = {};
  args.n = queued_n;
  args.source = source.c_str();
  args.fn = "triple";
  args.in[0] = array_view(in.data(0));
  args.out[0] = array_view(out.data(0));

  Race race;
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(Triples{}); };
  race.strake = [&](size_t) { check(strake_transform(device.policy(), &args)); };
  race.add_peer("launch", [&](size_t) {
    triple_kernel<<<1, queued_n, 0, device.stream()>>>(in.data(0), out.data(0));
  });
  return race.run(queueing_timing(device));
}

}  // namespace

void add_host_time_cells(Suite &suite, const Device &device) {
  for (const size_t source_bytes : {size_t{64}, 32 * KiB})
    suite.add("host_time/transform-with-source-of/" + size_name(source_bytes),
              [=, &device] { return measure_host_time(device, source_bytes); });
}

}  // namespace bench::gpu
