// Transforms in segments.
#include <omp.h>
#if BENCH_HAVE_THRUST
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/loops.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/expansions.h"

namespace bench::cpu {
namespace {

template <Expansion form>
void expand_part(ExpansionCall call, size_t segment, size_t first, size_t end) {
  omp_simd_loop(call.out, first, end, [=](size_t i) { return call.item<form>(i, segment); });
}

template <Expansion form>
void expand_segment(ExpansionCall call, size_t segment) {
  expand_part<form>(call, segment, call.offsets[segment], call.offsets[segment + 1]);
}

template <Expansion form>
void expand_items(ExpansionCall call, size_t first, size_t end) {
  for (size_t segment = call.segment_of(first); first < end; segment++) {
    const size_t stop = std::min<size_t>(call.offsets[segment + 1], end);
    expand_part<form>(call, segment, first, stop);
    first = stop;
  }
}

template <Expansion form>
void add_expansion_peers(Race &race, ExpansionCall call) {
  race.add_peer("omp-for", [=](size_t) {
#pragma omp parallel for schedule(guided, 64)
    for (size_t segment = 0; segment < call.segments; segment++)
      expand_segment<form>(call, segment);
  });
  race.add_peer("omp-by-item", [=](size_t) {
#pragma omp parallel
    {
      const auto thread = static_cast<size_t>(omp_get_thread_num());
      const auto threads = static_cast<size_t>(omp_get_num_threads());
      expand_items<form>(call, call.n * thread / threads, call.n * (thread + 1) / threads);
    }
  });
#if BENCH_HAVE_TBB
  race.add_peer("tbb", [=](size_t) {
    tbb::parallel_for(range_of(call.n), [=](const Range &part) {
      expand_items<form>(call, part.begin(), part.end());
    });
  });
#endif
#if BENCH_HAVE_THRUST
  race.add_peer("thrust", [=](size_t) {
    thrust::for_each_n(thrust::omp::par, thrust::counting_iterator<size_t>(0), call.segments,
                       [=](size_t segment) { expand_segment<form>(call, segment); });
  });
#endif
}

template <Expansion form>
Result measure_expansion(strake_policy *policy, Lengths lengths, size_t n) {
  const std::vector<uint32_t> bounds = offsets_of(lengths, n);
  const size_t segments = bounds.size() - 1;
  Array<uint32_t> offsets(segments + 1), values(segments), in(n), out(n);
  offsets.generate([&](size_t s) { return bounds[s]; });
  values.generate([&](size_t s) { return bounds.back() - bounds[s + 1]; });
  in.generate(RandomItems<uint32_t>{0});
  const ExpansionCall call = {n, segments, offsets.data(), values.data(), in.data(), out.data()};

  Race race;
  race.bytes_moved = call.bytes_moved(form);
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ExpandedItems<form>{call}); };
  race.strake = [=](size_t) { call.run(policy, form); };
  race.limit = memcpy_limit(out.data(), in.data(), out.bytes());
  add_expansion_peers<form>(race, call);
  return race.run(timing_for(n));
}

template <Expansion form>
void add_expansion(Suite &suite, strake_policy *policy, const std::string &name, Lengths lengths) {
  for (const size_t n : {item_counts[1], item_counts[2]})
    suite.add(
        "transform_segments/" + name + "/" + count_name(n),
        [=] { return measure_expansion<form>(policy, lengths, n); },
        lengths == Lengths::power_law ? Set::standard : Set::full);
}

}  // namespace

void add_expansion_cells(Suite &suite, strake_policy *policy) {
  add_expansion<Expansion::add>(suite, policy, "add", Lengths::power_law);
  add_expansion<Expansion::add>(suite, policy, "add-one-huge", Lengths::one_huge);
  add_expansion<Expansion::add>(suite, policy, "add-many-empty", Lengths::many_empty);
  add_expansion<Expansion::expand>(suite, policy, "expand", Lengths::power_law);
  add_expansion<Expansion::coo>(suite, policy, "coo", Lengths::power_law);
  add_expansion<Expansion::frontier>(suite, policy, "frontier", Lengths::power_law);
}

}  // namespace bench::cpu
