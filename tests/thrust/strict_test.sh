#!/usr/bin/env bash
# A strict policy refuses at compile time just the calls that Strake cannot take.
# Takes the compiler, then include folders.
set -euo pipefail
includes=("${@:2}")
log=$(
  "$1" -std=c++17 -fsyntax-only -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP \
    "${includes[@]/#/-I}" -x c++ - 2>&1 <<'END' || true
#include <strake/thrust.hpp>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/sort.h>
void calls(strake_policy *policy, int *keys, double *reals) {
  const auto par = strake::par(policy).strict();
  thrust::sort(par, keys, keys + 9);
  thrust::reduce(par, reals, reals + 9, 0.0);
  thrust::sort(par, keys, keys + 9, [](int a, int b) { return a < b; });
  thrust::reduce(par, reals, reals + 9, 0);
  thrust::reverse(par, keys, keys + 9);
}
END
)
if [[ $(grep -c 'error.*Strake cannot take this call' <<<"$log") != 3 ]]; then
  echo "$log"
  exit 1
fi
