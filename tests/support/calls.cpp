#include "support/calls.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/words.h"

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

strake_status transform(strake_policy *policy, CallData &data, strake_view limit) {
  strake_transform_args args =
      transform_args(data.n, kSource, "mix", {data.in(), data.keys()}, {data.out()});
  args.limit = limit;
  return strake_transform(policy, &args);
}

strake_status transform_rows(strake_policy *policy, CallData &data) {
  strake_transform_args args =
      transform_args(data.n, kSource, "mix", {data.in(), strake_segment()}, {data.out()});
  args.row_length = 77;
  return strake_transform(policy, &args);
}

strake_status transform_by_offsets(strake_policy *policy, CallData &data) {
  strake_transform_args args =
      transform_args(data.n, kSource, "mix", {data.in(), strake_position()}, {data.out()});
  args.offsets = data.offsets(20);
  args.segments = CallData::kSegments - 50;
  return strake_transform(policy, &args);
}

strake_status scan(strake_policy *policy, CallData &data, strake_view limit) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.limit = limit;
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

strake_status scan_by_key(strake_policy *policy, CallData &data, strake_view limit) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.keys = data.keys();
  args.limit = limit;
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

strake_status scan_slice(strake_policy *policy, CallData &data) {
  strake_scan_args args = scan_args(data.n, {data.in()}, data.out());
  args.exclusive = true;
  args.offsets = data.offsets(20);
  args.segments = CallData::kSegments - 50;
  args.total = data.totals();
  return strake_scan(policy, &args);
}

strake_reduce_args reduce_args(CallData &data, bool to_host) {
  strake_reduce_args args{};
  args.n = data.n;
  args.in[0] = data.in();
  args.out = to_host ? data.host_totals() : data.totals();
  return args;
}

template <bool to_host>
strake_status reduce(strake_policy *policy, CallData &data, strake_view limit) {
  strake_reduce_args args = reduce_args(data, to_host);
  args.limit = limit;
  return strake_reduce(policy, &args);
}

template <bool to_host>
strake_status reduce_segments(strake_policy *policy, CallData &data) {
  strake_reduce_args args = reduce_args(data, to_host);
  args.offsets = data.offsets();
  args.segments = CallData::kSegments;
  return strake_reduce(policy, &args);
}

template <bool to_host>
strake_status reduce_by_key(strake_policy *policy, CallData &data, strake_view limit) {
  static const uint32_t one = 1;
  strake_reduce_by_key_args args{};
  args.n = data.n;
  args.keys[0] = data.keys();
  args.in[0] = to_host ? strake_value(STRAKE_U32, &one) : data.in();
  args.out_keys[0] = data.second_out();
  args.out = data.out();
  args.count = to_host ? data.host_totals() : data.totals();
  args.limit = limit;
  return strake_reduce_by_key(policy, &args);
}

template <bool to_host>
strake_status argmin(strake_policy *policy, CallData &data, strake_view limit) {
  strake_reduce_args args = reduce_args(data, false);
  args.op = "min";
  args.at = to_host ? data.host_totals() : data.out();
  args.limit = limit;
  return strake_reduce(policy, &args);
}

strake_status argmax_of_segments(strake_policy *policy, CallData &data) {
  strake_reduce_args args = reduce_args(data, false);
  args.op = "max";
  args.at = std::exchange(args.out, {});
  args.offsets = data.offsets();
  args.segments = CallData::kSegments;
  return strake_reduce(policy, &args);
}

strake_top_k_args top_k_args(CallData &data, size_t k) {
  strake_top_k_args args{};
  args.n = data.n;
  args.k = k;
  args.keys = data.in();
  args.values = strake_index();
  args.top_keys = data.out();
  args.top_values = data.second_out();
  return args;
}

template <size_t k>
strake_status top_k(strake_policy *policy, CallData &data, strake_view limit) {
  strake_top_k_args args = top_k_args(data, k);
  args.limit = limit;
  return strake_top_k(policy, &args);
}

