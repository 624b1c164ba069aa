#if BENCH_HAVE_THRUST
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#endif

#include <algorithm>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/sorts.h"

namespace bench::cpu {
namespace {

// In place, as the peers are.
template <class Key, bool has_values>
Result measure(strake_policy *policy, size_t n) {
  Array<Key> shuffled_keys(n), key_array(n);
  Array<uint32_t> shuffled_values(has_values ? n : 1), value_array(has_values ? n : 1);
  shuffled_keys.generate(ShuffledKeys<Key>(n));
  shuffled_values.generate(ShuffledValues{Shuffle(n)});
  Key *keys = key_array.data();
  uint32_t *values = has_values ? value_array.data() : nullptr;

  Race race;
  race.reset = race.before_timing = [&] {
    key_array.generate([&](size_t i) { return shuffled_keys.data()[i]; });
    value_array.generate([&](size_t i) { return shuffled_values.data()[i]; });
  };
  race.is_correct = [&] {
    return key_array.holds(SortedKeys<Key>(n)) && (!values || value_array.holds(SortedValues{}));
  };
  race.strake = [=](size_t) { sort_with_strake(policy, n, keys, keys, values, values); };
  if constexpr (!has_values)
    race.add_rival("std::sort", [=](size_t) { std::sort(keys, keys + n); });
#if BENCH_HAVE_THRUST
  if constexpr (has_values) {
    race.add_peer("thrust", [=](size_t) {
      thrust::stable_sort_by_key(thrust::omp::par, keys, keys + n, values);
    });
  } else {
    race.add_peer("thrust", [=](size_t) { thrust::stable_sort(thrust::omp::par, keys, keys + n); });
  }
#endif
  Timing timing = timing_for(n);
  timing.rounds = 3;  // std::sort takes about a second
  return race.run(timing);
}

template <class Key, bool has_values>
void add(Suite &suite, strake_policy *policy, const std::string &name, Set set) {
  suite.add(
      "sort/" + name + "/" + count_name(program_items),
      [=] { return measure<Key, has_values>(policy, program_items); }, set);
}

}  // namespace

void add_sort_cells(Suite &suite, strake_policy *policy) {
  add<uint32_t, false>(suite, policy, "u32", Set::standard);
  add<uint32_t, true>(suite, policy, "u32-pairs", Set::standard);
  add<float, false>(suite, policy, "f32", Set::full);
  add<uint64_t, false>(suite, policy, "u64", Set::full);
}

}  // namespace bench::cpu
