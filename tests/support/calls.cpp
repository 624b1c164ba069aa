#include "support/calls.h"

#include <algorithm>
#include <stdexcept>

namespace strake_test {
namespace {

constexpr const char *kSource = R"(
    uint32_t mix(uint32_t x, uint32_t key) { return 3 * x + key; }
    uint32_t join(uint32_t a, uint32_t b) { return a ^ b; }
    bool is_odd(uint32_t x) { return x % 2; })";

strake_status fill_words(strake_policy *policy, CallData &data) {
  const uint32_t value = 0x01020304;
  return strake_fill_n(policy, data.out().data, data.n, &value, sizeof value);
}

strake_status fill_rows(strake_policy *policy, CallData &data) {
  const size_t extents[] = {data.n / 16, 5};
  const int64_t strides[] = {64, 12};
  const uint32_t value[] = {1, 2, 3};
  return strake_fill_nd(policy, data.out().data, 2, extents, strides, value, sizeof value);
}

strake_status fill_long_items(strake_policy *policy, CallData &data) {
  uint8_t value[9001] = {1, 2, 3};
  return strake_fill_n(policy, data.out().data, 4 * data.n / sizeof value, value, sizeof value);
}

strake_status convert_items(strake_policy *policy, CallData &data) {
  const strake_transform_args args = transform_args(data.n, nullptr, nullptr, {data.in()},
                                                    {strake_array(STRAKE_U16, data.out().data)});
  return strake_transform(policy, &args);
}

strake_status transform(strake_policy *policy, CallData &data) {
  const strake_transform_args args =
      transform_args(data.n, kSource, "mix", {data.in(), data.keys()}, {data.out()});
  return strake_transform(policy, &args);
}

strake_status scan(strake_policy *policy, CallData &data) {
  const strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  return strake_scan(policy, &args);
}

strake_status scan_to_host(strake_policy *policy, CallData &data) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.source = kSource;
  args.op = "join";
  args.total = data.host_totals();
  return strake_scan(policy, &args);
}

strake_status scan_rows(strake_policy *policy, CallData &data) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.row_length = data.n / 3 + 1;
  args.total = data.totals();
  return strake_scan(policy, &args);
}

strake_status scan_by_key(strake_policy *policy, CallData &data) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.keys = data.keys();
  return strake_scan(policy, &args);
}

strake_status scan_by_offsets(strake_policy *policy, CallData &data) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.exclusive = true;
  args.offsets = data.offsets();
  args.segments = CallData::kSegments;
  args.total = data.totals();
  return strake_scan(policy, &args);
}

template <bool to_host, bool by_segment>
strake_status reduce(strake_policy *policy, CallData &data) {
  strake_reduce_args args{};
  args.n = data.n;
  args.in[0] = data.in();
  args.out = to_host ? data.host_totals() : data.totals();
  if (by_segment) {
    args.offsets = data.offsets();
    args.segments = CallData::kSegments;
  }
  return strake_reduce(policy, &args);
}

template <bool to_host>
strake_status copy_if(strake_policy *policy, CallData &data) {
  strake_copy_if_args args{};
  args.n = data.n;
  args.source = kSource;
  args.when = "is_odd";
  args.in[0] = data.in();
  args.out[0] = data.out();
  args.count = to_host ? data.host_totals() : data.totals();
  return strake_copy_if(policy, &args);
}

strake_status sort(strake_policy *policy, CallData &data) {
  strake_sort_args args{};
  args.n = data.n;
  args.keys = data.in();
  args.values = data.keys();
  args.sorted_keys = data.out();
  args.sorted_values = data.second_out();
  return strake_sort(policy, &args);
}

template <bool converts>
strake_status adjacent_difference(strake_policy *policy, CallData &data) {
  strake_adjacent_difference_args args{};
  args.n = data.n;
  args.in = data.in();
  args.out = strake_array(converts ? STRAKE_I16 : STRAKE_U32, data.out().data);
  return strake_adjacent_difference(policy, &args);
}

}  // namespace

CallData::CallData(strake_policy *policy, size_t count)
    : n(count),
      policy_(policy),
      inputs_({policy}, poison(STRAKE_U32, 2 * n + kSegments + 1)),
      outputs_({policy}, poison(STRAKE_U32, 2 * n + kSegments)),
      host_totals_(STRAKE_U32, kSegments) {
  reset(0);
}

void CallData::reset(uint64_t seed) {
  Random random(seed);
  std::vector<uint32_t> items(2 * n + kSegments + 1);
  for (size_t i = 0; i < n; i++) {
    items[i] = uint32_t(random.next());
    items[n + i] = i ? items[n + i - 1] + (items[i] % 1000 == 0) : 0;
  }
  for (size_t i = 1; i < kSegments; i++) items[2 * n + i] = uint32_t(random.below(n));
  items.back() = uint32_t(n);
  std::sort(items.begin() + ptrdiff_t(2 * n), items.end());
  inputs_.write({STRAKE_U32, items.size(), items.data()});
  outputs_.write(poison(STRAKE_U32, 2 * n + kSegments));
  host_totals_ = poison(STRAKE_U32, kSegments);
}

Items CallData::outputs() const {
  Items all(STRAKE_U32, 2 * n + 2 * kSegments);
  require(strake_copy(policy_, all.at(0), outputs_.data(), 4 * (2 * n + kSegments)));
  std::copy_n(host_totals_.at(0), 4 * kSegments, all.at(2 * n + kSegments));
  return all;
}

bool CallData::is_unwritten() const {
  return outputs().bytes() == poison(STRAKE_U32, 2 * n + 2 * kSegments).bytes();
}

const std::vector<Call> &every_call() {
  static const std::vector<Call> calls = {
      {"fill_words", false, fill_words},
      {"fill_rows", false, fill_rows},
      {"fill_long_items", false, fill_long_items},
      {"convert", false, convert_items},
      {"transform", false, transform},
      {"scan", false, scan},
      {"scan_to_host", true, scan_to_host},
      {"scan_rows", false, scan_rows},
      {"scan_by_key", false, scan_by_key},
      {"scan_by_offsets", false, scan_by_offsets},
      {"reduce", false, reduce<false, false>},
      {"reduce_to_host", true, reduce<true, false>},
      {"reduce_segments", false, reduce<false, true>},
      {"reduce_segments_to_host", true, reduce<true, true>},
      {"copy_if", false, copy_if<false>},
      {"copy_if_to_host", true, copy_if<true>},
      {"sort", false, sort},
      {"adjacent_difference", false, adjacent_difference<false>},
      {"adjacent_difference_converted", false, adjacent_difference<true>}};
  return calls;
}

const Call &call_named(const std::string &name) {
  for (const Call &call : every_call())
    if (call.name == name) return call;
  throw std::runtime_error("no call is named " + name);
}

Items expected_outputs(const Call &call, size_t n, uint64_t seed) {
  const OwnedPolicy seq = open_policy("seq");
  CallData data(seq.get(), n);
  data.reset(seed);
  require(call.run(seq.get(), data));
  return data.outputs();
}

OwnedPolicy warm_up_policy(strake_policy *policy) {
  strake_policy *warm_up = nullptr;
  require(strake_policy_warm_up(policy, &warm_up));
  return OwnedPolicy(warm_up);
}

}  // namespace strake_test
