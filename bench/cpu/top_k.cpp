#include <omp.h>

#include <algorithm>
#include <parallel/algorithm>
#include <vector>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "problems/top_ks.h"

namespace bench::cpu {
namespace {

struct Scored {
  float key;
  uint32_t position;

  bool operator<(Scored other) const {
    return key > other.key || (key == other.key && position < other.position);
  }
};

using Best = std::vector<Scored>;

// The usual fast way: a heap of the best so far, whose worst turns most keys away.
void keep_best(const float *keys, size_t first, size_t last, size_t k, Best &best) {
  best.clear();
  size_t i = first;
  for (; i < last && best.size() < k; i++) best.push_back({keys[i], uint32_t(i)});
  std::make_heap(best.begin(), best.end());
  for (float worst = best.empty() ? 0 : best[0].key; i < last; i++) {
    if (keys[i] <= worst) continue;
    std::pop_heap(best.begin(), best.end());
    best.back() = {keys[i], uint32_t(i)};
    std::push_heap(best.begin(), best.end());
    worst = best[0].key;
  }
}

struct TopKCall {
  TopK problem;
  const float *keys;
  const uint32_t *offsets;
  float *top_keys;
  uint32_t *positions;

  void store(size_t segment, const Scored *best, size_t count) const {
    for (size_t j = 0; j < count; j++) {
      top_keys[segment * problem.k + j] = best[j].key;
      positions[segment * problem.k + j] = best[j].position;
    }
  }

  void select(size_t segment, Best &best) const {
    keep_best(keys + offsets[segment], 0, offsets[segment + 1] - offsets[segment], problem.k, best);
    std::sort(best.begin(), best.end());
    store(segment, best.data(), best.size());
  }

  void select_each() const {
#pragma omp parallel
    {
      Best best;
#pragma omp for schedule(dynamic, 16384 / problem.mean_length + 1)
      for (size_t segment = 0; segment < problem.segments; segment++) select(segment, best);
    }
  }

  void select_in_parts() const {
    const size_t n = problem.n(), k = problem.k, parts = size_t(omp_get_max_threads());
    Best all(parts * k, {-INFINITY, 0});
#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
      Best best;
      keep_best(keys, n * part / parts, n * (part + 1) / parts, k, best);
      std::copy(best.begin(), best.end(), &all[part * k]);
    }
    std::nth_element(all.data(), all.data() + k - 1, all.data() + all.size());
    std::sort(all.data(), all.data() + k);
    store(0, all.data(), k);
  }
};

void add_whole_peers(Race &race, const TopKCall &call) {
  race.add_peer("omp-heaps", [=](size_t) { call.select_in_parts(); });
  race.add_peer("heap", [=, best = Best()](size_t) mutable { call.select(0, best); });
  if (call.problem.n() > program_items) return;  // this one is far behind
  race.add_peer("gnu-parallel", [=, all = Best(call.problem.n())](size_t) mutable {
#pragma omp parallel for
    for (size_t i = 0; i < all.size(); i++) all[i] = {call.keys[i], uint32_t(i)};
    __gnu_parallel::partial_sort(all.data(), all.data() + call.problem.k, all.data() + all.size());
    call.store(0, all.data(), call.problem.k);
  });
}

Result measure_top_k(strake_policy *policy, TopK problem) {
  const size_t outputs = problem.segments * problem.k;
  Array<float> keys(problem.n()), top_keys(outputs);
  Array<uint32_t> offsets(problem.segments + 1), positions(outputs);
  keys.generate(problem);
  offsets.generate([=](size_t segment) { return uint32_t(problem.start(segment)); });
  const TopKCall call = {problem, keys.data(), offsets.data(), top_keys.data(), positions.data()};

  Race race;
  race.bytes_moved = keys.bytes() + top_keys.bytes() + positions.bytes();
  race.reset = [&] {
    top_keys.spoil();
    positions.spoil();
  };
  const auto bits = [&] {
    return std::string(reinterpret_cast<char *>(call.top_keys), top_keys.bytes()) +
           std::string(reinterpret_cast<char *>(call.positions), positions.bytes());
  };
  race.reset();
  call.select_each();
  race.is_correct = [&, expected = bits()] { return bits() == expected; };
  race.strake = [=](size_t) {
    problem.run_with_strake(policy, call.keys, call.offsets, call.top_keys, call.positions);
  };
  if (problem.segments == 1)
    add_whole_peers(race, call);
  else
    race.add_peer("omp-heaps", [=](size_t) { call.select_each(); });
  return race.run(timing_for(problem.n()));
}

}  // namespace

void add_top_k_cells(Suite &suite, strake_policy *policy) {
  const TopK problems[] = {{100, 1, 100'000'000},
                           {100, 1, program_items},
                           {100, 1, 1'000'000, TopK::ascending},
                           {100, 1, 1'000'000, TopK::padded},
                           {20000, 1, program_items},
                           {50, 1, 131072},
                           {50, 64, 131072},
                           {8, 65536, 128},
                           {10, 8192, 1024, TopK::bell, true}};
  for (const TopK &problem : problems)
    suite.add(problem.name(), [=] { return measure_top_k(policy, problem); });
}

}  // namespace bench::cpu
