#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/set_operations.h>

#include <cub/device/device_merge.cuh>
#include <cuda/std/functional>

#include "gpu/peers/support.cuh"

#if CUB_VERSION >= 300500
#include <cub/device/device_find.cuh>
#endif

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const MergeJob &job) {
  const auto merge = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const MergeCall call = job.call_of(turn);
    const int32_t a_n = narrow_count(call.a_n), b_n = narrow_count(call.b_n);
    if (call.values)
      return cub::DeviceMerge::MergePairs(scratch, bytes, call.a, call.a_values, a_n, call.b,
                                          call.b_values, b_n, call.out, call.values,
                                          cuda::std::less<>{}, device.stream());
    return cub::DeviceMerge::MergeKeys(scratch, bytes, call.a, a_n, call.b, b_n, call.out,
                                       cuda::std::less<>{}, device.stream());
  };
  if (job.call_of(0).keep == STRAKE_MERGE_ALL)
    return race.add_rival("cub " + version(), with_cub_scratch(merge));
  race.add_rival("thrust " + version(),
                 [=, &device, scratch = std::make_shared<Scratch>()](size_t turn) {
                   const MergeCall call = job.call_of(turn);
                   const auto on = thrust_on(device, *scratch);
                   uint32_t *a = call.a, *a_end = a + call.a_n, *b = call.b, *b_end = b + call.b_n;
                   if (call.keep == STRAKE_UNION)
                     thrust::set_union(on, a, a_end, b, b_end, call.out);
                   if (call.keep == STRAKE_INTERSECTION)
                     thrust::set_intersection(on, a, a_end, b, b_end, call.out);
                   if (call.keep == STRAKE_DIFFERENCE)
                     thrust::set_difference(on, a, a_end, b, b_end, call.out);
                   if (call.keep == STRAKE_SYMMETRIC_DIFFERENCE)
                     thrust::set_symmetric_difference(on, a, a_end, b, b_end, call.out);
                 });
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const SearchJob &job) {
  const auto with_needles = [=](size_t turn, auto search) {
    const SearchCall call = job.call_of(turn);
    return call.kind == Needles::indices ? search(call, thrust::counting_iterator<uint32_t>(0))
                                         : search(call, call.needles);
  };
  race.add_rival("thrust " + version(), [=, &device](size_t turn) {
    with_needles(turn, [&](const SearchCall &call, auto needles) {
      return thrust::lower_bound(thrust_on(device), call.sorted, call.sorted + call.sorted_n,
                                 needles, needles + call.n, call.lower);
    });
  });
#if CUB_VERSION >= 300500
  const Needles kind = job.call_of(0).kind;
  for (const bool knows_order : {false, true}) {
    if (knows_order && kind != Needles::sorted && kind != Needles::indices) continue;
    const auto find = [=, &device](void *scratch, size_t &bytes, size_t turn) {
      return with_needles(turn, [&](const SearchCall &call, auto needles) {
        const int32_t n = narrow_count(call.n), sorted_n = narrow_count(call.sorted_n);
        if (knows_order)
          return cub::DeviceFind::LowerBoundSortedValues(scratch, bytes, call.sorted, sorted_n,
                                                         needles, n, call.lower,
                                                         cuda::std::less<>{}, device.stream());
        return cub::DeviceFind::LowerBound(scratch, bytes, call.sorted, sorted_n, needles, n,
                                           call.lower, cuda::std::less<>{}, device.stream());
      });
    };
    race.add_rival((knows_order ? "cub-sorted " : "cub ") + version(), with_cub_scratch(find));
  }
#endif
}

BENCH_PEERS_FOR(MergeJob);
BENCH_PEERS_FOR(SearchJob);

}  // namespace bench::gpu
