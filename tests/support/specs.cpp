#include "support/specs.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace strake_test {
namespace {

bool contains(const Specs &specs, const std::string &spec) {
  return std::find(specs.begin(), specs.end(), spec) != specs.end();
}

Specs with_variants(Specs variants) {
  variants.insert(variants.end(), {"cpu:threads=1", "cpu:threads=3", "cpu:threads=8"});
  Specs specs = all_specs();
  for (const std::string &variant : variants)
    if (contains(specs, backend_of(variant)) && !contains(specs, variant)) specs.push_back(variant);
  return specs;
}

}  // namespace

Specs all_specs() {
  const char *setting = std::getenv("STRAKE_TEST_POLICIES");
  std::istringstream words(setting && *setting ? setting : "seq cpu cuda");
  Specs specs;
  for (std::string spec; words >> spec;)
    if (!contains(specs, spec)) specs.push_back(spec);
  return specs;
}

Specs specs_of(const std::string &backend) {
  Specs specs;
  for (const std::string &spec : all_specs())
    if (backend_of(spec) == backend) specs.push_back(spec);
  return specs;
}

Specs host_specs() {
  Specs specs = specs_of("seq");
  for (const std::string &spec : specs_of("cpu")) specs.push_back(spec);
  return specs;
}

Specs built_in_specs() {
  Specs specs;
  for (const std::string &spec : all_specs())
    if (is_built_in(spec)) specs.push_back(spec);
  return specs;
}

Specs scan_path_specs() {
  return with_variants(
      {"cuda:sm=75", "cuda:sm=80", "cuda:word=8", "cuda:word=16", "cuda:epochs=5"});
}

Specs fill_path_specs() { return with_variants({"cuda:fill=kernel", "cuda:fill=memset"}); }

Specs transform_path_specs() { return with_variants({"cuda:sm=75"}); }

Specs sort_path_specs() {
  return with_variants({"cuda:sm=75", "cuda:sm=80", "cuda:sm=86", "cuda:ranks=scrambled"});
}

std::string backend_of(const std::string &spec) { return spec.substr(0, spec.find(':')); }

bool is_built_in(const std::string &spec) {
  return contains({"auto", "seq", "cpu", "cuda"}, backend_of(spec));
}

bool gpu_required() {
  const char *setting = std::getenv("STRAKE_REQUIRE_GPU");
  return setting && std::string(setting) == "1";
}

}  // namespace strake_test