strake_status top_k_of_segments(strake_policy *policy, CallData &data) {
  strake_top_k_args args = top_k_args(data, std::min<size_t>(data.n / CallData::kSegments, 20));
  args.offsets = data.offsets();
  args.segments = CallData::kSegments;
  return strake_top_k(policy, &args);
}

template <bool to_host>
strake_status find(strake_policy *policy, CallData &data, strake_view limit) {
  strake_find_args args{};
  args.n = data.n;
  args.in[0] = data.keys();
  args.at = to_host ? data.host_totals() : data.totals();
  args.limit = limit;
  return strake_find(policy, &args);
}

template <bool to_host>
strake_status copy_if(strake_policy *policy, CallData &data, strake_view limit) {
  strake_copy_if_args args{};
  args.n = data.n;
  args.source = kSource;
  args.when = "is_odd";
  args.in[0] = data.in();
  args.out[0] = data.out();
  args.count = to_host ? data.host_totals() : data.totals();
  args.limit = limit;
  return strake_copy_if(policy, &args);
}

strake_status copy_flagged(strake_policy *policy, CallData &data, strake_view limit) {
  strake_copy_if_args args{};
  args.n = data.n;
  args.in[0] = data.in();
  args.in[1] = data.keys();
  args.out[0] = data.out();
  args.out[1] = data.second_out();
  args.limit = limit;
  return strake_copy_if(policy, &args);
}

strake_status unique(strake_policy *policy, CallData &data, strake_view limit) {
  strake_unique_args args{};
  args.n = data.n;
  args.in[0] = data.keys();
  args.in[1] = data.in();
  args.out[0] = data.out();
  args.out[1] = data.second_out();
  args.count = data.totals();
  args.limit = limit;
  return strake_unique(policy, &args);
}

template <bool has_rest>
strake_status partition(strake_policy *policy, CallData &data, strake_view limit) {
  strake_partition_args args{};
  args.n = data.n;
  args.source = kSource;
  args.when = "is_odd";
  args.in[0] = data.in();
  args.out[0] = data.out();
  if (has_rest) args.rest[0] = data.second_out();
  args.count = data.totals();
  args.limit = limit;
  return strake_partition(policy, &args);
}

strake_status sort(strake_policy *policy, CallData &data, strake_view limit) {
  strake_sort_args args{};
  args.n = data.n;
  args.keys = data.in();
  args.values = data.keys();
  args.sorted_keys = data.out();
  args.sorted_values = data.second_out();
  args.limit = limit;
  return strake_sort(policy, &args);
}

strake_sort_args sort_of_keys(CallData &data) {
  strake_sort_args args = {};
  args.n = data.n;
  args.keys = data.in();
  args.sorted_keys = data.out();
  return args;
}

strake_status sort_rows(strake_policy *policy, CallData &data) {
  strake_sort_args args = sort_of_keys(data);
  args.row_length = std::min<size_t>(77, (data.n + 1) / 2);
  return strake_sort(policy, &args);
}

strake_status sort_by_offsets(strake_policy *policy, CallData &data) {
  strake_sort_args args = sort_of_keys(data);
  args.offsets = data.offsets(20);
  args.segments = CallData::kSegments - 50;
  return strake_sort(policy, &args);
}

strake_status sort_by_less(strake_policy *policy, CallData &data, strake_view limit) {
  strake_sort_args args = sort_of_keys(data);
  args.source = "bool less(uint32_t a, uint32_t b) { return a % 1024 < b % 1024; }";
  args.less = "less";
  args.limit = limit;
  return strake_sort(policy, &args);
}

strake_status sort_columns(strake_policy *policy, CallData &data, strake_view limit) {
  strake_sort_columns_args args{};
  args.n = data.n;
  args.key_inputs = 2;
  args.in[0] = data.keys();
  args.in[1] = data.in();
  args.out[0] = data.out();
  args.out[1] = data.second_out();
  args.descending[0] = true;
  args.limit = limit;
  return strake_sort_columns(policy, &args);
}

template <bool converts>
strake_status adjacent_difference(strake_policy *policy, CallData &data, strake_view limit) {
  strake_adjacent_difference_args args{};
  args.n = data.n;
  args.in = data.in();
  args.out = strake_array(converts ? STRAKE_I16 : STRAKE_U32, data.out().data);
  args.limit = limit;
  return strake_adjacent_difference(policy, &args);
}

