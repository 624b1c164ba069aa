// Segmented scans, and reductions.
#if BENCH_HAVE_THRUST
#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#endif

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/segments.h"

namespace bench::cpu {
namespace {

struct Data {
  Array<float> in, out;
  Array<uint32_t> keys;
  Array<int32_t> offsets;
  SegmentedCall call;

  Data(const Segments &segments, Bounds bounds, size_t outputs)
      : in(segments.items()),
        out(outputs),
        keys(segments.items()),
        offsets(segments.count() + 1),
        call{segments, bounds, in.data(), keys.data(), offsets.data(), out.data()} {
    in.generate(SegmentItems{segments});
    keys.generate(SegmentKeys{segments});
    offsets.generate(SegmentOffsets{segments});
  }
};

// The loops are given offsets however Strake is told the segments.
void loop_scan(const SegmentedCall &call, size_t count) {
#pragma omp parallel for schedule(guided)
  for (size_t s = 0; s < count; s++) {
    float sum = 0;
    for (int32_t i = call.offsets[s]; i < call.offsets[s + 1]; i++) call.out[i] = sum += call.in[i];
  }
}

void loop_reduce(const SegmentedCall &call, size_t count) {
#pragma omp parallel for schedule(guided)
  for (size_t s = 0; s < count; s++) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t i = call.offsets[s]; i < call.offsets[s + 1]; i++) sum += call.in[i];
    call.out[s] = sum;
  }
}

float loop_sum(const float *in, size_t n) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (size_t i = 0; i < n; i++) sum += in[i];
  return sum;
}

// Thrust knows only keys, so it is given them ready made.
Result measure_scan(strake_policy *policy, const Segments &segments, Bounds bounds) {
  const size_t n = segments.items(), count = segments.count();
  Data data(segments, bounds, n);
  const SegmentedCall &call = data.call;

  Race race;
  race.bytes_moved = call.bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentPrefixes{}); };
  race.strake = [&](size_t) { call.scan(policy); };
  race.limit = memcpy_limit(call.out, call.in, data.in.bytes());
  if (bounds != Bounds::keys) race.add_peer("omp-for", [&](size_t) { loop_scan(call, count); });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [&](size_t) {
    thrust::inclusive_scan_by_key(thrust::omp::par, call.keys, call.keys + n, call.in, call.out);
  });
#endif
  return race.run(timing_for(n));
}

Result measure_reduce(strake_policy *policy, const Segments &segments, Bounds bounds) {
  const size_t n = segments.items(), count = segments.count();
  Data data(segments, bounds, count);
  const SegmentedCall &call = data.call;
  const bool is_whole = bounds == Bounds::none;

  Race race;
  race.bytes_moved = call.bytes_read() + data.out.bytes();
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(SegmentTotals{segments}); };
  race.strake = [&](size_t) { call.reduce(policy); };
  race.add_peer("omp-for", [&](size_t) {
    if (is_whole) {
      *call.out = loop_sum(call.in, n);
    } else {
      loop_reduce(call, count);
    }
  });
#if BENCH_HAVE_THRUST
  race.add_rival("thrust", [&](size_t) {
    if (is_whole) {
      *call.out = thrust::reduce(thrust::omp::par, call.in, call.in + n);
    } else {
      thrust::reduce_by_key(thrust::omp::par, call.keys, call.keys + n, call.in,
                            thrust::make_discard_iterator(), call.out);
    }
  });
#endif
  return race.run(timing_for(n));
}

}  // namespace

void add_segmented_cells(Suite &suite, strake_policy *policy) {
  for (const size_t n : {1'000'000, 100'000'000}) {
    for (const SegmentedCase &each : segmented_cases(n)) {
      const auto measure = each.is_scan ? measure_scan : measure_reduce;
      suite.add(
          each.name + "/" + count_name(n),
          [=] { return measure(policy, each.segments, each.bounds); },
          n > program_items ? Set::full : each.set);
    }
  }
}

}  // namespace bench::cpu
