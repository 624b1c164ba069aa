#include "support/checks.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>

namespace strake_test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

// Where a fill's items start, counted from the lowest of them. The first is item (0, ..., 0).
std::vector<size_t> item_offsets(const FillCase &fill) {
  std::vector<int64_t> offsets = {0};
  for (size_t d = 0; d < fill.extents.size(); d++) {
    const auto stride = fill.strides.empty() ? int64_t(fill.value.size()) : fill.strides[d];
    const size_t distinct = stride == 0 ? std::min<size_t>(fill.extents[d], 1) : fill.extents[d];
    std::vector<int64_t> spread;
    for (const int64_t offset : offsets)
      for (size_t i = 0; i < distinct; i++) spread.push_back(offset + int64_t(i) * stride);
    offsets.swap(spread);
  }
  const int64_t least = offsets.empty() ? 0 : *std::min_element(offsets.begin(), offsets.end());
  for (int64_t &offset : offsets) offset -= least;
  return {offsets.begin(), offsets.end()};
}

// Appends what the fill should leave in memory, and returns the place of its first item.
size_t append_expected(const FillCase &fill, size_t gap, Bytes &image) {
  const size_t start = (image.size() + gap + 255) / 256 * 256 + fill.offset;
  const std::vector<size_t> offsets = item_offsets(fill);
  if (offsets.empty()) {
    image.resize(start + fill.value.size(), kPoisonByte);
    return start;
  }
  const size_t last = *std::max_element(offsets.begin(), offsets.end());
  image.resize(start + last + fill.value.size(), kPoisonByte);
  for (const size_t offset : offsets)
    std::memcpy(&image[start + offset], fill.value.data(), fill.value.size());
  return start + offsets[0];
}

strake_status call_fill(strake_policy *policy, void *first, const FillCase &fill) {
  if (fill.extents.size() > fill.strides.size())
    return strake_fill_n(policy, first, fill.extents[0], fill.value.data(), fill.value.size());
  return strake_fill_nd(policy, first, fill.extents.size(), fill.extents.data(),
                        fill.strides.data(), fill.value.data(), fill.value.size());
}

AssertionResult fills_together(Target target, const std::vector<FillCase> &cases) {
  Bytes image;
  std::vector<size_t> firsts(cases.size());
  for (size_t i = 0; i < cases.size(); i++)
    firsts[i] = append_expected(cases[i], target.guard_bytes, image);
  const Buffer buffer(target, poison(STRAKE_U8, image.size()));
  for (size_t i = 0; i < cases.size(); i++) {
    const strake_status status = call_fill(target.policy, buffer.at(firsts[i]), cases[i]);
    if (status != STRAKE_OK) return succeeds(status);
  }
  return buffer.holds(Items(STRAKE_U8, image.size(), image.data()));
}

std::string describe(const FillCase &fill) {
  std::string text = std::to_string(fill.value.size()) + "-byte items at offset " +
                     std::to_string(fill.offset) + ", extents";
  for (const size_t extent : fill.extents) text += " " + std::to_string(extent);
  text += ", strides";
  for (const int64_t stride : fill.strides) text += " " + std::to_string(stride);
  return text;
}

// A scan of fewer items is a prefix of a scan of more, so all cases share one oracle run.
struct ScanAnswer {
  Items input;
  Items init;
  Items totals;   // P(0) to P(n)
  Items outputs;  // the same in the output's type
};

ScanAnswer solve(const Operator &op, ScanForm form, size_t n, uint64_t seed) {
  const Items input = convert(op.make_input(op.type, n, seed), form.in ? form.in : op.type);
  const Items init = op.make_input(op.type, 2, ~seed).slice(0, 1);
  Items totals = prefixes(convert(input, op.type), op.combine, form.init ? init.at(0) : nullptr);
  if (!form.init && op.identity) totals.set(0, *op.identity);
  return {input, init, totals, convert(totals, form.out ? form.out : op.type)};
}

