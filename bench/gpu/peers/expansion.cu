#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_scan.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {
namespace {

template <Expansion form>
struct StoreItem {
  ExpansionCall call;
  __device__ void operator()(size_t i, uint32_t segment) const {
    call.out[i] = call.item<form>(i, segment);
  }
  __device__ void operator()(uint32_t i) const { (*this)(i, call.segment_of(i)); }
};

struct MarkSegment {
  ExpansionCall call;
  __device__ void operator()(uint32_t s) const {
    if (call.offsets[s] < call.offsets[s + 1]) call.out[call.offsets[s]] = s;
  }
};

struct LaterMark {
  __device__ uint32_t operator()(uint32_t a, uint32_t b) const { return a > b ? a : b; }
};

struct RepeatedValue {
  ExpansionCall call;
  __host__ __device__ auto operator()(uint32_t s) const {
    return thrust::make_constant_iterator(call.values[s]);
  }
};

struct SegmentOutput {
  ExpansionCall call;
  __host__ __device__ uint32_t *operator()(uint32_t s) const { return call.out + call.offsets[s]; }
};

struct SegmentLength {
  ExpansionCall call;
  __host__ __device__ uint32_t operator()(uint32_t s) const {
    return call.offsets[s + 1] - call.offsets[s];
  }
};

template <class Function>
auto of_each_segment(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0), function);
}

}  // namespace

template <int copy>
template <Expansion form>
void Peers<copy>::add(Race &race, const Device &device, const ExpansionJob<form> &job) {
  const cudaStream_t stream = device.stream();
  race.add_rival("cub-search " + version(), [=](size_t turn) {
    const ExpansionCall call = job.call(turn);
    check_cuda(cub::DeviceFor::Bulk(narrow_count(call.n), StoreItem<form>{call}, stream));
  });

  // Thrust's expand example, with its last step fused into the scan.
  const auto scan = [=](void *scratch, size_t &bytes, size_t turn) {
    const ExpansionCall call = job.call(turn);
    if (scratch) {
      check_cuda(cudaMemsetAsync(call.out, 0, call.n * sizeof *call.out, stream));
      check_cuda(cub::DeviceFor::Bulk(narrow_count(call.segments), MarkSegment{call}, stream));
    }
    return cub::DeviceScan::InclusiveScan(
        scratch, bytes, call.out, thrust::make_tabulate_output_iterator(StoreItem<form>{call}),
        LaterMark{}, narrow_count(call.n), stream);
  };
  race.add_rival("cub-scan " + version(), with_cub_scratch(scan));

  if constexpr (form == Expansion::expand) {
    const auto decode = [=](void *scratch, size_t &bytes, size_t turn) {
      const ExpansionCall call = job.call(turn);
      return cub::DeviceCopy::Batched(scratch, bytes, of_each_segment(RepeatedValue{call}),
                                      of_each_segment(SegmentOutput{call}),
                                      of_each_segment(SegmentLength{call}),
                                      narrow_count(call.segments), stream);
    };
    race.add_rival("cub-batched " + version(), with_cub_scratch(decode));
  }
}

BENCH_PEERS_FOR(ExpansionJob<Expansion::add>);
BENCH_PEERS_FOR(ExpansionJob<Expansion::expand>);
BENCH_PEERS_FOR(ExpansionJob<Expansion::coo>);
BENCH_PEERS_FOR(ExpansionJob<Expansion::frontier>);

}  // namespace bench::gpu
