#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/loops.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/transforms.h"

namespace bench::cpu {
namespace {

template <bool in_place>
Result measure_saxpy(strake_policy *policy, size_t n) {
  const Saxpy saxpy;
  Array<float> xs(n), ys(n), separate(in_place ? 1 : n);
  Array<float> &output = in_place ? ys : separate;
  const auto generate_ys = [&] { ys.generate(RandomItems<float>{1}); };
  xs.generate(RandomItems<float>{0});
  generate_ys();
  const float *x = xs.data(), *y = ys.data();
  float *out = output.data();

  Race race;
  race.bytes_moved = 3 * output.bytes();
  race.reset = [&] { in_place ? generate_ys() : output.spoil(); };
  race.is_correct = [&] { return output.holds(TransformOutput<Saxpy>{saxpy}); };
  race.strake = [=](size_t) { saxpy.with_strake(policy, n, out, x, y); };
  race.limit = memcpy_limit(out, x, output.bytes());
  add_loop_peers(race, out, n, [=](size_t i) { return saxpy(x[i], y[i]); });
#if BENCH_HAVE_THRUST
  race.add_peer("thrust",
                [=](size_t) { thrust::transform(thrust::omp::par, x, x + n, y, out, saxpy); });
#endif
#if BENCH_HAVE_TBB
  race.add_peer(
      "std", [=](size_t) { std::transform(std::execution::par_unseq, x, x + n, y, out, saxpy); });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_transform_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : item_counts)
    suite.add("transform/saxpy/" + count_name(n), [=] { return measure_saxpy<false>(policy, n); });
  for (const size_t n : item_counts)
    suite.add("transform/saxpy-in-place/" + count_name(n),
              [=] { return measure_saxpy<true>(policy, n); });
}

}  // namespace bench::cpu
