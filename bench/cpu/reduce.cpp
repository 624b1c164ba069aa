#if BENCH_HAVE_THRUST
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/transform_reduce.h>
#endif

#include <algorithm>
#include <functional>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/reductions.h"

namespace bench::cpu {
namespace {

template <class Problem, class Out = typename Problem::Out>
void add_peers(Race &race, Problem map, const typename Problem::In *in, size_t n, Out &out) {
  race.add_peer("omp-for", [=, &out](size_t) {
    Out total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (size_t i = 0; i < n; i++) total += map(in[i]);
    out = total;
  });
#if BENCH_HAVE_THRUST
  race.add_peer("thrust", [=, &out](size_t) {
    out = thrust::transform_reduce(thrust::omp::par, in, in + n, map, Out{}, std::plus<>{});
  });
#endif
#if BENCH_HAVE_TBB
  race.add_peer("std::par", [=, &out](size_t) {
    out = std::transform_reduce(std::execution::par_unseq, in, in + n, Out{}, std::plus<>{}, map);
  });
#endif
}

void add_peers(Race &race, Argmin, const float *in, size_t n, int64_t &out) {
  race.add_peer("omp-for", [=, &out](size_t) {
    std::pair<float, size_t> least = {in[0], 0};
#pragma omp parallel
    {
      std::pair<float, size_t> own = {in[0], 0};
#pragma omp for nowait
      for (size_t i = 0; i < n; i++)
        if (in[i] < own.first) own = {in[i], i};
#pragma omp critical
      least = std::min(least, own);
    }
    out = int64_t(least.second);
  });
#if BENCH_HAVE_THRUST
  race.add_peer("thrust", [=, &out](size_t) {
    out = thrust::min_element(thrust::omp::par, in, in + n) - in;
  });
#endif
#if BENCH_HAVE_TBB
  race.add_peer("std::par", [=, &out](size_t) {
    out = std::min_element(std::execution::par_unseq, in, in + n) - in;
  });
#endif
}

template <bool is_early>
void add_peers(Race &race, Find<is_early> matches, const uint32_t *in, size_t n, int64_t &out) {
  race.add_peer("omp-for", [=, &out](size_t) {
    size_t least = n;
#pragma omp parallel for simd reduction(min : least)
    for (size_t i = 0; i < n; i++) least = std::min(least, matches(in[i]) ? i : n);
    out = int64_t(least);
  });
  race.add_peer("std::find_if",
                [=, &out](size_t) { out = std::find_if(in, in + n, matches) - in; });
#if BENCH_HAVE_THRUST
  race.add_peer("thrust", [=, &out](size_t) {
    out = thrust::find_if(thrust::omp::par, in, in + n, matches) - in;
  });
#endif
#if BENCH_HAVE_TBB
  race.add_peer("std::par", [=, &out](size_t) {
    out = std::find_if(std::execution::par_unseq, in, in + n, matches) - in;
  });
#endif
}

template <class Problem>
Result measure_reduction(strake_policy *policy, size_t n) {
  Array<typename Problem::In> in(n);
  in.generate([=](size_t i) { return Problem::item(i, n); });
  typename Problem::Out out{};

  Race race;
  race.bytes_moved = bytes_needed<Problem>(n);
  race.reset = [&] { out = 0; };
  race.is_correct = [&] { return out == Problem::answer(n); };
  race.strake = [&](size_t) { Problem::run(policy, in.data(), n, &out); };
  add_peers(race, Problem{}, in.data(), n, out);
  return race.run(timing_for(n));
}

template <class Problem>
void add_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : item_counts)
    suite.add(Problem::name + ("/" + count_name(n)),
              [=] { return measure_reduction<Problem>(policy, n); });
}

}  // namespace

void add_reduce_cells(Suite &suite, strake_policy *policy) {
  add_cells<CountBytes>(suite, policy);
  add_cells<WideSum>(suite, policy);
  add_cells<Argmin>(suite, policy);
  add_cells<Find<false>>(suite, policy);
  add_cells<Find<true>>(suite, policy);
}

}  // namespace bench::cpu
