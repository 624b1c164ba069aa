#pragma once

#include <string>
#include <vector>

#include "harness/cell.h"

namespace bench {

// Runs the suite under Google Benchmark and prints the table. False if anything failed.
bool run_suite(const Suite &suite, std::vector<std::string> benchmark_flags);

}  // namespace bench