template <uint32_t keep>
strake_status merge(strake_policy *policy, CallData &data) {
  strake_merge_args args{};
  args.a_n = data.n / 3;
  args.b_n = data.n - args.a_n;
  args.a_keys = args.b_keys = data.keys();
  args.a_values = data.in();
  args.b_values = strake_index();
  args.keys = data.out();
  args.values = data.second_out();
  args.keep = keep;
  if (keep != STRAKE_MERGE_ALL) args.count = data.host_totals();
  return strake_merge(policy, &args);
}

strake_status search(strake_policy *policy, CallData &data, strake_view limit) {
  strake_search_args args{};
  args.n = data.n;
  args.needles = strake_index();
  args.sorted_n = CallData::kSegments + 1;
  args.sorted = data.offsets();
  args.upper = data.out();
  args.limit = limit;
  return strake_search(policy, &args);
}

template <strake_type out_type>
strake_status histogram(strake_policy *policy, CallData &data, strake_view limit) {
  strake_histogram_args args{};
  args.n = data.n;
  args.bins = CallData::kSegments;
  args.in[0] = data.in();
  args.high = 4e9;
  if (out_type == STRAKE_F32) args.weights = data.keys();
  args.out = strake_array(out_type, data.totals().data);
  args.limit = limit;
  return strake_histogram(policy, &args);
}

using Plain = strake_status(strake_policy *, CallData &);
using Limited = strake_status(strake_policy *, CallData &, strake_view limit);

enum Kind { kSimple, kToHost, kComposed };

// An entry of the table, as the calls that it stands for.
struct Entry {
  Entry(const char *name, const char *algorithm, Plain *run, Kind kind = kSimple) {
    calls.push_back({name, algorithm, kind == kToHost, kind == kComposed, false, run});
  }

  Entry(const char *name, const char *algorithm, Limited *run, Kind kind = kSimple) {
    for (const bool has_limit : {false, true})
      calls.push_back({name + std::string(has_limit ? "_limited" : ""), algorithm, kind == kToHost,
                       kind == kComposed, has_limit, [=](strake_policy *policy, CallData &data) {
                         return run(policy, data, has_limit ? data.limit() : strake_view{});
                       }});
  }

  std::vector<Call> calls;
};

std::vector<Call> list_calls() {
  const Entry entries[] = {
      {"fill_words", "fill", fill_words},
      {"fill_rows", "fill_rows", fill_rows},
      {"fill_long_items", "fill", fill_long_items},
      {"convert", "transform", convert_items},
      {"transform", "transform", transform},
      {"transform_rows", "transform", transform_rows},
      {"transform_by_offsets", "transform_segments", transform_by_offsets},
      {"scan", "scan", scan},
      {"scan_to_host", "scan", scan_to_host, kToHost},
      {"scan_rows", "scan_rows", scan_rows},
      {"scan_by_key", "scan_segments", scan_by_key},
      {"scan_by_offsets", "scan_segments", scan_by_offsets},
      {"scan_slice", "scan_segments", scan_slice},
      {"reduce", "reduce", reduce<false>},
      {"reduce_to_host", "reduce", reduce<true>, kToHost},
      {"reduce_segments", "reduce_segments", reduce_segments<false>},
      {"reduce_segments_to_host", "reduce_segments", reduce_segments<true>, kToHost},
      {"reduce_by_key", "reduce_by_key", reduce_by_key<false>},
      {"encode_runs_to_host", "reduce_by_key", reduce_by_key<true>, kToHost},
      {"argmin", "reduce", argmin<false>},
      {"argmin_to_host", "reduce", argmin<true>, kToHost},
      {"argmax_of_segments", "reduce_segments", argmax_of_segments},
      {"top_k", "top_k", top_k<100>},
      {"top_k_of_segments", "top_k", top_k_of_segments},
      {"top_k_by_sorting", "top_k", top_k<3000>, kComposed},
      {"merge", "merge", merge<STRAKE_MERGE_ALL>},
      {"union_to_host", "set_operation", merge<STRAKE_UNION>, kToHost},
      {"search", "search", search},
      {"find", "find", find<false>},
      {"find_to_host", "find", find<true>, kToHost},
      {"copy_if", "copy_if", copy_if<false>},
      {"copy_if_to_host", "copy_if", copy_if<true>, kToHost},
      {"copy_flagged", "copy_if", copy_flagged},
      {"unique", "unique", unique},
      {"partition", "partition", partition<true>},
      {"partition_into_one", "partition", partition<false>},
      {"sort", "sort", sort},
      {"sort_rows", "sort_segments", sort_rows},
      {"sort_by_offsets", "sort_segments", sort_by_offsets},
      {"sort_by_less", "sort_segments", sort_by_less},
      {"sort_columns", "transform", sort_columns, kComposed},
      {"histogram", "histogram", histogram<STRAKE_U32>},
      {"histogram_of_reals", "reduce_segments", histogram<STRAKE_F32>, kComposed},
      {"adjacent_difference", "adjacent_difference", adjacent_difference<false>},
      {"adjacent_difference_converted", "adjacent_difference", adjacent_difference<true>,
       kComposed}};
  std::vector<Call> calls;
  for (const Entry &entry : entries)
    calls.insert(calls.end(), entry.calls.begin(), entry.calls.end());
  return calls;
}

}  // namespace

