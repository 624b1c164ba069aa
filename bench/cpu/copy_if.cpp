#if BENCH_HAVE_THRUST
#include <thrust/copy.h>
#include <thrust/system/omp/execution_policy.h>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/selection.h"

namespace bench::cpu {
namespace {

// Without a branch, so it may store one item past the last that it keeps.
size_t loop_select(const uint32_t *in, uint32_t *out, size_t n) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++) {
    out[count] = in[i];
    count += IsOdd{}(in[i]);
  }
  return count;
}

Result measure(strake_policy *policy, size_t n) {
  Array<uint32_t> input(n), output(n), expected(n / 2);
  input.generate(SelectionInput{});
  expected.generate(SelectionOutput{});
  const uint32_t *in = input.data();
  uint32_t *out = output.data();
  uint64_t count = 0;

  Race race;
  race.bytes_moved = input.bytes() + expected.bytes();
  race.reset = [&] {
    output.spoil();
    count = 0;
  };
  race.is_correct = [&] {
    return count == n / 2 && expected.holds([=](size_t i) { return out[i]; });
  };
  race.strake = [&](size_t) { select_with_strake(policy, in, out, n, &count); };
  race.limit = memcpy_limit(out, in, input.bytes());
  race.add_peer("loop", [&](size_t) { count = loop_select(in, out, n); });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [&](size_t) {
    count = thrust::copy_if(thrust::omp::par, in, in + n, out, IsOdd{}) - out;
  });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_copy_if_cells(Suite &suite, strake_policy *policy) {
  suite.add("copy_if/u32-half/" + count_name(program_items),
            [=] { return measure(policy, program_items); });
}

}  // namespace bench::cpu
