#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/loops.h"
#include "cpu/timing.h"
#include "harness/library.h"
#include "harness/text.h"

namespace bench::cpu {
namespace {

template <class T>
Result measure(strake_policy *policy, size_t n) {
  Array<T> output(n);
  T *out = output.data();
  const auto value = static_cast<T>(0x0123456789ABCDEF);  // no memset can store it
  const auto item = [=](size_t) { return value; };

  Race race;
  race.bytes_moved = output.bytes();
  race.reset = [&] { output.spoil(); };
  race.is_correct = [&] { return output.holds(item); };
  race.strake = [=](size_t) { check(strake_fill_n(policy, out, n, &value, sizeof value)); };
  race.limit = memset_limit(out, output.bytes());
  add_loop_peers(race, out, n, item);
#if BENCH_HAVE_THRUST
  race.add_peer("thrust", [=](size_t) { thrust::fill_n(thrust::omp::par, out, n, value); });
#endif
#if BENCH_HAVE_TBB
  race.add_peer("std", [=](size_t) { std::fill_n(std::execution::par_unseq, out, n, value); });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_fill_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : item_counts)
    suite.add("fill/4B/" + count_name(n), [=] { return measure<uint32_t>(policy, n); });
  for (const size_t n : item_counts)
    suite.add(
        "fill/8B/" + count_name(n), [=] { return measure<uint64_t>(policy, n); }, Set::full);
}

}  // namespace bench::cpu
