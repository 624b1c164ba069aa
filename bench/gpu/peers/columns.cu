#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {
namespace {

struct ReadColumn {
  const uint32_t *matrix;
  __host__ __device__ uint32_t operator()(int32_t i) const {
    return matrix[ColumnItems::columns * size_t(i)];
  }
};

}  // namespace

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const ColumnJob &job) {
  const auto with_cub = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const ColumnCall call = job.call_of(turn);
    const int32_t n = narrow_count(call.n);
    const thrust::counting_iterator<int32_t> rows(0);
    const auto column = thrust::make_transform_iterator(rows, ReadColumn{call.matrix});
    if (call.algorithm == OnColumn::transform)
      return cub::DeviceTransform::Transform(scratch, bytes, rows, call.out, n,
                                             ReadColumn{call.matrix}, device.stream());
    if (call.algorithm == OnColumn::scan)
      return cub::DeviceScan::InclusiveSum(scratch, bytes, column, call.out, n, device.stream());
    return cub::DeviceReduce::Sum(scratch, bytes, column, call.out, n, device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(with_cub));
}

BENCH_PEERS_FOR(ColumnJob);

}  // namespace bench::gpu
