#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/differences.h"

namespace bench::gpu {
namespace {

Result measure_differences(const Device &device, size_t bytes) {
  const size_t n = bytes / sizeof(uint32_t);
  const Array<uint32_t> in(device, n), out(device, n);
  in.generate(DifferenceInput{});

  Race race;
  race.bytes_moved = 2 * bytes;
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(DifferenceOutput{}); };
  race.strake = [&](size_t turn) {
    subtract_with_strake(device.policy(), in.data(turn), out.data(turn), n);
  };
  add_cccl_peers(race, device, DifferenceJob{in, out});
  race.limit = copy_limit(device, out.buffer(), in.buffer(), bytes);
  return race.run(device.device_timing());
}

}  // namespace

void add_adjacent_difference_cells(Suite &suite, const Device &device) {
  for (const size_t n : sweep_counts)
    suite.add(
        "adjacent_difference/u32/" + size_name(4 * n),
        [=, &device] { return measure_differences(device, 4 * n); }, set_for(n));
}

}  // namespace bench::gpu
