#include <omp.h>
#if BENCH_HAVE_THRUST
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#endif
#if BENCH_HAVE_TBB
#include <tbb/enumerable_thread_specific.h>
#endif

#include <algorithm>
#include <vector>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/histograms.h"

namespace bench::cpu {
namespace {

using Counts = std::vector<uint32_t>;

// The peers multiply in single precision, which is cheaper than Strake's formula.
template <class T>
struct BinOf {
  uint32_t bins;
  float scale = static_cast<float>(bins) / Histogram<T>::high;

  uint32_t operator()(T x) const {
    if constexpr (std::is_integral_v<T>) return x;
    const auto place = static_cast<float>(x) * scale;
    return place >= 0 && x < Histogram<T>::high ? std::min(uint32_t(place), bins - 1) : bins;
  }
};

// `counts` has one more for the items in no bin.
template <class T>
void count(const T *in, size_t first, size_t last, BinOf<T> bin_of, uint32_t *counts) {
  for (size_t i = first; i < last; i++) counts[bin_of(in[i])]++;
}

template <class Tables>
void add_tables(const Tables &tables, size_t first, size_t last, uint32_t *out) {
  std::fill(out + first, out + last, 0);
  for (const Counts &table : tables)
    for (size_t bin = first; bin < last; bin++) out[bin] += table[bin];
}

template <class T>
void add_openmp_peers(Race &race, const T *in, size_t n, BinOf<T> bin_of, uint32_t *out) {
  const size_t bins = bin_of.bins, threads = size_t(omp_get_max_threads());
  race.add_peer("omp-for", [=, tables = std::vector<Counts>(threads)](size_t) mutable {
#pragma omp parallel num_threads(threads)
    {
      const auto own = size_t(omp_get_thread_num());
      tables[own].assign(bins + 32, 0);
      count(in, n * own / threads, n * (own + 1) / threads, bin_of, tables[own].data());
#pragma omp barrier
      add_tables(tables, bins * own / threads, bins * (own + 1) / threads, out);
    }
  });
  race.add_peer("loop", [=, table = Counts()](size_t) mutable {
    table.assign(bins + 1, 0);
    count(in, 0, n, bin_of, table.data());
    std::copy_n(table.data(), bins, out);
  });
}

#if BENCH_HAVE_TBB
template <class T>
void add_tbb_peer(Race &race, const T *in, size_t n, BinOf<T> bin_of, uint32_t *out) {
  const size_t bins = bin_of.bins;
  const auto tables = std::make_shared<tbb::enumerable_thread_specific<Counts>>(bins + 32, 0U);
  race.add_peer("tbb", [=](size_t) {
    tbb::parallel_for(range_of(n), [&](const Range &part) {
      count(in, part.begin(), part.end(), bin_of, tables->local().data());
    });
    tbb::parallel_for(range_of(bins), [&](const Range &part) {
      add_tables(*tables, part.begin(), part.end(), out);
      for (Counts &table : *tables) std::fill(&table[part.begin()], &table[part.end()], 0);
    });
  });
}
#endif

#if BENCH_HAVE_THRUST
// Thrust has no histogram. Its example sorts, searches and subtracts.
template <class T>
void add_thrust_peer(Race &race, const T *in, size_t n, BinOf<T> bin_of, uint32_t *out) {
  race.add_peer("thrust", [=, keys = Counts(n)](size_t) mutable {
    const thrust::counting_iterator<uint32_t> bins(0);
    thrust::transform(thrust::omp::par, in, in + n, keys.data(), bin_of);
    thrust::sort(thrust::omp::par, keys.data(), keys.data() + n);
    thrust::upper_bound(thrust::omp::par, keys.data(), keys.data() + n, bins, bins + bin_of.bins,
                        out);
    thrust::adjacent_difference(thrust::omp::par, out, out + bin_of.bins, out);
  });
}
#endif

template <class T>
Result measure_counts(strake_policy *policy, Histogram<T> problem, size_t n) {
  Array<T> input(n);
  Array<uint32_t> output(problem.bins);
  input.generate(problem);
  const T *in = input.data();
  uint32_t *out = output.data();
  Counts expected(problem.bins);
  for (size_t i = 0; i < n; i++) expected[problem.bin(i)]++;

  Race race;
  race.bytes_moved = input.bytes() + output.bytes();
  race.reset = [&] { output.spoil(); };
  race.is_correct = [&] { return std::equal(expected.begin(), expected.end(), out); };
  race.strake = [=](size_t) { problem.run_with_strake(policy, in, n, out); };
  const BinOf<T> bin_of = {problem.bins};
  add_openmp_peers(race, in, n, bin_of, out);
#if BENCH_HAVE_TBB
  add_tbb_peer(race, in, n, bin_of, out);
#endif
#if BENCH_HAVE_THRUST
  // It is far behind, and would take most of the run at the largest size.
  if (n < program_items) add_thrust_peer(race, in, n, bin_of, out);
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_histogram_cells(Suite &suite, strake_policy *policy) {
  for_each_histogram([&](auto problem) {
    for (const size_t n : item_counts)
      suite.add(
          "histogram/" + problem.name() + "/" + count_name(n),
          [=] { return measure_counts(policy, problem, n); },
          problem.is_spread && problem.bins == 256 ? Set::standard : Set::full);
  });
}

}  // namespace bench::cpu
