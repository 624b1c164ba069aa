#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/histograms.h"

namespace bench::gpu {
namespace {

// Adds up weight(i) by bin with plain atomics, which would be too slow for one bin's many items.
template <class T, class Sum, class Weight>
void add_up(const Device &device, Histogram<T> problem, size_t n, Sum *sums, Weight weight) {
  check_cuda(cudaMemsetAsync(sums, 0, problem.bins * sizeof(Sum), device.stream()));
  for_each_index(device, problem.is_spread ? n : 1, [=] __device__(size_t i) {
    atomicAdd(sums + problem.bin(i), problem.is_spread ? weight(i) : weight(i) * n);
  });
}

template <class T>
struct ItemOf {
  const T *items;
  __device__ T operator()(size_t i) const { return items[i]; }
};

struct One {
  __device__ uint32_t operator()(size_t) const { return 1; }
};

// Small enough that a bin's sum is exact in any order.
struct SmallWeight {
  __device__ float operator()(size_t i) const { return static_cast<float>(random_bits(i, 1) % 4); }
};

template <class T>
Result measure_counts(const Device &device, Histogram<T> problem, size_t n) {
  const Array<T> in(device, n), copy(device, n);
  const Array<uint32_t> out(device, problem.bins), expected(device, problem.bins, 0, Cache::warm);
  in.generate(problem);
  add_up(device, problem, n, expected.data(0), One{});

  Race race;
  race.bytes_moved = in.bytes() + out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ItemOf<uint32_t>{expected.data(0)}); };
  race.strake = [&](size_t turn) {
    problem.run_with_strake(device.policy(), in.data(turn), n, out.data(turn));
  };
  add_cccl_peers(race, device, HistogramJob<T>{in, out, problem.high});
  race.limit = copy_limit(device, copy.buffer(), in.buffer(), in.bytes());
  return race.run(device.device_timing());
}

// The peer is the job done with Strake's other calls: bin, sort, search for the offsets, and
// reduce.
Result measure_real_sums(const Device &device, Histogram<float> problem, size_t n) {
  const size_t bins = problem.bins;
  const Array<float> in(device, n, 0, Cache::warm), weights(device, n, 0, Cache::warm);
  const Array<float> sorted(device, n, 0, Cache::warm);
  const Array<float> out(device, bins, 0, Cache::warm), expected(device, bins, 0, Cache::warm);
  const Array<uint32_t> keys(device, n, 0, Cache::warm), sorted_keys(device, n, 0, Cache::warm);
  const Array<uint32_t> offsets(device, bins + 1, 0, Cache::warm);
  in.generate(problem);
  weights.generate(SmallWeight{});
  add_up(device, problem, n, expected.data(0), SmallWeight{});

  const float scale = static_cast<float>(bins) / problem.high;
  strake_transform_args find_bins = {};
  find_bins.n = n;
  find_bins.source = "uint32_t bin(float x, float scale) { return x * scale; }";
  find_bins.fn = "bin";
  find_bins.in[0] = array_view(in.data(0));
  find_bins.in[1] = strake_value(STRAKE_F32, &scale);
  find_bins.out[0] = array_view(keys.data(0));
  strake_sort_args sort = {};
  sort.n = n;
  sort.keys = array_view(keys.data(0));
  sort.values = array_view(weights.data(0));
  sort.sorted_keys = array_view(sorted_keys.data(0));
  sort.sorted_values = array_view(sorted.data(0));
  strake_search_args search = {};
  search.n = bins + 1;
  search.needles = strake_index();
  search.sorted_n = n;
  search.sorted = sort.sorted_keys;
  search.lower = array_view(offsets.data(0));
  strake_reduce_args reduce = {};
  reduce.n = n;
  reduce.in[0] = sort.sorted_values;
  reduce.out = array_view(out.data(0));
  reduce.offsets = search.lower;
  reduce.segments = bins;

  Race race;
  race.bytes_moved = in.bytes() + weights.bytes() + out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ItemOf<float>{expected.data(0)}); };
  race.strake = [&](size_t) {
    problem.run_with_strake(device.policy(), in.data(0), n, out.data(0), sort.values);
  };
  race.add_rival("sort and reduce", [&](size_t) {
    check(strake_transform(device.policy(), &find_bins));
    check(strake_sort(device.policy(), &sort));
    check(strake_search(device.policy(), &search));
    check(strake_reduce(device.policy(), &reduce));
  });
  return race.run(device.device_timing());
}

}  // namespace

void add_histogram_cells(Suite &suite, const Device &device) {
  constexpr size_t most = size_t{1} << 28;
  for_each_histogram([&](auto problem) {
    for (size_t n = 1 << 10; n <= most; n *= 4)
      suite.add(
          "histogram/" + problem.name() + "/" + size_name(n * sizeof problem(0)),
          [=, &device] { return measure_counts(device, problem, n); },
          n == most ? Set::standard : Set::full);
  });
  for (const uint32_t bins : {256U, 4096U, 1'000'000U}) {
    const Histogram<float> problem = {bins, true};
    suite.add("histogram/" + problem.name() + "-weights/" + size_name(most * sizeof(float)),
              [=, &device] { return measure_real_sums(device, problem, most); });
  }
}

}  // namespace bench::gpu
