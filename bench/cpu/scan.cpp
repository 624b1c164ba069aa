#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench {

// Composition spelt as +, so that one set of loops serves it and the sums.
using Pair = Affine<float>;
static Pair operator+(Pair earlier, Pair later) { return Composition<float>::Op{}(earlier, later); }
static void operator+=(Pair &earlier, Pair later) { earlier = earlier + later; }
#pragma omp declare reduction(+ : Pair : omp_out += omp_in) initializer(omp_priv = Pair{1, 0})

}  // namespace bench

namespace bench::cpu {
namespace {

template <class T>
void loop_scan(const T *in, T *out, size_t n, T sum) {
  for (size_t i = 0; i < n; i++) {
    sum += in[i];
    out[i] = sum;
  }
}

template <class T>
void omp_simd_scan(const T *in, T *out, size_t n, T identity) {
  T sum = identity;
#pragma omp simd reduction(inscan, + : sum)
  for (size_t i = 0; i < n; i++) {
    sum += in[i];
#pragma omp scan inclusive(sum)
    out[i] = sum;
  }
}

template <class T>
void omp_for_scan(const T *in, T *out, size_t n, T identity) {
  T sum = identity;
#pragma omp parallel for reduction(inscan, + : sum)
  for (size_t i = 0; i < n; i++) {
    sum += in[i];
#pragma omp scan inclusive(sum)
    out[i] = sum;
  }
}

#if BENCH_HAVE_TBB
template <class T>
void tbb_scan(const T *in, T *out, size_t n, T identity) {
  const auto scan_range = [=](const Range &range, T sum, bool is_final) {
    if (!is_final) return std::accumulate(in + range.begin(), in + range.end(), sum);
    loop_scan(in + range.begin(), out + range.begin(), range.size(), sum);
    return out[range.end() - 1];
  };
  tbb::parallel_scan(range_of(n), identity, scan_range, std::plus<T>{});
}
#endif

template <class Problem>
Result measure(strake_policy *policy, size_t n) {
  using T = typename Problem::In;
  Array<T> input(n), output(n);
  input.generate(ScanInput<Problem>{});
  const T *in = input.data();
  T *out = output.data();
  const T identity = Problem::prefix(0);

  Race race;
  race.bytes_moved = input.bytes() + output.bytes();
  race.reset = [&] { output.spoil(); };
  race.is_correct = [&] { return output.holds(ScanOutput<Problem>{}); };
  race.strake = [=](size_t) { scan_with_strake<Problem>(policy, in, out, n); };
  race.limit = memcpy_limit(out, in, input.bytes());
  race.add_peer("loop", [=](size_t) { loop_scan(in, out, n, identity); });
  race.add_peer("omp-simd", [=](size_t) { omp_simd_scan(in, out, n, identity); });
  race.add_peer("omp-for", [=](size_t) { omp_for_scan(in, out, n, identity); });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [=](size_t) {
    thrust::inclusive_scan(thrust::omp::par, in, in + n, out, std::plus<T>{});
  });
#endif
#if BENCH_HAVE_TBB
  race.add_rival("tbb", [=](size_t) { tbb_scan(in, out, n, identity); });
  race.add_rival("std", [=](size_t) {
    std::inclusive_scan(std::execution::par_unseq, in, in + n, out, std::plus<T>{}, identity);
  });
#endif
  return race.run(timing_for(n));
}

template <class Problem>
void add_sizes(Suite &suite, strake_policy *policy, const std::string &name,
               Set set = Set::standard) {
  for (const size_t n : item_counts)
    suite.add(
        "scan/" + name + "/" + count_name(n), [=] { return measure<Problem>(policy, n); }, set);
}

}  // namespace

void add_scan_cells(Suite &suite, strake_policy *policy) {
  add_sizes<Sum<uint32_t>>(suite, policy, "u32");
  add_sizes<Sum<uint64_t>>(suite, policy, "u64", Set::full);
  add_sizes<Sum<float>>(suite, policy, "f32");
  add_sizes<Sum<double>>(suite, policy, "f64");
  add_sizes<Composition<float>>(suite, policy, "affine");
}

}  // namespace bench::cpu
