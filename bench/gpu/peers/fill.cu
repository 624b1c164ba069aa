#include <thrust/fill.h>

#include <cstring>

#include "gpu/peers/support.cuh"

namespace bench::gpu {

template <int copy>
template <class T>
void Peers<copy>::add(Race &race, const Device &device, const FillJob<T> &job) {
  T item;
  std::memcpy(&item, job.value, sizeof item);
  race.add_peer("thrust " + version(), [=, &device](size_t turn) {
    thrust::fill_n(thrust_on(device), reinterpret_cast<T *>(job.out.data(turn)),
                   narrow_count(job.out.bytes() / sizeof item), item);
  });
}

BENCH_PEERS_FOR(FillJob<uint8_t>);
BENCH_PEERS_FOR(FillJob<uint16_t>);
BENCH_PEERS_FOR(FillJob<uint32_t>);
BENCH_PEERS_FOR(FillJob<uint64_t>);
BENCH_PEERS_FOR(FillJob<uint4>);
BENCH_PEERS_FOR(FillJob<Words<uint32_t, 3>>);
BENCH_PEERS_FOR(FillJob<Words<uint64_t, 3>>);
BENCH_PEERS_FOR(FillJob<Words<uint4, 4>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 1>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 2>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 3>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 4>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 7>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 8>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 12>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 16>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 33>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 63>>);
BENCH_PEERS_FOR(FillJob<Words<uint8_t, 64>>);

}  // namespace bench::gpu
