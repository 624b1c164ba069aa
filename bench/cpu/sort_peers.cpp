#include "cpu/sort_peers.h"

#if BENCH_HAVE_THRUST
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#endif
#if BENCH_HAVE_VQSORT
#include <hwy/contrib/sort/vqsort.h>
#endif
#if BENCH_HAVE_IPS4O
#include <ips4o.hpp>
#endif
#if BENCH_HAVE_X86_SIMD_SORT && defined(__AVX2__)
#define XSS_USE_OPENMP
#include <x86simdsort-static-incl.h>
#endif

#include <omp.h>

#include <algorithm>
#include <memory>

namespace bench::cpu {
namespace {

#if BENCH_HAVE_IPS4O
// Later versions of IPS4o than Debian's begin with such a check.
template <class Item, class Less>
bool is_sorted_in_parallel(const Item *items, size_t n, Less less) {
  if (!std::is_sorted(items, items + std::min<size_t>(n, 256), less)) return false;
  const auto parts = static_cast<size_t>(omp_get_max_threads());
  bool is_sorted = true;
#pragma omp parallel for reduction(&& : is_sorted)
  for (size_t part = 0; part < parts; part++) {
    const size_t end = std::min((part + 1) * n / parts + 1, n);
    is_sorted = is_sorted && std::is_sorted(items + part * n / parts, items + end, less);
  }
  return is_sorted;
}

// A sorter keeps its buffers between calls, as a policy does.
template <class Item, class Less>
auto ips4o_sorter(Less less) {
  using Sorter = decltype(ips4o::parallel::make_sorter<Item *>(1, less));
  const std::shared_ptr<Sorter> sorter(
      new Sorter(ips4o::parallel::make_sorter<Item *>(omp_get_max_threads(), less)));
  return [=](Item *items, size_t n) {
    if (!is_sorted_in_parallel(items, n, less)) (*sorter)(items, items + n);
  };
}

template <class Key, bool has_values>
SortPeer<Key> ips4o_peer() {
  SortPeer<Key> peer = {"ips4o", true, false, {}, {}};
  if constexpr (has_values) {
    peer.sort_records = ips4o_sorter<Record<Key>>(
        [](const Record<Key> &a, const Record<Key> &b) { return a.key < b.key; });
  } else {
    peer.sort_arrays = [sort = ips4o_sorter<Key>(std::less<>())](Key *keys, uint32_t *, size_t n) {
      sort(keys, n);
    };
  }
  return peer;
}
#endif

#if BENCH_HAVE_VQSORT
template <class Key, bool has_values>
SortPeer<Key> vqsort_peer() {
  SortPeer<Key> peer = {"vqsort", false, true, {}, {}};
  const auto sorter = std::make_shared<hwy::Sorter>();
  if constexpr (has_values) {
    // As one number, a record sorts by its key and then by its value.
    peer.sort_records = [=](Record<Key> *records, size_t n) {
      (*sorter)(static_cast<uint64_t *>(static_cast<void *>(records)), n, hwy::SortAscending());
    };
  } else {
    peer.sort_arrays = [=](Key *keys, uint32_t *, size_t n) {
      (*sorter)(keys, n, hwy::SortAscending());
    };
  }
  return peer;
}
#endif

#ifdef XSS_USE_OPENMP
template <class Key, bool has_values>
void x86_simd_sort(Key *keys, [[maybe_unused]] uint32_t *values, size_t n) {
  if constexpr (has_values) {
    x86simdsortStatic::keyvalue_qsort(keys, values, n);
  } else {
    x86simdsortStatic::qsort(keys, n);
  }
}
#endif

#if BENCH_HAVE_THRUST
template <class Key, bool has_values>
void thrust_sort(Key *keys, [[maybe_unused]] uint32_t *values, size_t n) {
  if constexpr (has_values) {
    thrust::stable_sort_by_key(thrust::omp::par, keys, keys + n, values);
  } else {
    thrust::stable_sort(thrust::omp::par, keys, keys + n);
  }
}
#endif

}  // namespace

template <class Key, bool has_values>
std::vector<SortPeer<Key>> sort_peers() {
  std::vector<SortPeer<Key>> peers;
#if BENCH_HAVE_IPS4O
  peers.push_back(ips4o_peer<Key, has_values>());
#endif
#ifdef XSS_USE_OPENMP
  peers.push_back({"x86-simd-sort", true, false, x86_simd_sort<Key, has_values>, {}});
#endif
#if BENCH_HAVE_THRUST
  peers.push_back({"thrust", true, true, thrust_sort<Key, has_values>, {}});
#endif
#if BENCH_HAVE_VQSORT
  if constexpr (!has_values || sizeof(Key) == 4) peers.push_back(vqsort_peer<Key, has_values>());
#endif
  return peers;
}

template std::vector<SortPeer<uint32_t>> sort_peers<uint32_t, false>();
template std::vector<SortPeer<uint64_t>> sort_peers<uint64_t, false>();
template std::vector<SortPeer<float>> sort_peers<float, false>();
template std::vector<SortPeer<double>> sort_peers<double, false>();
template std::vector<SortPeer<uint32_t>> sort_peers<uint32_t, true>();
template std::vector<SortPeer<uint64_t>> sort_peers<uint64_t, true>();

}  // namespace bench::cpu
