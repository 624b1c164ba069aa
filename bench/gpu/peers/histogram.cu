#include <cub/device/device_histogram.cuh>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
template <class T>
void Peers<copy>::add(Race &race, const Device &device, const HistogramJob<T> &job) {
  using Level = std::conditional_t<std::is_integral_v<T>, int, T>;
  const auto call = [=, &device](void *scratch, size_t &bytes, size_t turn) {
    return cub::DeviceHistogram::HistogramEven(
        scratch, bytes, job.in.data(turn), job.out.data(turn), narrow_count(job.out.size() + 1),
        Level{0}, static_cast<Level>(job.high), narrow_count(job.in.size()), device.stream());
  };
  race.add_rival("cub " + version(), with_cub_scratch(call));
}

BENCH_PEERS_FOR(HistogramJob<uint8_t>);
BENCH_PEERS_FOR(HistogramJob<float>);

}  // namespace bench::gpu
