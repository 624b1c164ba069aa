#pragma once

#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "gpu/array.cuh"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/scans.h"

namespace bench::gpu {

enum class ScanCase {
  plain,
  ragged,  // an odd count, and misaligned pointers
  warm     // the same data each time, and wall time with the sync
};

template <class Problem>
auto peer_operator() {
  if constexpr (Problem::is_sum) {
    return cuda::std::plus<>{};  // the type that CUB's tunings look for
  } else {
    return typename Problem::Op{};
  }
}

template <class Problem>
auto peer_input(typename Problem::In *items) {
  if constexpr (Problem::has_map) {
    return thrust::make_transform_iterator(items, typename Problem::Map{});
  } else {
    return items;
  }
}

// With no `scratch`, only sets `scratch_bytes`.
template <class Problem>
void scan_with_cub(const Device &device, void *scratch, size_t &scratch_bytes,
                   typename Problem::In *in, typename Problem::Out *out, size_t n) {
  const auto first = peer_input<Problem>(in);
  const auto op = peer_operator<Problem>();
  if constexpr (Problem::exclusive) {
    check_cuda(cub::DeviceScan::ExclusiveScan(scratch, scratch_bytes, first, out, op,
                                              Problem::prefix(0), narrow_count(n),
                                              device.stream()));
  } else {
    check_cuda(cub::DeviceScan::InclusiveScan(scratch, scratch_bytes, first, out, op,
                                              narrow_count(n), device.stream()));
  }
}

template <class Problem>
void scan_with_thrust(const Device &device, Scratch &scratch, typename Problem::In *in,
                      typename Problem::Out *out, size_t n) {
  const auto first = peer_input<Problem>(in);
  const auto op = peer_operator<Problem>();
  if constexpr (Problem::exclusive) {
    thrust::exclusive_scan(thrust_on(device, scratch), first, first + n, out, Problem::prefix(0),
                           op);
  } else {
    thrust::inclusive_scan(thrust_on(device, scratch), first, first + n, out, op);
  }
}

template <class Problem>
Result measure_scan(const Device &device, size_t n, ScanCase scan_case) {
  const bool ragged = scan_case == ScanCase::ragged, warm = scan_case == ScanCase::warm;
  if (ragged) n -= 12'345;
  const Cache cache = warm ? Cache::warm : Cache::cold;
  const Array<typename Problem::In> in(device, n, ragged ? misaligned_input(0) : 0, cache);
  const Array<typename Problem::Out> out(device, n, ragged ? misaligned_output : 0, cache);
  in.generate(ScanInput<Problem>{});

  size_t cub_bytes = 0;
  scan_with_cub<Problem>(device, nullptr, cub_bytes, in.data(0), out.data(0), n);
  const std::shared_ptr<char> cub_scratch = allocate(cub_bytes);
  Scratch thrust_scratch;

  Race race;
  race.bytes_moved = in.bytes() + out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(ScanOutput<Problem>{}); };
  race.strake = [&](size_t turn) {
    scan_with_strake<Problem>(device.policy(), in.data(turn), out.data(turn), n);
  };
  race.add_rival("cub", [&](size_t turn) {
    scan_with_cub<Problem>(device, cub_scratch.get(), cub_bytes, in.data(turn), out.data(turn), n);
  });
  race.add_peer("thrust", [&](size_t turn) {
    scan_with_thrust<Problem>(device, thrust_scratch, in.data(turn), out.data(turn), n);
  });
  race.limit = copy_limit(device, out.buffer(), in.buffer(), std::min(in.bytes(), out.bytes()));
  return race.run(warm ? device.wall_timing() : device.device_timing());
}

// `bytes` is the size of the input.
template <class Problem>
void add_scan(Suite &suite, const Device &device, const std::string &name, size_t bytes = GiB,
              ScanCase scan_case = ScanCase::plain, Set set = Set::standard) {
  const size_t n = bytes / sizeof(typename Problem::In);
  suite.add(
      "scan/" + name + "/" + size_name(bytes),
      [=, &device] { return measure_scan<Problem>(device, n, scan_case); }, set);
}

}  // namespace bench::gpu
