// Calls on one column of a matrix that has three.
#pragma once

#include "problems/scans.h"

namespace bench {

enum class OnColumn { transform, scan, reduce };

struct ColumnItems {
  static constexpr size_t columns = 3;
  HOST_DEVICE uint32_t operator()(size_t i) const {
    return i % columns ? 1 : Sum<uint32_t>::item(i / columns);
  }
};

struct ColumnOutput {
  OnColumn algorithm;
  size_t n;
  HOST_DEVICE uint32_t operator()(size_t i) const {
    if (algorithm == OnColumn::transform) return Sum<uint32_t>::item(i);
    return Sum<uint32_t>::prefix(algorithm == OnColumn::scan ? i + 1 : n);
  }
};

// The transform copies the column to an array.
struct ColumnCall {
  OnColumn algorithm;
  size_t n;
  const uint32_t *matrix;
  uint32_t *out;

  void run(strake_policy *policy) const {
    if (algorithm == OnColumn::transform) {
      auto args = common_args<strake_transform_args>();
      args.out[0] = array_view(out);
      check(strake_transform(policy, &args));
    } else if (algorithm == OnColumn::scan) {
      auto args = common_args<strake_scan_args>();
      args.out = array_view(out);
      check(strake_scan(policy, &args));
    } else {
      auto args = common_args<strake_reduce_args>();
      args.out = array_view(out);
      check(strake_reduce(policy, &args));
    }
  }

  template <class Args>
  Args common_args() const {
    Args args = {};
    args.n = n;
    args.in[0] = strake_strided(STRAKE_U32, matrix, ColumnItems::columns * sizeof *matrix);
    return args;
  }
};

}  // namespace bench
