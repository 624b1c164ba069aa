#if BENCH_HAVE_THRUST
#include <thrust/binary_search.h>
#endif
#if __has_include(<parallel/algorithm>)
#include <parallel/algorithm>
#define BENCH_HAVE_GNU_PARALLEL 1
#endif

#include <omp.h>

#include <algorithm>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/loops.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/merges.h"

namespace bench::cpu {
namespace {

// Calls the algorithm of that namespace. Any further arguments come first.
#define KEEP_WITH(space, call, ...)                                                           \
  do {                                                                                        \
    uint32_t *a = (call).a, *a_end = a + (call).a_n, *b = (call).b, *b_end = b + (call).b_n;  \
    if ((call).keep == STRAKE_MERGE_ALL) space::merge(__VA_ARGS__, (call).out);               \
    if ((call).keep == STRAKE_UNION) space::set_union(__VA_ARGS__, (call).out);               \
    if ((call).keep == STRAKE_INTERSECTION) space::set_intersection(__VA_ARGS__, (call).out); \
  } while (false)

// What a caller would write for keys with values, since the libraries merge only records.
void merge_pairs(const MergeCall &call, size_t first, size_t end) {
  size_t i = first - std::min(first, call.b_n);
  for (size_t high = std::min(first, call.a_n); i < high;) {
    const size_t middle = (i + high) / 2;
    if (call.b[first - 1 - middle] < call.a[middle])
      high = middle;
    else
      i = middle + 1;
  }
  for (size_t to = first, j = first - i; to < end; to++) {
    const bool takes_b = j < call.b_n && (i == call.a_n || call.b[j] < call.a[i]);
    call.out[to] = takes_b ? call.b[j] : call.a[i];
    call.values[to] = takes_b ? call.b_values[j++] : call.a_values[i++];
  }
}

void add_merge_peers(Race &race, const MergeCall &call) {
  if (call.values)
    return race.add_rival("omp-merge-path", [=](size_t) {
      const size_t n = call.a_n + call.b_n, parts = static_cast<size_t>(omp_get_max_threads());
#pragma omp parallel for
      for (size_t part = 0; part < parts; part++)
        merge_pairs(call, part * n / parts, (part + 1) * n / parts);
    });
#if BENCH_HAVE_GNU_PARALLEL
  // On many threads, its set operations are wrong where keys repeat.
  if (call.keep == STRAKE_MERGE_ALL)
    race.add_rival("gnu-parallel",
                   [=](size_t) { KEEP_WITH(__gnu_parallel, call, a, a_end, b, b_end); });
#endif
#if BENCH_HAVE_TBB
  race.add_rival("std-par",
                 [=](size_t) { KEEP_WITH(std, call, std::execution::par, a, a_end, b, b_end); });
#endif
}

Result measure_merge(strake_policy *policy, uint32_t keep, Blend blend, size_t n, bool has_values) {
  const size_t b_n = b_count(blend, n), a_n = n - b_n, value_n = has_values ? n : 1;
  Array<uint32_t> a_keys(a_n), b_keys(b_n), out(n), due(n);
  Array<uint32_t> in_values(value_n), values(value_n), due_values(value_n);
  a_keys.generate(BlendedKeys{blend, n, 0});
  b_keys.generate(BlendedKeys{blend, n, 1});
  sort_words(policy, a_keys.data(), a_n);
  sort_words(policy, b_keys.data(), b_n);
  in_values.generate([](size_t i) { return static_cast<uint32_t>(i); });
  const auto call_into = [&](const Array<uint32_t> &keys, const Array<uint32_t> &moved) {
    return MergeCall{keep,
                     a_n,
                     b_n,
                     a_keys.data(),
                     b_keys.data(),
                     keys.data(),
                     in_values.data(),
                     in_values.data() + (has_values ? a_n : 0),
                     has_values ? moved.data() : nullptr};
  };
  const MergeCall call = call_into(out, values), serial = call_into(due, due_values);
  due.spoil(), due_values.spoil();
  if (has_values) merge_pairs(serial, 0, n);
  KEEP_WITH(std, serial, a, a_end, b, b_end);

  Race race;
  race.bytes_moved = call.bytes_moved(policy);
  race.reset = [&] { out.spoil(), values.spoil(); };
  race.is_correct = [&] {
    return out.holds([&](size_t i) { return due.data()[i]; }) &&
           values.holds([&](size_t i) { return due_values.data()[i]; });
  };
  race.strake = [=](size_t) { call.run(policy, {}); };
  add_merge_peers(race, call);
  return race.run(timing_for(n));
}

Result measure_search(strake_policy *policy, Needles kind, size_t sorted_n, size_t n) {
  Array<uint32_t> needles(n), sorted(sorted_n), lower(n);
  sorted.generate(SoughtKeys{Needles::random, key_range(kind, n), 0});
  needles.generate(SoughtKeys{kind, key_range(kind, n), 1});
  sort_words(policy, sorted.data(), sorted_n);
  if (kind == Needles::sorted) sort_words(policy, needles.data(), n);
  const SearchCall call = {kind, n, sorted_n, needles.data(), sorted.data(), lower.data()};

  Race race;
  race.reset = [&] { lower.spoil(); };
  race.is_correct = [&] {
    return lower.holds([=](size_t i) { return call.lower[i] + !call.is_right(i); });
  };
  race.strake = [=](size_t) { call.run(policy); };
  race.add_rival("omp-for", [=](size_t) {
    omp_for_loop(call.lower, n, [=](size_t i) {
      const uint32_t *at = std::lower_bound(call.sorted, call.sorted + sorted_n, call.needles[i]);
      return static_cast<uint32_t>(at - call.sorted);
    });
  });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [=](size_t) {
    thrust::lower_bound(thrust::omp::par, call.sorted, call.sorted + sorted_n, call.needles,
                        call.needles + n, call.lower);
  });
#endif
  return race.run(timing_for(program_items));
}

}  // namespace

void add_merge_cells(Suite &suite, strake_policy *policy) {
  const auto add = [&](uint32_t keep, Blend blend, size_t n, bool has_values = false) {
    suite.add(keep_name(keep) + (has_values ? "/pairs-" : "/u32-") + blend_name(blend) + "/" +
                  count_name(n),
              [=] { return measure_merge(policy, keep, blend, n, has_values); });
  };
  for (const size_t n : item_counts) add(STRAKE_MERGE_ALL, Blend::uniform, n);
  add(STRAKE_MERGE_ALL, Blend::uniform, program_items, true);
  add(STRAKE_UNION, Blend::uniform, program_items);
  add(STRAKE_UNION, Blend::few, program_items);
  for (const Blend blend : {Blend::lopsided, Blend::clumps})
    add(STRAKE_MERGE_ALL, blend, program_items);
  for (const Blend blend : {Blend::uniform, Blend::lopsided})
    add(STRAKE_INTERSECTION, blend, program_items);
}

void add_search_cells(Suite &suite, strake_policy *policy) {
  const auto add = [&](Needles kind, size_t sorted_n, size_t n) {
    suite.add("search/" + needles_name(kind) + "-in-" + count_name(sorted_n) + "/" + count_name(n),
              [=] { return measure_search(policy, kind, sorted_n, n); });
  };
  add(Needles::random, 1000, 1'000'000);
  for (const Needles kind : {Needles::random, Needles::skewed, Needles::sorted, Needles::indices})
    add(kind, program_items, 1'000'000);
}

}  // namespace bench::cpu
