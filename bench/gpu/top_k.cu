#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "problems/top_ks.h"

namespace bench::gpu {
namespace {

// Any order and any choice among ties will do, since CUB promises neither.
struct TopKCheck {
  TopK problem;
  const float *keys, *top_keys;
  const uint32_t *offsets, *positions;
  float *least;      // of each segment's chosen keys
  int *unaccounted;  // for each segment: its keys above that, less those that were chosen

  __device__ size_t chosen(size_t s) const {
    return min(problem.k, size_t{offsets[s + 1] - offsets[s]});
  }

  bool passes(const Device &device) const {
    const TopKCheck c = *this;
    for_each_index(device, problem.segments, [=] __device__(size_t s) {
      const float *top = c.top_keys + s * c.problem.k;
      float worst = INFINITY;
      int above = 0;
      for (size_t j = 0; j < c.chosen(s); j++) worst = fminf(worst, top[j]);
      for (size_t j = 0; j < c.chosen(s); j++) above += top[j] > worst;
      c.least[s] = worst;
      c.unaccounted[s] = -above;
    });
    for_each_index(device, problem.n(), [=] __device__(size_t i) {
      size_t s = 0;
      for (size_t end = c.problem.segments; end - s > 1;) {
        const size_t middle = (s + end) / 2;
        (c.offsets[middle] <= i ? s : end) = middle;
      }
      if (c.keys[i] > c.least[s]) atomicAdd(c.unaccounted + s, 1);
    });
    return all_indices(device, problem.segments * problem.k, [=] __device__(size_t i) {
      const size_t s = i / c.problem.k, item = size_t{c.offsets[s]} + c.positions[i];
      if (i % c.problem.k >= c.chosen(s)) return true;
      for (size_t j = s * c.problem.k; j < i; j++)
        if (c.positions[j] == c.positions[i]) return false;
      return item < c.offsets[s + 1] && c.keys[item] == c.top_keys[i] && c.unaccounted[s] == 0;
    });
  }
};

Result measure_top_k(const Device &device, TopK problem) {
  const size_t segments = problem.segments, outputs = segments * problem.k;
  const Array<float> keys(device, problem.n()), copy(device, problem.n());
  const Array<float> top_keys(device, outputs, 0, Cache::warm);
  const Array<uint32_t> positions(device, outputs, 0, Cache::warm);
  const Array<uint32_t> offsets(device, segments + 1, 0, Cache::warm);
  const Array<float> least(device, segments, 0, Cache::warm);
  const Array<int> unaccounted(device, segments, 0, Cache::warm);
  keys.generate_in_each_slot(problem);
  offsets.generate_in_each_slot([=] __device__(size_t s) { return uint32_t(problem.start(s)); });
  const TopKCheck result = {problem,           keys.data(0),  top_keys.data(0),   offsets.data(0),
                            positions.data(0), least.data(0), unaccounted.data(0)};

  Race race;
  race.bytes_moved = keys.bytes() + top_keys.bytes() + positions.bytes();
  race.reset = [&] {
    top_keys.spoil();
    positions.spoil();
  };
  race.is_correct = [&] { return result.passes(device); };
  race.strake = [&](size_t turn) {
    problem.run_with_strake(device.policy(), keys.data(turn), offsets.data(0), top_keys.data(0),
                            positions.data(0));
  };
  if (!problem.is_skewed)
    add_cccl_peers(race, device, TopKJob{keys, top_keys, positions, segments});
  race.limit = copy_limit(device, copy.buffer(), keys.buffer(), keys.bytes());
  return race.run(device.device_timing());
}

}  // namespace

// CUB takes a whole array or short rows. bench/torch_top_k.py times PyTorch on the rows.
void add_top_k_cells(Suite &suite, const Device &device) {
  constexpr size_t most = size_t{1} << 28, tokens = 131072;
  const TopK problems[] = {{100, 1, most},
                           {100, 1, most, TopK::ascending},
                           {100, 1, most, TopK::padded},
                           {100, 1, most, TopK::equal},
                           {100, 1, most, TopK::spread},
                           {2000, 1, most},
                           {20000, 1, most},
                           {100, 1, 1 << 22},
                           {50, 1, tokens},
                           {50, 64, tokens},
                           {50, 1024, tokens},
                           {50, 1024, tokens, TopK::padded},
                           {32, 16384, 4096},
                           {8, 1 << 18, 128},
                           {10, 1 << 16, 1024, TopK::bell, true}};
  for (const TopK &problem : problems)
    suite.add(problem.name(), [=, &device] { return measure_top_k(device, problem); });
  for (const size_t n : sweep_counts) {
    const TopK problem = {100, 1, n};
    suite.add(
        problem.name(), [=, &device] { return measure_top_k(device, problem); }, Set::full);
  }
}

}  // namespace bench::gpu
