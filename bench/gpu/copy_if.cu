// The items are far larger than L2, so one slot is cold enough.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/selection.h"

namespace bench::gpu {
namespace {

constexpr size_t input_bytes = GiB;

Result measure_copy_if(const Device &device) {
  constexpr size_t n = input_bytes / sizeof(uint32_t);
  const Array<uint32_t> input(device, n, 0, Cache::warm), output(device, n, 0, Cache::warm);
  const Array<uint64_t> counts(device, 1, 0, Cache::warm);
  input.generate(SelectionInput{});
  uint32_t *in = input.data(0), *out = output.data(0);
  uint64_t *count = counts.data(0);
  const auto is_selected = [=] __device__(size_t i) {
    return *count == n / 2 && out[i] == SelectionOutput{}(i);
  };

  Race race;
  race.bytes_moved = input_bytes + input_bytes / 2;
  race.reset = [&] {
    output.spoil();
    counts.spoil();
  };
  race.is_correct = [&] { return all_indices(device, n / 2, is_selected); };
  race.strake = [&](size_t) { select_with_strake(device.policy(), in, out, n, count); };
  race.limit = copy_limit(device, output.buffer(), input.buffer(), input_bytes);
  add_cccl_peers(race, device, CopyIfJob{in, out, n, count});
  return race.run(device.device_timing());
}

}  // namespace

void add_copy_if_cells(Suite &suite, const Device &device) {
  suite.add("copy_if/u32-half/" + size_name(input_bytes),
            [&device] { return measure_copy_if(device); });
}

}  // namespace bench::gpu
