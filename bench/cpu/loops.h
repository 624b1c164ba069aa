// The peers that set out[i] = item(i) with a loop.
#pragma once

#include "cpu/peers.h"
#include "harness/race.h"

namespace bench::cpu {

// These take `item` by value, so that the compiler knows that no store changes what it captured.

template <class T, class Item>
void plain_loop(T *out, size_t first, size_t last, Item item) {
  for (size_t i = first; i < last; i++) out[i] = item(i);
}

template <class T, class Item>
void omp_simd_loop(T *out, size_t first, size_t last, Item item) {
#pragma omp simd
  for (size_t i = first; i < last; i++) out[i] = item(i);
}

template <class T, class Item>
void omp_for_loop(T *out, size_t n, Item item) {
#pragma omp parallel for simd schedule(simd : static) firstprivate(item)
  for (size_t i = 0; i < n; i++) out[i] = item(i);
}

template <class T, class Item>
void add_loop_peers(Race &race, T *out, size_t n, Item item) {
  race.add_peer("loop", [=](size_t) { plain_loop(out, 0, n, item); });
  race.add_peer("omp-simd", [=](size_t) { omp_simd_loop(out, 0, n, item); });
  race.add_peer("omp-for", [=](size_t) { omp_for_loop(out, n, item); });
#if BENCH_HAVE_TBB
  race.add_peer("tbb", [=](size_t) {
    const auto work = [=](const Range &part) {
      omp_simd_loop(out, part.begin(), part.end(), item);
    };
    tbb::parallel_for(range_of(n), work, tbb::static_partitioner{});
  });
#endif
}

}  // namespace bench::cpu
