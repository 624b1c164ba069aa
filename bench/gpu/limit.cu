// A call with a `limit`, beside the same call with none. Each sums or copies ones.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "harness/text.h"

namespace bench::gpu {
namespace {

constexpr size_t limited_n = GiB / sizeof(uint32_t);

struct Ones {
  __device__ uint32_t operator()(size_t) const { return 1; }
};

struct Constant {
  uint32_t value;
  __device__ uint32_t operator()(size_t) const { return value; }
};

// `result` gets how many items the call saw, where the algorithm has a place for that.
struct LimitedArrays {
  strake_view in, out, result, limit;
};

void limited_transform(strake_policy *policy, const LimitedArrays &arrays) {
  strake_transform_args args = {};
  args.n = limited_n;
  args.source = "uint32_t place(uint32_t one, uint64_t i) { return i + one; }";
  args.fn = "place";
  args.in[0] = arrays.in;
  args.in[1] = strake_index();
  args.out[0] = arrays.out;
  args.limit = arrays.limit;
  check(strake_transform(policy, &args));
}

void limited_scan(strake_policy *policy, const LimitedArrays &arrays) {
  strake_scan_args args = {};
  args.n = limited_n;
  args.in[0] = arrays.in;
  args.out = arrays.out;
  args.limit = arrays.limit;
  check(strake_scan(policy, &args));
}

void limited_reduce(strake_policy *policy, const LimitedArrays &arrays) {
  strake_reduce_args args = {};
  args.n = limited_n;
  args.in[0] = arrays.in;
  args.out = arrays.result;
  args.limit = arrays.limit;
  check(strake_reduce(policy, &args));
}

void limited_copy_if(strake_policy *policy, const LimitedArrays &arrays) {
  strake_copy_if_args args = {};
  args.n = limited_n;
  args.source = "bool is_odd(uint32_t item) { return item & 1; }";
  args.when = "is_odd";
  args.in[0] = arrays.in;
  args.out[0] = arrays.out;
  args.count = arrays.result;
  args.limit = arrays.limit;
  check(strake_copy_if(policy, &args));
}

using LimitedCall = void (*)(strake_policy *, const LimitedArrays &);

Result measure_limit(const Device &device, LimitedCall call, uint32_t limit) {
  const Array<uint32_t> in(device, limited_n, 0, Cache::warm),
      out(device, limited_n, 0, Cache::warm);
  const Array<uint32_t> result(device, 1, 0, Cache::warm), limits(device, 1, 0, Cache::warm);
  in.generate(Ones{});
  limits.generate(Constant{limit});
  const LimitedArrays whole = {
      array_view(in.data(0)), array_view(out.data(0)), array_view(result.data(0)), {}};
  LimitedArrays limited = whole;
  limited.limit = array_view(limits.data(0));

  uint32_t seen = 0;
  Race race;
  race.reset = [&] {
    out.spoil();
    result.spoil();
  };
  race.is_correct = [&] {
    const uint32_t count = seen, *items = out.data(0);
    if (call == limited_reduce || call == limited_copy_if) return result.holds(Constant{count});
    return all_indices(device, limited_n,
                       [=] __device__(size_t i) { return items[i] == (i < count ? i + 1 : ~0u); });
  };
  race.strake = [&](size_t) {
    seen = limit;
    call(device.policy(), limited);
  };
  race.add_peer("no limit", [&](size_t) {
    seen = limited_n;
    call(device.policy(), whole);
  });
  return race.run(device.device_timing());
}

}  // namespace

void add_limit_cells(Suite &suite, const Device &device) {
  const std::pair<std::string, LimitedCall> calls[] = {{"transform", limited_transform},
                                                       {"scan", limited_scan},
                                                       {"reduce", limited_reduce},
                                                       {"copy_if", limited_copy_if}};
  for (const auto &named : calls)
    for (const size_t share : {1, 100})
      suite.add("limit/" + named.first + (share == 1 ? "-all/" : "-hundredth/") + size_name(GiB),
                [=, &device] { return measure_limit(device, named.second, limited_n / share); });
}

}  // namespace bench::gpu
