// Unique and partition.
#include <omp.h>

#include <vector>
#if BENCH_HAVE_THRUST
#include <thrust/partition.h>
#include <thrust/unique.h>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/selection.h"

namespace bench::cpu {
namespace {

// Each thread counts what it keeps of its share, and then store(first, end, place, count) moves it.
template <class IsKept, class Store>
size_t omp_select(size_t n, IsKept is_kept, Store store) {
  std::vector<size_t> counts(omp_get_max_threads());
  size_t total = 0;
#pragma omp parallel reduction(+ : total)
  {
    const size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    const size_t first = n * thread / threads, end = n * (thread + 1) / threads;
    size_t count = 0, place = 0;
    for (size_t i = first; i < end; i++) count += is_kept(i);
    total = counts[thread] = count;
#pragma omp barrier
    for (size_t earlier = 0; earlier < thread; earlier++) place += counts[earlier];
    store(first, end, place, count);
  }
  return total;
}

// Neither loop branches on the items.
size_t omp_unique(const uint32_t *in, uint32_t *out, size_t n) {
  const auto is_head = [=](size_t i) { return in[i + 1] != in[i]; };
  out[0] = in[0];
  return 1 + omp_select(n - 1, is_head, [=](size_t i, size_t, size_t place, size_t count) {
           for (const size_t end = place + count; place < end; place += is_head(i++))
             out[place + 1] = in[i + 1];
         });
}

size_t omp_partition(const uint32_t *in, uint32_t *out, uint32_t *rest, size_t n) {
  const auto is_odd = [=](size_t i) { return IsOdd{}(in[i]); };
  return omp_select(n, is_odd, [=](size_t first, size_t end, size_t place, size_t) {
    for (size_t i = first; i < end; place += is_odd(i++)) {
      uint32_t *const places[] = {rest + (i - place), out + place};
      *places[is_odd(i)] = in[i];
    }
  });
}

template <class Item>
bool starts_with(const uint32_t *items, size_t n, Item item) {
  Array<uint32_t> expected(n);
  expected.generate(item);
  return expected.holds([=](size_t i) { return items[i]; });
}

Result measure_unique(strake_policy *policy, size_t n) {
  const RepeatedKeys keys{4};
  const size_t runs = keys(n - 1) + size_t{1};
  Array<uint32_t> input(n), output(n);
  input.generate(keys);
  const uint32_t *in = input.data();
  uint32_t *out = output.data();
  uint64_t count = 0;

  Race race;
  race.bytes_moved = (n + runs) * sizeof *in;
  race.reset = [&] {
    output.spoil();
    count = 0;
  };
  race.is_correct = [&] { return count == runs && starts_with(out, runs, UniqueOutput{}); };
  race.strake = [&](size_t) { unique_with_strake(policy, in, out, n, &count); };
  race.limit = memcpy_limit(out, in, input.bytes());
  race.add_rival("omp", [&](size_t) { count = omp_unique(in, out, n); });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [&](size_t) {
    count = thrust::unique_copy(thrust::omp::par, in, in + n, out) - out;
  });
#endif
#if BENCH_HAVE_TBB
  race.add_rival("std-par", [&](size_t) {
    count = std::unique_copy(std::execution::par_unseq, in, in + n, out) - out;
  });
#endif
  return race.run(timing_for(n));
}

Result measure_partition(strake_policy *policy, size_t n) {
  Array<uint32_t> input(n), picked(n), others(n);
  input.generate(SelectionInput{});
  const uint32_t *in = input.data();
  uint32_t *out = picked.data(), *rest = others.data();
  uint64_t count = 0;

  Race race;
  race.bytes_moved = 2 * input.bytes();
  race.reset = [&] {
    picked.spoil();
    others.spoil();
  };
  race.is_correct = [&] {
    return starts_with(out, n / 2, SelectionOutput{true}) &&
           starts_with(rest, n / 2, SelectionOutput{false});
  };
  race.strake = [&](size_t) { partition_with_strake(policy, in, out, rest, n, &count); };
  race.limit = memcpy_limit(out, in, input.bytes());
  race.add_rival("omp", [=](size_t) { omp_partition(in, out, rest, n); });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [=](size_t) {
    thrust::stable_partition_copy(thrust::omp::par, in, in + n, out, rest, IsOdd{});
  });
#endif
#if BENCH_HAVE_TBB
  race.add_rival("std-par", [=](size_t) {
    std::partition_copy(std::execution::par_unseq, in, in + n, out, rest, IsOdd{});
  });
#endif
  return race.run(timing_for(n));
}

// Each timed call first copies the input, which would otherwise be partitioned already. It uses its
// own threads for that, since another pool's would go on spinning.
Result measure_partition_in_place(strake_policy *policy, size_t n) {
  Array<uint32_t> input(n), output(n), picked(n), scratch(n);
  input.generate(SelectionInput{});
  uint32_t *items = output.data(), *rest = scratch.data();
  uint64_t count = 0;
  const auto on_a_copy = [&](auto call) {
    return [&, call](size_t) {
      threaded_memcpy(items, input.data(), input.bytes());
      call();
    };
  };

  Race race;
  race.reset = [&] { output.spoil(); };
  race.is_correct = [&] { return output.holds(PartitionOutput{n}); };
  race.strake = [&](size_t) {
    check(strake_copy(policy, items, input.data(), input.bytes()));
    partition_with_strake(policy, items, items, nullptr, n, &count);
  };
  race.add_rival("omp", on_a_copy([&] {
                   const size_t kept = omp_partition(items, picked.data(), rest, n);
                   threaded_memcpy(items, picked.data(), kept * sizeof *items);
                   threaded_memcpy(items + kept, rest, (n - kept) * sizeof *items);
                 }));
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", on_a_copy([=] {
                   thrust::stable_partition(thrust::omp::par, items, items + n, IsOdd{});
                 }));
#endif
#if BENCH_HAVE_TBB
  race.add_rival("std-par", [&](size_t) {
    std::copy_n(std::execution::par_unseq, input.data(), n, items);
    std::stable_partition(std::execution::par_unseq, items, items + n, IsOdd{});
  });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_select_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : {size_t{1'000'000}, size_t{100'000'000}}) {
    suite.add("unique/u32-runs-of-4/" + count_name(n), [=] { return measure_unique(policy, n); });
    suite.add("partition/u32-half/" + count_name(n), [=] { return measure_partition(policy, n); });
    suite.add(
        "partition/u32-copy-then-in-place/" + count_name(n),
        [=] { return measure_partition_in_place(policy, n); }, Set::full);
  }
}

}  // namespace bench::cpu
