#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <cub/device/device_transform.cuh>
#include <cuda/functional>
#include <utility>

#include "gpu/peers/support.cuh"
#include "problems/transforms.h"

namespace bench::gpu {
namespace {

template <class Problem, size_t... k>
void transform_with_cub(const Device &device, const TransformJob<Problem> &job, size_t turn,
                        std::index_sequence<k...>) {
  check_cuda(cub::DeviceTransform::Transform(cuda::std::make_tuple(job.in[k].data(turn)...),
                                             job.out.data(turn), narrow_count(job.out.size()),
                                             Problem{}, device.stream()));
}

// Thrust sees through the zip, and stages copyable arguments as CUB does.
template <class Problem, size_t... k>
void transform_with_thrust(const Device &device, const TransformJob<Problem> &job, size_t turn,
                           std::index_sequence<k...>) {
  Problem function;
  const auto first = thrust::make_zip_iterator(job.in[k].data(turn)...);
  thrust::transform(thrust_on(device), first, first + job.out.size(), job.out.data(turn),
                    thrust::make_zip_function(cuda::proclaim_copyable_arguments(function)));
}

}  // namespace

template <int copy>
template <class Problem>
void Peers<copy>::add(Race &race, const Device &device, const TransformJob<Problem> &job) {
  using Inputs = std::make_index_sequence<Problem::inputs>;
  race.add_rival("cub " + version(),
                 [=, &device](size_t turn) { transform_with_cub(device, job, turn, Inputs{}); });
  race.add_peer("thrust " + version(),
                [=, &device](size_t turn) { transform_with_thrust(device, job, turn, Inputs{}); });
}

BENCH_PEERS_FOR(TransformJob<Saxpy>);
BENCH_PEERS_FOR(TransformJob<Advance>);
BENCH_PEERS_FOR(TransformJob<Mix<uint8_t, 1>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint8_t, 2>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint8_t, 3>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint16_t, 1>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint16_t, 2>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint16_t, 3>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint32_t, 1>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint32_t, 2>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint32_t, 3>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint64_t, 1>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint64_t, 2>>);
BENCH_PEERS_FOR(TransformJob<Mix<uint64_t, 3>>);

}  // namespace bench::gpu
