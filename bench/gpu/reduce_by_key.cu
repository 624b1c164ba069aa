#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/runs.h"

namespace bench::gpu {
namespace {

Result measure_runs(const Device &device, size_t bytes, RunLengths lengths, bool is_encoding) {
  const size_t n = bytes / sizeof(uint32_t);
  const std::vector<uint32_t> starts_on_host = run_starts(n, lengths);
  const size_t runs = starts_on_host.size() - 1;
  const Array<uint32_t> starts(device, runs + 1, 0, Cache::warm), count(device, 1, 0, Cache::warm);
  const Array<uint32_t> keys(device, n), out_keys(device, n), out(device, n);
  const Array<float> in(device, n);
  const uint32_t *first_start = starts.data(0);
  check(strake_copy(device.policy(), starts.data(0), starts_on_host.data(), starts.bytes()));
  keys.generate_in_each_slot(RunKeys{first_start, runs});
  in.generate_in_each_slot(RunItems{keys.data(0)});
  const auto call_of = [&](size_t turn) {
    return RunCall{n,
                   keys.data(turn),
                   is_encoding ? nullptr : in.data(turn),
                   out_keys.data(turn),
                   out.data(turn),
                   count.data(0)};
  };
  const RunCall checked = call_of(0);
  const auto is_right = [=] __device__(size_t run) {
    return checked.is_right(first_start, runs, run);
  };

  Race race;
  race.bytes_moved = checked.bytes_moved(runs);
  race.reset = [&] {
    for (const Array<uint32_t> *each : {&out_keys, &out, &count}) each->spoil();
  };
  race.is_correct = [&] { return all_indices(device, runs, is_right); };
  race.strake = [&](size_t turn) { call_of(turn).reduce(device.policy()); };
  race.limit = copy_limit(device, out.buffer(), keys.buffer(), bytes);
  add_cccl_peers(race, device, ReduceByKeyJob{call_of});
  return race.run(device.device_timing());
}

}  // namespace

void add_reduce_by_key_cells(Suite &suite, const Device &device) {
  for (const bool is_encoding : {false, true})
    for (const RunLengths lengths : run_lengths)
      for (const size_t n : sweep_counts)
        suite.add(
            run_cell_stem(is_encoding, lengths) + size_name(4 * n),
            [=, &device] { return measure_runs(device, 4 * n, lengths, is_encoding); },
            lengths.mean == 16 ? Set::standard : set_for(n));
}

}  // namespace bench::gpu
