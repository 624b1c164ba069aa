#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "gpu/peers/lookahead.cuh"
#include "gpu/peers/support.cuh"
#include "problems/scans.h"

namespace bench::gpu {
namespace {

template <class Problem>
auto peer_operator() {
  if constexpr (Problem::is_sum) {
    return cuda::std::plus<>{};  // the type that CUB's tunings look for
  } else {
    return typename Problem::Op{};
  }
}

template <class Problem>
auto peer_input(typename Problem::In *items) {
  if constexpr (Problem::has_map) {
    return thrust::make_transform_iterator(items, typename Problem::Map{});
  } else {
    return items;
  }
}

}  // namespace

template <int copy>
template <class Problem>
void Peers<copy>::add(Race &race, const Device &device, const ScanJob<Problem> &job) {
  const int32_t n = narrow_count(job.in.size());
  const auto op = peer_operator<Problem>();
  const auto with_cub = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const auto first = peer_input<Problem>(job.in.data(turn));
    if constexpr (Problem::exclusive) {
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, first, job.out.data(turn), op,
                                            Problem::prefix(0), n, device.stream());
    } else {
      return cub::DeviceScan::InclusiveScan(scratch, bytes, first, job.out.data(turn), op, n,
                                            device.stream());
    }
  };
  race.add_rival("cub " + version(), with_cub_scratch(with_cub));
#if CUB_VERSION >= 300500
  using Out = typename Problem::Out;
  if constexpr (has_lookahead_tuning<Out> && !Problem::has_map && !Problem::exclusive)
    if (device.properties().major >= 9)
      race.add_peer(
          "cub-tuned " + version(), [=, &device, scratch = Scratch()](size_t turn) mutable {
            check_cuda(cub::DeviceScan::InclusiveScan(job.in.data(turn), job.out.data(turn), op, n,
                                                      lookahead_environment<Out>(device, scratch)));
          });
#endif
  race.add_peer("thrust " + version(), [=, &device, scratch = Scratch()](size_t turn) mutable {
    const auto first = peer_input<Problem>(job.in.data(turn));
    if constexpr (Problem::exclusive) {
      thrust::exclusive_scan(thrust_on(device, scratch), first, first + n, job.out.data(turn),
                             Problem::prefix(0), op);
    } else {
      thrust::inclusive_scan(thrust_on(device, scratch), first, first + n, job.out.data(turn), op);
    }
  });
}

BENCH_PEERS_FOR(ScanJob<Sum<uint8_t>>);
BENCH_PEERS_FOR(ScanJob<Sum<uint16_t>>);
BENCH_PEERS_FOR(ScanJob<Sum<uint32_t>>);
BENCH_PEERS_FOR(ScanJob<Sum<uint64_t>>);
BENCH_PEERS_FOR(ScanJob<Sum<float>>);
BENCH_PEERS_FOR(ScanJob<Sum<double>>);
BENCH_PEERS_FOR(ScanJob<Composition<float>>);
BENCH_PEERS_FOR(ScanJob<Composition<double>>);
BENCH_PEERS_FOR(ScanJob<Walk>);
BENCH_PEERS_FOR(ScanJob<SumOfTallies>);
BENCH_PEERS_FOR(ScanJob<ExclusiveSum<uint32_t>>);
BENCH_PEERS_FOR(ScanJob<WideningSum>);
BENCH_PEERS_FOR(ScanJob<MappedSum>);

}  // namespace bench::gpu
