#include <cub/device/device_select.cuh>

#include "gpu/peers/support.cuh"
#include "problems/selection.h"

namespace bench::gpu {

template <int copy>
template <class T>
void Peers<copy>::add(Race &race, const Device &device, const CopyIfJob<T> &job) {
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceSelect::If(scratch, bytes, job.in.data(turn), job.out.data(turn), job.count,
                                 narrow_count(job.in.size()), IsOdd{}, device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(CopyIfJob<uint8_t>);
BENCH_PEERS_FOR(CopyIfJob<uint32_t>);

}  // namespace bench::gpu
