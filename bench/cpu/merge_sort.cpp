// Stable sorts by a comparator, by offsets and in rows. Each sorts a fresh copy in place.
#include <cstring>
#include <numeric>
#ifdef __GLIBCXX__
#include <parallel/algorithm>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/merge_sorts.h"

#if BENCH_HAVE_THRUST
#include <thrust/sort.h>
#endif

namespace bench::cpu {
namespace {

constexpr size_t sorted_items = program_items;

// Whatever the race's first peer leaves in `keys` and `positions` is taken as right.
template <class Key, class Keys>
Result run_sorts(Race &race, Array<Key> &keys, Keys given, Array<int64_t> &positions) {
  const auto bytes_of = [](const auto &array) {
    return std::string_view(reinterpret_cast<const char *>(array.data()), array.bytes());
  };
  race.reset = race.before_timing = [&] { keys.generate(given), positions.spoil(); };
  race.reset();
  race.peers.front().call(0);
  const std::string right_keys(bytes_of(keys)), right_positions(bytes_of(positions));
  race.is_correct = [&] {
    return bytes_of(keys) == right_keys && bytes_of(positions) == right_positions;
  };
  Timing timing = timing_of_at_most(1);
  timing.rounds = 3;
  return race.run(timing);
}

template <class Keys>
Result measure_sort_by_less(strake_policy *policy, size_t n) {
  using Key = std::invoke_result_t<Keys, size_t>;
  Array<Key> array(n);
  Array<int64_t> no_positions(1);
  Key *keys = array.data();
  Race race;
  race.strake = [=](size_t) { sort_by_less(policy, n, keys, keys); };
#ifdef __GLIBCXX__
  race.add_rival("gnu-parallel",
                 [=](size_t) { __gnu_parallel::stable_sort(keys, keys + n, ComesBefore{}); });
#else
  race.add_peer("std", [=](size_t) { std::stable_sort(keys, keys + n, ComesBefore{}); });
#endif
#if BENCH_HAVE_TBB
  race.add_rival("std-par", [=](size_t) {
    std::stable_sort(std::execution::par, keys, keys + n, ComesBefore{});
  });
#endif
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [=](size_t) {
    thrust::stable_sort(thrust::omp::par, keys, keys + n, ComesBefore{});
  });
#endif
  return run_sorts(race, array, Keys{}, no_positions);
}

// No library has a segmented sort, so the peers are parallel loops over std::stable_sort.
template <class SortSegment>
void add_loops(Race &race, size_t segments, SortSegment sort) {
  race.add_rival("openmp", [=](size_t) {
#pragma omp parallel for schedule(dynamic, segments / 4096 + 1)
    for (size_t s = 0; s < segments; s++) sort(s);
  });
#if BENCH_HAVE_TBB
  race.add_rival("tbb", [=](size_t) { tbb::parallel_for(size_t{0}, segments, sort); });
#endif
}

Result measure_sort_by_offsets(strake_policy *policy, size_t mean) {
  const std::vector<int32_t> starts = sort_offsets(sorted_items, mean);
  Array<uint32_t> array(sorted_items);
  Array<int64_t> no_positions(1);
  uint32_t *keys = array.data();
  const int32_t *offsets = starts.data();
  const SegmentedSortCall<uint32_t> call = {sorted_items, starts.size() - 1, offsets, keys, keys,
                                            nullptr};
  Race race;
  race.strake = [=](size_t) { call.run(policy); };
  add_loops(race, call.segments,
            [=](size_t s) { std::stable_sort(keys + offsets[s], keys + offsets[s + 1]); });
  return run_sorts(race, array, UniformKeys<uint32_t>{}, no_positions);
}

Result measure_argsort(strake_policy *policy, size_t length) {
  const size_t rows = sorted_items / length, n = rows * length;
  Array<float> array(n);
  Array<int64_t> position_array(n);
  float *keys = array.data();
  int64_t *positions = position_array.data();
  Race race;
  race.strake = [=](size_t) {
    SegmentedSortCall<float>{n, rows, nullptr, keys, keys, positions}.run(policy);
  };
  add_loops(race, rows, [=](size_t row) {
    using Pair = std::pair<float, uint32_t>;
    thread_local std::vector<Pair> pairs;
    pairs.resize(length);
    const size_t first = row * length;
    for (uint32_t i = 0; i < length; i++) pairs[i] = {keys[first + i], i};
    std::stable_sort(pairs.begin(), pairs.end(), [](Pair a, Pair b) { return a.first < b.first; });
    for (size_t i = 0; i < length; i++) std::tie(keys[first + i], positions[first + i]) = pairs[i];
  });
  return run_sorts(race, array, UniformKeys<float>{}, position_array);
}

template <class Keys>
void add_sort_by_less(Suite &suite, strake_policy *policy, const std::string &name,
                      size_t n = sorted_items) {
  suite.add("sort_less/" + name + "/" + count_name(n),
            [=] { return measure_sort_by_less<Keys>(policy, n); });
}

}  // namespace

void add_merge_sort_cells(Suite &suite, strake_policy *policy) {
  add_sort_by_less<UniformKeys<uint32_t>>(suite, policy, "u32", 100'000);
  add_sort_by_less<UniformKeys<uint32_t>>(suite, policy, "u32");
  add_sort_by_less<FewValuedKeys<uint32_t>>(suite, policy, "u32-few");
  add_sort_by_less<AscendingKeys<uint32_t>>(suite, policy, "u32-sorted");
  add_sort_by_less<Events<UniformKeys>>(suite, policy, "event");
  const std::string size = "/" + count_name(sorted_items);
  for (const size_t mean : {4, 32, 2000, 0})
    suite.add("sort_segments/u32-" + lengths_name(mean) + size,
              [=] { return measure_sort_by_offsets(policy, mean); });
  for (const size_t length : {125, 125'000})
    suite.add("sort_rows/f32-argsort-" + std::to_string(length) + size,
              [=] { return measure_argsort(policy, length); });
}

}  // namespace bench::cpu