AssertionResult scans_once(Target target, const Operator &op, ScanForm form, ScanCase scan,
                           const ScanAnswer &answer) {
  const Items input = answer.input.slice(0, scan.n);
  const Items expected = answer.outputs.slice(form.exclusive ? 0 : 1, scan.n);
  const Buffer in(target, input, scan.in_offset * strake_type_align(input.type()));
  const Buffer out(target, poison(expected.type(), scan.in_place ? 0 : scan.n),
                   scan.out_offset * strake_type_align(expected.type()));
  const Buffer &written = scan.in_place ? in : out;
  Items total = poison(op.type, 1);

  strake_scan_args args =
      scan_args(op, scan.n, in.view(), strake_array(expected.type(), written.data()));
  args.exclusive = form.exclusive;
  if (form.out) args.accumulator = op.type;
  if (form.init) args.init = strake_value(op.type, answer.init.at(0));
  if (form.total) args.total = strake_result(op.type, total.at(0));

  AssertionResult result = succeeds(strake_scan(target.policy, &args));
  if (result && form.total) result = same(total, answer.totals.slice(scan.n, 1)) << " in total";
  if (result) result = written.holds(expected);
  if (result && !scan.in_place) result = in.holds(input) << " in the input";
  return result;
}

}  // namespace

std::vector<size_t> edge_sizes(size_t item_size) {
  std::vector<size_t> sizes = {0, 1, 2};
  for (size_t edge = 4; edge * item_size <= 64 * kKiB; edge *= 2) {
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
    if (edge * item_size > 2 * kKiB)
      sizes.insert(sizes.end(), {32 * edge - 1, 32 * edge, 32 * edge + 1, 33 * edge + 1});
  }
  return sizes;
}

Bytes pattern(size_t size, size_t period) {
  Bytes value(size);
  for (size_t i = 0; i < size; i++) value[i] = static_cast<uint8_t>(1 + i % period % 151);
  return value;
}

Bytes pattern(size_t size) { return pattern(size, size); }

AssertionResult fills(Target target, const std::vector<FillCase> &cases) {
  AssertionResult together = fills_together(target, cases);
  if (together) return together;
  for (const FillCase &fill : cases) {
    AssertionResult alone = fills_together(target, {fill});
    if (!alone) return alone << "; " << describe(fill);
  }
  return together;
}

AssertionResult transforms(Target target, const char *source, const char *fn,
                           const std::vector<Items> &in, const std::vector<Items> &expected,
                           const std::vector<size_t> &offsets) {
  const size_t n = expected[0].count();
  std::deque<Buffer> buffers;
  std::string context = "; n = " + std::to_string(n) + ", offsets";
  const auto place = [&](const Items &items) {
    const size_t offset = buffers.size() < offsets.size() ? offsets[buffers.size()] : 0;
    context += " " + std::to_string(offset);
    return buffers.emplace_back(target, items, offset * strake_type_align(items.type())).view();
  };
  strake_transform_args args = transform_args(n, source, fn, {}, {});
  for (size_t i = 0; i < in.size(); i++) args.in[i] = place(in[i]);
  for (size_t i = 0; i < expected.size(); i++) args.out[i] = place(poison(expected[i].type(), n));

  AssertionResult result = succeeds(strake_transform(target.policy, &args));
  for (size_t i = 0; result && i < expected.size(); i++)
    result = buffers[in.size() + i].holds(expected[i]) << " in out[" << i << "]";
  for (size_t i = 0; result && i < in.size(); i++)
    result = buffers[i].holds(in[i]) << " in in[" << i << "]";
  return result << context;
}

std::vector<ScanCase> edge_cases(size_t item_size) {
  std::vector<ScanCase> cases;
  for (const size_t n : edge_sizes(item_size)) cases.push_back({n});
  return cases;
}

strake_scan_args scan_args(const Operator &op, size_t n, strake_view in, strake_view out) {
  strake_scan_args args = scan_args(n, {in}, out);
  args.source = op.source.empty() ? nullptr : op.source.c_str();
  args.op = op.name.c_str();
  return args;
}

Items inclusive_scan(const Operator &op, const Items &items) {
  return prefixes(items, op.combine, nullptr).slice(1, items.count());
}

AssertionResult scans(Target target, const Operator &op, ScanForm form,
                      const std::vector<ScanCase> &cases, uint64_t seed) {
  size_t longest = 0;
  for (const ScanCase &scan : cases) longest = std::max(longest, scan.n);
  const ScanAnswer answer = solve(op, form, longest, seed);
  for (const ScanCase &scan : cases) {
    const AssertionResult result = scans_once(target, op, form, scan, answer);
    if (!result)
      return AssertionFailure() << result.message() << "; op " << op.name << ", n = " << scan.n
                                << ", offsets " << scan.in_offset << " and " << scan.out_offset
                                << (scan.in_place ? ", in place" : "") << ", seed " << seed;
  }
  return AssertionSuccess();
}

}  // namespace strake_test
