// Which policy specs the tests run on.
#ifndef STRAKE_TESTS_SUPPORT_SPECS_H
#define STRAKE_TESTS_SUPPORT_SPECS_H

#include <string>
#include <vector>

namespace strake_test {

using Specs = std::vector<std::string>;

// $STRAKE_TEST_POLICIES, split at spaces, else seq, cpu and cuda.
Specs all_specs();
Specs host_specs();
Specs built_in_specs();
Specs specs_of(const std::string &backend);

// all_specs(), and for each bare backend name there, the options that force its other paths.
Specs scan_path_specs();
Specs fill_path_specs();
Specs transform_path_specs();
Specs sort_path_specs();

std::string backend_of(const std::string &spec);
bool is_built_in(const std::string &spec);
bool gpu_required();

}  // namespace strake_test

#endif
