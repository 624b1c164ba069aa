#include "support/segment_checks.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace strake_test {
namespace {

void copy_items(Items &to, size_t at, const Items &from, size_t first, size_t count) {
  std::copy(from.at(first), from.at(first + count), to.at(at));
}

// Item i goes where a view with this step finds it. The gaps are poisoned.
Items spread(const Items &items, int64_t step) {
  const size_t n = items.count();
  if (step == 1 || n == 0) return items;
  Items stored(items.type(), (n - 1) * std::abs(step) + 1);
  for (size_t i = 0; i < n; i++)
    copy_items(stored, (step < 0 ? n - 1 - i : i) * std::abs(step), items, i, 1);
  return stored;
}

Items keys_of(const Bounds &bounds, strake_type type) {
  Items keys(type, bounds.back());
  Items key = random_bits(type, 1, 1);
  Random random(2);
  for (size_t s = 0; s + 1 < bounds.size(); s++) {
    if (bounds[s] == bounds[s + 1]) continue;
    const size_t bit = random.below(8 * key.item_size());
    key.at(0)[bit / 8] ^= 1 << bit % 8;
    for (size_t i = bounds[s]; i < bounds[s + 1]; i++) copy_items(keys, i, key, 0, 1);
  }
  return keys;
}

Items marks_of(const Segments &segments) {
  const Bounds &bounds = segments.bounds;
  if (segments.kind == Segments::kKeys) return keys_of(bounds, segments.type);
  if (segments.kind != Segments::kOffsets) return poison(STRAKE_U8, 0);
  return tabulate(segments.type, bounds.size(), [&](size_t s) { return bounds[s]; });
}

Items scan_each_alone(const Operator &op, const Items &items, const Bounds &bounds,
                      const void *init) {
  Items inclusive(op.type, items.count());
  for (size_t s = 0; s + 1 < bounds.size(); s++) {
    const size_t length = bounds[s + 1] - bounds[s];
    copy_items(inclusive, bounds[s], prefixes(items.slice(bounds[s], length), op.combine, init), 1,
               length);
  }
  return inclusive;
}

// A pair is a value, then a byte that says whether it starts a segment.
Items scan_pairs(const Operator &op, const Items &items, const Bounds &bounds, const void *init) {
  const size_t n = items.count();
  const size_t size = items.item_size();
  Items pairs(define_type("pair", size + 1, 1), n);
  for (size_t s = 0; s + 1 < bounds.size(); s++)
    for (size_t i = bounds[s]; i < bounds[s + 1]; i++) {
      std::memcpy(pairs.at(i), items.at(i), size);
      pairs.at(i)[size] = i == bounds[s];
      if (i == bounds[s] && init) op.combine(init, items.at(i), pairs.at(i));
    }
  const auto combine_pairs = [&](const void *earlier, const void *later, void *result) {
    std::memcpy(result, later, size + 1);
    if (static_cast<const uint8_t *>(later)[size]) return;
    op.combine(earlier, later, result);
    static_cast<uint8_t *>(result)[size] = static_cast<const uint8_t *>(earlier)[size];
  };
  const Items scanned = prefixes(pairs, combine_pairs, nullptr);
  Items inclusive(op.type, n);
  for (size_t i = 0; i < n; i++) std::memcpy(inclusive.at(i), scanned.at(i + 1), size);
  return inclusive;
}

std::string describe(const Operator &op, const SegmentedCase &test) {
  static const char *const kinds[] = {"whole", "rows", "keys", "offsets"};
  static const char *const places[] = {"in memory", "on the host", "backwards"};
  const Segments &segments = test.segments;
  ::testing::Message text;
  text << "; op " << op.name << ", n = " << segments.bounds.back() << ", " << kinds[segments.kind];
  if (segments.row_length) text << " of " << segments.row_length;
  if (segments.type)
    text << " of " << strake_type_name(segments.type) << ", step " << segments.step;
  text << ", " << segments.bounds.size() - 1 << " segments, totals " << places[int(test.totals)]
       << ", offsets " << test.in_offset << " and " << test.out_offset
       << (test.in_place ? ", in place" : "");
  return text.GetString();
}

// Somewhere for a call to put the totals that are `expected`.
class PlacedTotals {
 public:
  PlacedTotals(Target target, const Items &expected, const SegmentedCase &test)
      : step_(test.totals == Totals::kBackwardsInMemory ? -2 : 1),
        on_host_(test.totals == Totals::kOnHost),
        expected_(spread(expected, step_)),
        host_(poison(expected.type(), expected.count() + 1)),
        memory_(target, poison(expected.type(), expected_.count()),
                test.out_offset * strake_type_align(expected.type())) {}

