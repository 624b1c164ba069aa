#include "cpu/suite.h"

#include <omp.h>

#include <fstream>
#if BENCH_HAVE_THRUST
#include <thrust/version.h>
#endif
#if BENCH_HAVE_TBB
#include <tbb/version.h>
#endif

#include "cpu/cells.h"
#include "harness/text.h"

namespace bench::cpu {
namespace {

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const size_t separator = line.find(": ");
    if (line.rfind("model name", 0) == 0 && separator != std::string::npos)
      return line.substr(separator + 2);
  }
  return "unknown CPU";
}

}  // namespace

Suite make_suite(strake_policy *policy) {
  Suite suite;
  suite.facts = {
      {"device", format("%s, %d threads", processor_name().c_str(), omp_get_max_threads())},
      {"peer_compiler", BENCH_PEER_COMPILER}};
#if BENCH_HAVE_THRUST
  suite.facts.emplace_back("thrust", format("%d.%d.%d", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION,
                                            THRUST_SUBMINOR_VERSION));
#endif
#if BENCH_HAVE_TBB
  suite.facts.emplace_back("tbb", format("%d.%d", TBB_VERSION_MAJOR, TBB_VERSION_MINOR));
#endif
  add_scan_cells(suite, policy);
  add_top_k_cells(suite, policy);
  add_merge_cells(suite, policy);
  add_search_cells(suite, policy);
  add_fill_cells(suite, policy);
  add_transform_cells(suite, policy);
  add_expansion_cells(suite, policy);
  add_adjacent_difference_cells(suite, policy);
  add_reduce_by_key_cells(suite, policy);
  add_segmented_cells(suite, policy);
  add_reduce_cells(suite, policy);
  add_copy_if_cells(suite, policy);
  add_select_cells(suite, policy);
  add_histogram_cells(suite, policy);
  add_sort_cells(suite, policy);
  add_merge_sort_cells(suite, policy);
  return suite;
}

}  // namespace bench::cpu
