#pragma once

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

struct Saxpy {
  float a = 3;

  HOST_DEVICE float operator()(float x, float y) const { return a * x + y; }

  HOST_DEVICE static float x_item(size_t i) { return random_value<float>(i, 0); }
  HOST_DEVICE static float y_item(size_t i) { return random_value<float>(i, 1); }
  HOST_DEVICE float output(size_t i) const { return (*this)(x_item(i), y_item(i)); }

  void with_strake(strake_policy *policy, const float *x, const float *y, float *out,
                   size_t n) const {
    strake_transform_args args = {};
    args.n = n;
    args.source = "float saxpy(float a, float x, float y) { return a * x + y; }";
    args.fn = "saxpy";
    args.in[0] = strake_value(STRAKE_F32, &a);
    args.in[1] = array_view(x);
    args.in[2] = array_view(y);
    args.out[0] = array_view(out);
    check(strake_transform(policy, &args));
  }
};

}  // namespace bench
