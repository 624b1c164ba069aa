#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/selection.h"

namespace bench::gpu {
namespace {

template <class T>
Result measure_copy_if(const Device &device, size_t n) {
  const Array<T> in(device, n), out(device, n);
  const Array<uint64_t> counts(device, 1, 0, Cache::warm);
  in.generate_in_each_slot(SelectionInput{});
  const T *kept = out.data(0);
  uint64_t *count = counts.data(0);
  const auto is_selected = [=] __device__(size_t i) {
    return *count == n / 2 && kept[i] == static_cast<T>(SelectionOutput{}(i));
  };

  Race race;
  race.bytes_moved = in.bytes() + in.bytes() / 2;
  race.reset = [&] {
    out.spoil();
    counts.spoil();
  };
  race.is_correct = [&] { return all_indices(device, n / 2, is_selected); };
  race.strake = [&](size_t turn) {
    select_with_strake(device.policy(), in.data(turn), out.data(turn), n, count);
  };
  race.limit = copy_limit(device, out.buffer(), in.buffer(), in.bytes());
  add_cccl_peers(race, device, CopyIfJob<T>{in, out, count});
  return race.run(device.device_timing());
}

}  // namespace

void add_copy_if_cells(Suite &suite, const Device &device) {
  for (const size_t n : sweep_counts) {
    suite.add(
        "copy_if/u32-half/" + size_name(4 * n),
        [=, &device] { return measure_copy_if<uint32_t>(device, n); }, set_for(n));
    suite.add(
        "copy_if/u8-half/" + size_name(4 * n),
        [=, &device] { return measure_copy_if<uint8_t>(device, 4 * n); }, set_for(n));
  }
}

}  // namespace bench::gpu
