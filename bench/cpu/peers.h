// The peer libraries that the build found.
#pragma once

#if BENCH_HAVE_THRUST
#include <thrust/fill.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/transform.h>
#endif

#if BENCH_HAVE_TBB
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <execution>  // serial without TBB
#include <numeric>

namespace bench::cpu {

using Range = tbb::blocked_range<size_t>;

// TBB's default grain of one item splits small inputs too finely.
inline Range range_of(size_t n) { return {0, n, 4096}; }

}  // namespace bench::cpu
#endif
