#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"

namespace bench::gpu {
namespace {

Result measure_column(const Device &device, OnColumn algorithm, size_t n) {
  const Array<uint32_t> matrix(device, n * ColumnItems::columns);
  const Array<uint32_t> out(device, algorithm == OnColumn::reduce ? 1 : n);
  matrix.generate(ColumnItems{});
  const auto call_of = [&](size_t turn) {
    return ColumnCall{algorithm, n, matrix.data(turn), out.data(turn)};
  };

  Race race;
  race.bytes_moved = matrix.bytes() + out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ColumnOutput{algorithm, n}); };
  race.strake = [&](size_t turn) { call_of(turn).run(device.policy()); };
  add_cccl_peers(race, device, ColumnJob{call_of});
  return race.run(device.device_timing());
}

}  // namespace

void add_column_cells(Suite &suite, const Device &device) {
  const std::pair<std::string, OnColumn> calls[] = {
      {"transform", OnColumn::transform}, {"scan", OnColumn::scan}, {"reduce", OnColumn::reduce}};
  for (const auto &named : calls)
    for (const size_t n : sweep_counts)
      suite.add(
          named.first + "/u32-column/" + size_name(4 * n),
          [=, &device] { return measure_column(device, named.second, n); }, set_for(n));
}

}  // namespace bench::gpu
