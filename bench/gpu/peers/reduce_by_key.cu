#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const ReduceByKeyJob &job) {
  const auto reduce = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    const RunCall call = job.call_of(turn);
    if (!call.in)
      return cub::DeviceRunLengthEncode::Encode(scratch, bytes, call.keys, call.out_keys, call.out,
                                                call.count, narrow_count(call.n), device.stream());
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, call.keys, call.out_keys, call.in,
                                          call.sums(), call.count, cuda::std::plus<>{},
                                          narrow_count(call.n), device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(reduce));
}

BENCH_PEERS_FOR(ReduceByKeyJob);

}  // namespace bench::gpu
