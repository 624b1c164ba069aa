// Scan operators: how Strake is asked for each, what it does, and inputs that exercise it.
#ifndef STRAKE_TESTS_SUPPORT_OPERATORS_H
#define STRAKE_TESTS_SUPPORT_OPERATORS_H

#include <optional>
#include <string>
#include <vector>

#include "support/items.h"
#include "support/prefix_oracle.h"

namespace strake_test {

struct Operator {
  strake_type type;
  std::string name;
  std::string source;
  Combine combine;
  Items (*make_input)(strake_type type, size_t count, uint64_t seed);
  std::optional<Number> identity;
};

// `type` is any built-in type but f16 and bf16, which are never accumulators.
Operator builtin(strake_type type, const std::string &name);
Operator sum(strake_type type);

// Composes maps x -> ax + b, held as pairs (a, b) of u32 or of floats. It does not commute.
Operator affine_u32();
Operator affine_f32();

// Scrambles structs of 3, 12, 16, 20, 24, 32, 64, 96, 100, 128, 255, 256, 500 or 512 bytes. Like a
// float sum it is not exactly associative, so only the documented order gives the oracle's bits.
Operator scramble(size_t size);

// The same for structs of one to four floats or doubles, which a CPU spreads over vector lanes.
std::vector<Operator> blends();

}  // namespace strake_test

#endif
