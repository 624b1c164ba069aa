#include <cub/device/device_select.cuh>

#include "gpu/peers/support.cuh"
#include "problems/selection.h"

namespace bench::gpu {

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const CopyIfJob &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t) {
    return cub::DeviceSelect::If(scratch, bytes, job.in, job.out, job.count, narrow_count(job.n),
                                 IsOdd{}, device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(CopyIfJob);

}  // namespace bench::gpu