CallData::CallData(Target target, size_t count, size_t offset)
    : n(count),
      policy_(target.policy),
      in_(target, poison(STRAKE_U32, n), offset),
      keys_(target, poison(STRAKE_U32, n), offset),
      offsets_(target, poison(STRAKE_U32, kSegments + 1), offset),
      limit_(target, poison(STRAKE_U32, 1), offset),
      outputs_(target, poison(STRAKE_U32, 2 * n + kSegments), offset),
      host_totals_(STRAKE_U32, kSegments) {
  reset(0);
}

void CallData::reset(uint64_t seed) {
  Random random(seed);
  Words in(n), keys(n), offsets(kSegments + 1);
  for (size_t i = 0; i < n; i++) {
    in[i] = uint32_t(random.next());
    keys[i] = i ? keys[i - 1] + (in[i] % 1000 == 0) : 0;
  }
  for (size_t i = 1; i < kSegments; i++) offsets[i] = uint32_t(random.below(n));
  offsets.back() = uint32_t(n);
  std::sort(offsets.begin(), offsets.end());
  in_.write(items_of(in));
  keys_.write(items_of(keys));
  offsets_.write(items_of(offsets));
  limit_.write(items_of({uint32_t(1 + random.below(n))}));
  poison_outputs();
}

void CallData::poison_outputs() {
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
  static const std::vector<Call> calls = list_calls();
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

OwnedPolicy compiler_policy(const char *targets) {
  strake_policy *compiler = nullptr;
  require(strake_policy_compiler(targets, &compiler));
  return OwnedPolicy(compiler);
}

std::string saved_bundle(strake_policy *compiler) {
  void *bundle = nullptr;
  size_t size = 0;
  require(strake_kernels_save(compiler, &bundle, &size));
  std::string bytes(static_cast<char *>(bundle), size);
  std::free(bundle);
  return bytes;
}

int last_of_scan_by_header(Target target) {
  require(strake_header_define("magnitude.h", "#define max(a, b) (abs(a) < abs(b) ? (b) : (a))"));
  const Buffer data(target, numbers(STRAKE_I32, {1, -5, 3}));
  strake_scan_args args = scan_args(3, {data.view()}, data.view());
  args.source = "#include \"magnitude.h\"";
  args.op = "max";
  require(strake_scan(target.policy, &args));
  int32_t last = 0;
  require(strake_copy(target.policy, &last, data.at(2), sizeof last));
  return last;
}

OwnedPolicy warm_up_policy(strake_policy *policy) {
  strake_policy *warm_up = nullptr;
  require(strake_policy_warm_up(policy, &warm_up));
  return OwnedPolicy(warm_up);
}

}  // namespace strake_test
