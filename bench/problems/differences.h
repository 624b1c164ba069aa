// The adjacent differences of a sum's prefixes are its items.
#pragma once

#include "problems/scans.h"

namespace bench {

using DifferenceInput = ScanOutput<Sum<uint32_t>>;
using DifferenceOutput = ScanInput<Sum<uint32_t>>;

inline void subtract_with_strake(strake_policy *policy, const uint32_t *in, uint32_t *out,
                                 size_t n) {
  strake_adjacent_difference_args args = {};
  args.n = n;
  args.in = array_view(in);
  args.out = array_view(out);
  check(strake_adjacent_difference(policy, &args));
}

}  // namespace bench
