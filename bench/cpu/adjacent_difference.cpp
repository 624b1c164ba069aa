#if BENCH_HAVE_THRUST
#include <thrust/adjacent_difference.h>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/loops.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/differences.h"

namespace bench::cpu {
namespace {

Result measure_differences(strake_policy *policy, size_t n) {
  Array<uint32_t> input(n), output(n);
  input.generate(DifferenceInput{});
  const uint32_t *in = input.data();
  uint32_t *out = output.data();

  Race race;
  race.bytes_moved = 2 * output.bytes();
  race.reset = [&] { output.spoil(); };
  race.is_correct = [&] { return output.holds(DifferenceOutput{}); };
  race.strake = [=](size_t) { subtract_with_strake(policy, in, out, n); };
  race.limit = memcpy_limit(out, in, output.bytes());
  race.add_peer("omp-for", [=](size_t) {
    out[0] = in[0];
    omp_for_loop(out + 1, n - 1, [=](size_t i) { return in[i + 1] - in[i]; });
  });
#if BENCH_HAVE_THRUST
  race.add_peer("thrust",
                [=](size_t) { thrust::adjacent_difference(thrust::omp::par, in, in + n, out); });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_adjacent_difference_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : item_counts)
    suite.add("adjacent_difference/u32/" + count_name(n),
              [=] { return measure_differences(policy, n); });
}

}  // namespace bench::cpu
