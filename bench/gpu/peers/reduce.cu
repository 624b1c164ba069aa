#include <thrust/find.h>

#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#if __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#define BENCH_HAVE_CUB_FIND 1
#endif

#include "gpu/peers/support.cuh"
#include "problems/reductions.h"

namespace bench::gpu {

template <int copy>
template <class Problem>
void Peers<copy>::add(Race &race, const Device &device, const WholeReduceJob<Problem> &job) {
  const int32_t n = narrow_count(job.in.size());
  if constexpr (std::is_same_v<Problem, Argmin>) {
    const auto call = [=, &device, least = allocate(sizeof(float))](void *scratch, size_t &bytes,
                                                                    size_t turn) {
      return cub::DeviceReduce::ArgMin(scratch, bytes, job.in.data(turn),
                                       reinterpret_cast<float *>(least.get()), job.out, n,
                                       device.stream());
    };
    race.add_rival("cub " + version(), with_cub_scratch(call));
  } else if constexpr (!is_find<Problem>) {
    const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
      return cub::DeviceReduce::TransformReduce(scratch, bytes, job.in.data(turn), job.out, n,
                                                cuda::std::plus<>{}, Problem{},
                                                typename Problem::Out{}, device.stream());
    };
    race.add_rival("cub " + version(), with_cub_scratch(call));
  } else {
#if BENCH_HAVE_CUB_FIND
    const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
      return cub::DeviceFind::FindIf(scratch, bytes, job.in.data(turn), job.out, Problem{}, n,
                                     device.stream());
    };
    race.add_rival("cub " + version(), with_cub_scratch(call));
#else
    // Thrust gives its answer to the host, so this waits.
    race.add_peer("thrust " + version(), [=, &device, scratch = Scratch()](size_t turn) mutable {
      const auto *in = job.in.data(turn);
      const int64_t at = thrust::find_if(thrust_on(device, scratch), in, in + n, Problem{}) - in;
      check_cuda(cudaMemcpyAsync(job.out, &at, sizeof at, cudaMemcpyHostToDevice, device.stream()));
    });
#endif
  }
}

BENCH_PEERS_FOR(WholeReduceJob<CountBytes>);
BENCH_PEERS_FOR(WholeReduceJob<WideSum>);
BENCH_PEERS_FOR(WholeReduceJob<WideningTotal>);
BENCH_PEERS_FOR(WholeReduceJob<SumOfSquares>);
BENCH_PEERS_FOR(WholeReduceJob<TotalOfTallies>);
BENCH_PEERS_FOR(WholeReduceJob<Argmin>);
BENCH_PEERS_FOR(WholeReduceJob<Find<false>>);
BENCH_PEERS_FOR(WholeReduceJob<Find<true>>);

}  // namespace bench::gpu
