#include "gpu/suite.h"

#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "gpu/symbols.h"
#include "harness/text.h"

namespace bench::gpu {
namespace {

// CUDA tells only which version of itself the driver supports. NVML knows the driver's own.
std::string driver_release() try {
  const char library[] = "libnvidia-ml.so.1";
  char release[80] = "unknown";
  if (find_symbol<int()>(library, "nvmlInit_v2")() == 0) {
    find_symbol<int(char *, unsigned)>(library, "nvmlSystemGetDriverVersion")(release,
                                                                              sizeof release);
    find_symbol<int()>(library, "nvmlShutdown")();
  }
  return release;
} catch (const Skipped &) {
  return "unknown";
}

std::string cuda_version_name(int version) {
  return format("CUDA %d.%d", version / 1000, version % 1000 / 10);
}

std::string cccl_versions() {
  std::string versions = Peers<0>::version();
  if constexpr (BENCH_CCCL_COPIES > 1) versions += " and " + Peers<1>::version();
  return versions;
}

}  // namespace

Suite make_suite(strake_policy *policy) {
  const auto device = std::make_shared<Device>(policy);
  const cudaDeviceProp gpu = device->properties();
  int driver_version = 0;
  check_cuda(cudaDriverGetVersion(&driver_version));

  Suite suite;
  suite.resources = device;
  suite.facts = {{"device", format("%s, sm_%d%d", gpu.name, gpu.major, gpu.minor)},
                 {"driver", driver_release() + ", " + cuda_version_name(driver_version)},
                 {"toolkit", cuda_version_name(CUDART_VERSION)},
                 {"cub", cccl_versions()}};
  add_scan_cells(suite, *device);
  add_reduce_by_key_cells(suite, *device);
  add_segmented_cells(suite, *device);
  add_reduce_cells(suite, *device);
  add_copy_if_cells(suite, *device);
  add_select_cells(suite, *device);
  add_fill_cells(suite, *device);
  add_transform_cells(suite, *device);
  add_expansion_cells(suite, *device);
  add_adjacent_difference_cells(suite, *device);
  add_histogram_cells(suite, *device);
  add_column_cells(suite, *device);
  add_host_time_cells(suite, *device);
  add_limit_cells(suite, *device);
  add_scratch_cells(suite, *device);
  add_compile_cells(suite, *device);
  add_sort_cells(suite, *device);  // after the cell that times the process's first sort
  add_top_k_cells(suite, *device);
  add_merge_cells(suite, *device);  // these two sort their input
  add_search_cells(suite, *device);
  add_merge_sort_cells(suite, *device);
  add_adapter_cells(suite, *device);
  add_job_cells(suite, *device);
  return suite;
}

}  // namespace bench::gpu
