#if BENCH_HAVE_THRUST
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#endif
#include <omp.h>

#include <numeric>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/runs.h"

namespace bench::cpu {
namespace {

struct One {
  uint32_t operator()(size_t) const { return 1; }
};

// The runs that start in a part of the items.
struct Part {
  const uint32_t *keys;
  size_t first, end;

  Part(const RunCall &call, size_t part, size_t parts)
      : keys(call.keys), first(call.n * part / parts), end(call.n * (part + 1) / parts) {}

  size_t count() const {
    uint32_t heads = first == 0;
    for (size_t i = std::max<size_t>(first, 1); i < end; i++) heads += keys[i] != keys[i - 1];
    return heads;
  }

  template <class T, class Item>
  void reduce(const RunCall &call, size_t run, T *out, Item item) const {
    size_t i = first;
    while (i && i < end && keys[i] == keys[i - 1]) i++;
    for (; i < end; run++) {
      const uint32_t key = keys[i];
      T total = item(i);
      while (++i < call.n && keys[i] == key) total += item(i);
      call.out_keys[run] = key;
      out[run] = total;
    }
  }

  void reduce(const RunCall &call, size_t run) const {
    if (call.in) return reduce(call, run, call.sums(), [in = call.in](size_t i) { return in[i]; });
    reduce(call, run, call.out, One{});
  }
};

// Counts each part's runs, and then reduces them. for_each(parts, work) calls work(part).
template <class ForEach>
void reduce_in_two_passes(const RunCall &call, ForEach for_each) {
  const size_t parts = omp_get_max_threads();
  std::vector<size_t> before(parts + 1);
  for_each(parts, [&](size_t part) { before[part + 1] = Part(call, part, parts).count(); });
  std::partial_sum(before.begin(), before.end(), before.begin());
  for_each(parts, [&](size_t part) { Part(call, part, parts).reduce(call, before[part]); });
  *call.count = static_cast<uint32_t>(before.back());
}

void add_peers(Race &race, const RunCall &call) {
  race.add_rival("omp-for", [=](size_t) {
    reduce_in_two_passes(call, [](size_t parts, auto work) {
#pragma omp parallel for
      for (size_t part = 0; part < parts; part++) work(part);
    });
  });
#if BENCH_HAVE_TBB
  race.add_rival("tbb", [=](size_t) {
    reduce_in_two_passes(call, [](size_t parts, auto work) {
      tbb::parallel_for(size_t{0}, parts, work, tbb::static_partitioner{});
    });
  });
#endif
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [=](size_t) {
    const auto reduce = [&](auto in, auto *out) {
      const auto ends = thrust::reduce_by_key(thrust::omp::par, call.keys, call.keys + call.n, in,
                                              call.out_keys, out);
      return static_cast<uint32_t>(ends.second - out);
    };
    *call.count = call.in ? reduce(call.in, call.sums())
                          : reduce(thrust::make_transform_iterator(call.keys, One{}), call.out);
  });
#endif
}

Result measure(strake_policy *policy, size_t n, RunLengths lengths, bool is_encoding) {
  const std::vector<uint32_t> starts = run_starts(n, lengths);
  const size_t runs = starts.size() - 1;
  Array<uint32_t> keys(n), out_keys(n), out(n);
  Array<float> in(n);
  keys.generate(RunKeys{starts.data(), runs});
  in.generate(RunItems{keys.data()});
  uint32_t count = 0;
  const RunCall call = {n,          keys.data(), is_encoding ? nullptr : in.data(), out_keys.data(),
                        out.data(), &count};

  Race race;
  race.bytes_moved = call.bytes_moved(runs);
  race.reset = [&] {
    out_keys.spoil();
    out.spoil();
    count = 0;
  };
  race.is_correct = [&] {
    size_t run = 0;
    while (run < runs && call.is_right(starts.data(), runs, run)) run++;
    return run == runs;
  };
  race.strake = [&](size_t) { call.reduce(policy); };
  race.limit = memcpy_limit(out.data(), keys.data(), keys.bytes());
  add_peers(race, call);
  return race.run(timing_for(n));
}

}  // namespace

void add_reduce_by_key_cells(Suite &suite, strake_policy *policy) {
  for (const bool is_encoding : {false, true})
    for (const RunLengths lengths : run_lengths)
      for (const size_t n : {1'000'000, 100'000'000})
        suite.add(
            run_cell_stem(is_encoding, lengths) + count_name(n),
            [=] { return measure(policy, n, lengths, is_encoding); },
            lengths.mean == 16 ? Set::standard : Set::full);
}

}  // namespace bench::cpu
