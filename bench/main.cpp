#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <regex>

#include "cpu/suite.h"
#include "gpu/suite.h"
#include "harness/library.h"
#include "harness/options.h"
#include "harness/runner.h"

namespace bench {
namespace {

Suite suite_for(strake_policy *policy) {
  if (std::strcmp(strake_policy_backend(policy), "cuda") != 0) return cpu::make_suite(policy);
#if BENCH_HAVE_GPU
  return gpu::make_suite(policy);
#else
  throw std::runtime_error("built without the GPU cells, which need nvcc; try --policy cpu");
#endif
}

std::regex parse_filter(const std::string &filter) {
  try {
    return std::regex(filter);
  } catch (const std::regex_error &error) {
    throw std::invalid_argument("--filter " + filter + ": " + error.what());
  }
}

void keep_chosen(std::vector<Cell> &cells, const Options &options) {
  const std::regex filter = parse_filter(options.filter);
  const auto is_left_out = [&](const Cell &cell) {
    return (cell.set == Set::full && !options.full) || !std::regex_search(cell.name, filter);
  };
  cells.erase(std::remove_if(cells.begin(), cells.end(), is_left_out), cells.end());
  if (cells.empty())
    throw std::invalid_argument("no cell matches " + options.filter + "; see --full --list");
}

bool run(const Options &options) {
  if (options.help) {
    std::fputs(usage, stdout);
    return true;
  }
  const char *spec = options.policy.empty() ? std::getenv("STRAKE_POLICY") : options.policy.c_str();
  const Policy policy = open_policy(options.policy.empty() ? nullptr : spec);
  Suite suite = suite_for(policy.get());
  suite.facts.emplace(suite.facts.begin(), "policy",
                      spec && *spec ? spec : strake_policy_backend(policy.get()));
  keep_chosen(suite.cells, options);
  if (!options.list) return run_suite(suite, options.benchmark_flags);
  for (const Cell &cell : suite.cells) std::puts(cell.name.c_str());
  return true;
}

}  // namespace
}  // namespace bench

int main(int argc, char **argv) {
  try {
    return bench::run(bench::parse_options(argc, argv)) ? 0 : 1;
  } catch (const std::invalid_argument &error) {
    std::fprintf(stderr, "strake-bench: %s\nTry --help.\n", error.what());
    return 2;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "strake-bench: %s\n", error.what());
    return 1;
  }
}
