#pragma once

#include <string>
#include <vector>

namespace bench {

struct Options {
  std::string policy;  // empty: the library's default
  std::string filter;
  bool full = false;
  bool list = false;
  bool help = false;
  std::vector<std::string> benchmark_flags;  // for Google Benchmark
};

extern const char usage[];

// Throws std::invalid_argument.
Options parse_options(int argc, char **argv);

}  // namespace bench
