// Thrust's own calls on a device_vector, with the default policy and with Strake's.
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "gpu/peers/support.cuh"

#if THRUST_VERSION >= 300000
#include <strake/thrust.hpp>
#endif

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const AdapterJob &job) {
  const auto call_under = [=](auto policy) {
    return [=](size_t) {
      const thrust::device_vector<uint32_t>::iterator first(thrust::device_pointer_cast(job.items));
      if (job.is_sort)
        thrust::sort(policy, first, first + job.n);
      else
        thrust::inclusive_scan(policy, first, first + job.n, first);
    };
  };
  race.add_rival("thrust " + version(), call_under(thrust::cuda::par.on(device.stream())));
#if THRUST_VERSION >= 300000
  race.strake = call_under(strake::par(device.policy()).strict());
#endif
}

BENCH_PEERS_FOR(AdapterJob);

}  // namespace bench::gpu