  strake_view view() {
    if (on_host_) return strake_result(host_.type(), host_.at(0));
    return step_ < 0 && expected_.count() ? memory_.every(step_, expected_.count() - 1)
                                          : memory_.view();
  }

  AssertionResult are_right() const {
    if (!on_host_) return memory_.holds(expected_) << " in the totals";
    Items guarded = poison(host_.type(), host_.count());
    copy_items(guarded, 0, expected_, 0, expected_.count());
    return same(host_, guarded) << " in the totals";
  }

 private:
  int64_t step_;
  bool on_host_;
  Items expected_;
  Items host_;
  Buffer memory_;
};

AssertionResult runs_once(Target target, const Operator &op, ScanForm form,
                          const SegmentedCase &test, bool is_reduce, uint64_t seed) {
  const size_t n = test.segments.bounds.back();
  const strake_type out_type = form.out ? form.out : op.type;
  const Items input = convert(op.make_input(op.type, n, seed), form.in ? form.in : op.type);
  const Items init = op.make_input(op.type, 2, ~seed).slice(0, 1);
  const SegmentedAnswer answer =
      scan_segments(op, convert(input, op.type), test.segments, form.init ? init.at(0) : nullptr);

  const Buffer in(target, input, test.in_offset * strake_type_align(input.type()));
  const Buffer out(target, poison(out_type, test.in_place || is_reduce ? 0 : n),
                   test.out_offset * strake_type_align(out_type));
  const Buffer &written = test.in_place ? in : out;
  const PlacedSegments segments(target, test.segments, test.in_offset);
  PlacedTotals totals(target, convert(answer.totals, out_type), test);
  const bool has_totals = is_reduce || (form.total && test.segments.kind != Segments::kKeys);

  strake_scan_args args = scan_args(op, n, in.view(), strake_array(out_type, written.data()));
  segments.restart(args);
  args.exclusive = form.exclusive;
  if (form.out) args.accumulator = op.type;
  if (form.init) args.init = strake_value(op.type, init.at(0));
  if (has_totals) args.total = totals.view();
  const strake_reduce_args reduce = reduce_args(args);

  AssertionResult result = succeeds(is_reduce ? strake_reduce(target.policy, &reduce)
                                              : strake_scan(target.policy, &args));
  if (result && !is_reduce)
    result = written.holds(convert(form.exclusive ? answer.exclusive : answer.inclusive, out_type));
  if (result && has_totals) result = totals.are_right();
  if (result && !test.in_place) result = in.holds(input) << " in the input";
  if (result) result = segments.are_unchanged() << " in the keys or offsets";
  return result;
}

AssertionResult runs(Target target, const Operator &op, ScanForm form,
                     const std::vector<SegmentedCase> &cases, bool is_reduce, uint64_t seed) {
  for (size_t i = 0; i < cases.size(); i++) {
    AssertionResult result = runs_once(target, op, form, cases[i], is_reduce, seed + i);
    if (!result) return result << describe(op, cases[i]) << ", case " << i;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace

Bounds even_bounds(size_t n, size_t length) {
  Bounds bounds = {0};
  while (bounds.back() < n) bounds.push_back(bounds.back() + std::min(length, n - bounds.back()));
  return bounds;
}

Bounds random_bounds(size_t n, size_t longest, uint64_t seed) {
  Random random(seed);
  Bounds bounds = {0};
  while (bounds.back() < n)
    bounds.push_back(std::min(n, bounds.back() + random.below(longest + 1)));
  return bounds;
}

Bounds joined(std::initializer_list<Bounds> parts) {
  Bounds bounds = {0};
  for (const Bounds &part : parts) {
    const size_t start = bounds.back();
    for (size_t s = 1; s < part.size(); s++) bounds.push_back(start + part[s]);
  }
  return bounds;
}

Bounds empty_segments(size_t count) { return Bounds(count + 1); }

std::vector<Bounds> uneven_bounds(size_t item_size) {
  size_t tile = 1;
  while (2 * tile * item_size <= 64 * kKiB) tile *= 2;
  const Bounds tiny = random_bounds(tile + 3, 3);
  const Bounds gap = empty_segments(5000);
  return {{0, 1},
          {0, 0, 1, 1},
          {0, 2, 2, 3, 7},
          {0, 3 * tile + 1},
          even_bounds(2 * tile + 1, 1),
          even_bounds(2 * tile, 32),
          even_bounds(3 * tile, tile / 4),
          {0, tile - 1, tile, tile + 1, 2 * tile, 2 * tile, 3 * tile - 1, 4 * tile},
          random_bounds(2 * tile + 5, 40),
          random_bounds(5 * tile + 7, tile),
          joined({tiny, {0, 5 * tile}, tiny}),
          joined({gap, {0, 5}, gap, {0, tile - 5}, gap, gap, tiny, gap, {0, tile}, gap})};
}

Segments whole(size_t n) { return {Segments::kWhole, {0, n}}; }

Segments rows(size_t n, size_t row_length) {
  return {Segments::kRows, even_bounds(n, row_length), row_length};
}

Segments by_keys(const Bounds &bounds, strake_type type, int64_t step) {
  return {Segments::kKeys, bounds, 0, type, step};
}

Segments by_offsets(const Bounds &bounds, strake_type type, int64_t step) {
  return {Segments::kOffsets, bounds, 0, type, step};
}

PlacedSegments::PlacedSegments(Target target, const Segments &segments, size_t offset)
    : segments_(segments),
      stored_(spread(marks_of(segments), segments.step)),
      buffer_(target, stored_, offset * strake_type_align(stored_.type())) {}

void PlacedSegments::restart(strake_scan_args &args) const {
  const int64_t step = segments_.step;
  const strake_view view =
      step == 1 ? buffer_.view() : buffer_.every(step, step < 0 ? stored_.count() - 1 : 0);
  args.row_length = segments_.row_length;
  if (segments_.kind == Segments::kKeys) args.keys = view;
  if (segments_.kind != Segments::kOffsets) return;
  args.offsets = view;
  args.segments = segments_.bounds.size() - 1;
}

SegmentedAnswer scan_segments(const Operator &op, const Items &items, const Segments &segments,
                              const void *init) {
  const Bounds &bounds = segments.bounds;
  Items empty = init ? Items(op.type, 1, init) : poison(op.type, 1);
  if (!init && op.identity) empty.set(0, *op.identity);
  SegmentedAnswer answer = {segments.type ? scan_pairs(op, items, bounds, init)
                                          : scan_each_alone(op, items, bounds, init),
                            poison(op.type, items.count()), poison(op.type, bounds.size() - 1)};
  for (size_t s = 0; s + 1 < bounds.size(); s++) {
    const size_t first = bounds[s];
    const size_t length = bounds[s + 1] - first;
    copy_items(answer.totals, s, empty, 0, 1);
    if (length == 0) continue;
    copy_items(answer.totals, s, answer.inclusive, first + length - 1, 1);
    copy_items(answer.exclusive, first, empty, 0, 1);
    copy_items(answer.exclusive, first + 1, answer.inclusive, first, length - 1);
  }
  return answer;
}

std::vector<SegmentedCase> small_offsets() {
  std::vector<SegmentedCase> cases;
  for (const size_t n : {1, 7, 256, 257, 2700, 8191, 8192, 8193})
    for (const size_t longest : {3, 40, 700, 9000})
      cases.push_back({by_offsets(random_bounds(n, longest, n + longest))});
  cases.push_back({by_offsets({0, 0, 8, 256, 512, 4096, 8192, 8192}, STRAKE_U16, -1)});
  cases.push_back({by_offsets({0, 8192}, STRAKE_I64), Totals::kInMemory, 0, 0, true});
  return cases;
}

AssertionResult scans_segments(Target target, const Operator &op, ScanForm form,
                               const std::vector<SegmentedCase> &cases, uint64_t seed) {
  return runs(target, op, form, cases, false, seed);
}

AssertionResult reduces(Target target, const Operator &op, ScanForm form,
                        const std::vector<SegmentedCase> &cases, uint64_t seed) {
  return runs(target, op, form, cases, true, seed);
}

strake_reduce_args reduce_args(const strake_scan_args &scan) {
  strake_reduce_args args{};
  args.n = scan.n;
  args.source = scan.source;
  args.map = scan.map;
  args.op = scan.op;
  std::copy(std::begin(scan.in), std::end(scan.in), args.in);
  args.out = scan.total;
  args.init = scan.init;
  args.accumulator = scan.accumulator;
  args.row_length = scan.row_length;
  args.offsets = scan.offsets;
  args.segments = scan.segments;
  return args;
}

}  // namespace strake_test
