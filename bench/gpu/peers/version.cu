#include <cub/version.cuh>

#include "gpu/peers.cuh"
#include "harness/text.h"

namespace bench::gpu {

template <int copy>
std::string Peers<copy>::version() {
  return format("%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
}

template std::string Peers<BENCH_CCCL_COPY>::version();

}  // namespace bench::gpu
