// strake_top_k, against the start of a std::stable_sort.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/sort_checks.h"

namespace strake_test {
namespace {

struct Form {
  size_t k;
  bool smallest = false, nans_greatest = false, unsorted = false;
  size_t row_length = 0;
  std::vector<size_t> offsets = {};
  std::optional<size_t> limit = std::nullopt;
  size_t shift = 0;       // of the keys from an aligned address, in items
  size_t value_size = 0;  // 0: indices, or positions if there are rows
};

strake_top_k_args top_k_args(size_t n, size_t k, strake_view keys, strake_view top_keys,
                             strake_view values = {}, strake_view top_values = {}) {
  strake_top_k_args args{};
  args.n = n;
  args.k = k;
  args.keys = keys;
  args.top_keys = top_keys;
  args.values = values;
  args.top_values = top_values;
  return args;
}

std::vector<size_t> starts_of(size_t n, const Form &form) {
  if (!form.offsets.empty()) return form.offsets;
  std::vector<size_t> starts = {0};
  for (size_t i = form.row_length; i && i < n; i += form.row_length) starts.push_back(i);
  starts.push_back(std::min(n, form.limit.value_or(n)));
  return starts;
}

Order best_of(const Items &keys, size_t first, size_t end, const Form &form) {
  SortForm by;
  by.descending = !form.smallest;
  by.nans_greatest = form.nans_greatest;
  Order order = first_numbers(end - first);
  sort_order(keys.slice(first, end - first), by, order);
  order.resize(std::min(order.size(), form.k));
  if (form.unsorted) std::sort(order.begin(), order.end());
  return order;
}

// Each shape defeats some way of guessing a threshold.
std::vector<Items> hard_keys(size_t n) {
  return {tabulate(STRAKE_F32, n, [](size_t) { return 7; }),
          tabulate(STRAKE_F32, n, [](size_t i) { return i; }),
          tabulate(STRAKE_F32, n, [](size_t i) { return i % 5003; }),
          tabulate(STRAKE_F32, n, [=](size_t i) { return i % 5 == 0 && i < n / 2 ? i : 0; }),
          tabulate(STRAKE_F32, n, [=](size_t i) { return i < n / 10 * 9 ? i / 2 : 0; }),
          tabulate(STRAKE_F32, n, [=](size_t i) { return std::min(i, n - i) / 3; }),
          tabulate(STRAKE_U32, n, [](size_t i) { return i % 64 == 9 ? UINT32_MAX : 0; })};
}

class TopK : public PolicyTest {
 protected:
  strake_status select(const strake_top_k_args &args) const {
    return strake_top_k(policy(), &args);
  }

  AssertionResult selects(const Items &keys, const Form &form) const {
    const size_t n = keys.count();
    const std::vector<size_t> starts = starts_of(n, form);
    const size_t segments = starts.size() - 1;
    const Items values = form.value_size ? random_bits(blob_type(form.value_size), n, 5)
                                         : tabulate(STRAKE_U32, n, [&](size_t i) {
                                             return form.row_length ? i % form.row_length : i;
                                           });
    Items top_keys = poison(keys.type(), segments * form.k);
    Items top_values = poison(values.type(), segments * form.k);
    const Buffer key_in = upload(keys, form.shift * keys.item_size()), value_in = upload(values);
    const Buffer key_out = upload(top_keys), value_out = upload(top_values);
    const Buffer offsets =
        upload(tabulate(STRAKE_I32, segments + 1, [&](size_t s) { return int(starts[s]) - 5; }));
    const Buffer limit = upload(numbers(STRAKE_U64, {Number(form.limit.value_or(0))}));

    const strake_view counted = form.row_length ? strake_position() : strake_index();
    strake_top_k_args args =
        top_k_args(n, form.k, key_in.view(), key_out.view(),
                   form.value_size ? value_in.view() : counted, value_out.view());
    args.smallest = form.smallest;
    args.nans_greatest = form.nans_greatest;
    args.unsorted = form.unsorted;
    args.row_length = form.row_length;
    if (form.limit) args.limit = limit.view();
    if (!form.offsets.empty()) {
      args.offsets = offsets.view();
      args.segments = segments;
      args.offset_base = -5;
    }
    AssertionResult result = succeeds(select(args));

    for (size_t s = 0; s < segments; s++) {
      size_t to = s * form.k;
      for (const size_t i : best_of(keys, starts[s], starts[s + 1], form)) {
        std::memcpy(top_keys.at(to), keys.at(starts[s] + i), keys.item_size());
        std::memcpy(top_values.at(to++), values.at(starts[s] + i), values.item_size());
      }
    }
    if (result) result = holds_bits(value_out, top_values);
    if (result) result = holds_bits(key_out, top_keys);
    return result << " for the " << (form.smallest ? "least " : "greatest ") << form.k << " of "
                  << n << " " << strake_type_name(keys.type()) << " in " << segments << " segments"
                  << (form.unsorted ? ", unsorted" : "");
  }

  // Sorted and not, in opposite directions.
  void expect_selects(const Items &keys, Form form) const {
    EXPECT_TRUE(selects(keys, form));
    form.smallest = !form.smallest;
    form.unsorted = true;
    EXPECT_TRUE(selects(keys, form));
  }
};
RUN_ON(TopK, all_specs());

class TopKInShortParts : public TopK {};
RUN_ON(TopKInShortParts, Specs{"cpu:threads=16"});

// Each part first keeps 16. The second has as many of the best as that, or one more or fewer.
TEST_P(TopKInShortParts, APartMayHoldMoreThanItsShare) {
  constexpr size_t kCount = 131077;
  for (const size_t crowd : {0, 15, 16, 17, 50}) {
    Random random(crowd);
    const Items keys = tabulate(STRAKE_F32, kCount, [&](size_t i) {
      return i - 9000 < crowd ? 1e6 : i / 8192 == 1 ? 0 : random.below(20000);
    });
    expect_selects(keys, {.k = 50});
  }
  for (const Items &keys : hard_keys(kCount)) expect_selects(keys, {.k = 17});
}

TEST_P(TopK, NoPlaceholderComesOut) {
  const Buffer keys = upload(numbers(STRAKE_F32, {-kInfinity, 3, -kInfinity, -kInfinity}));
  const Buffer at = output(STRAKE_I8, 3);
  ASSERT_TRUE(
      succeeds(select(top_k_args(4, 3, keys.view(), strake_discard(), strake_index(), at.view()))));
  EXPECT_TRUE(at.holds(numbers(STRAKE_I8, {1, 0, 2})));
}

TEST_P(TopK, AnEmptySegmentAndAShortOneLeaveTheRestAlone) {
  const Buffer keys = upload(numbers(STRAKE_I32, {4, 9, 1, 7}));
  const Buffer offsets = upload(numbers(STRAKE_U8, {0, 3, 3, 4}));
  const Buffer top = upload(numbers(STRAKE_I32, {-1, -1, -1, -1, -1, -1}));
  strake_top_k_args args = top_k_args(4, 2, keys.view(), top.view());
  args.offsets = offsets.view();
  args.segments = 3;
  ASSERT_TRUE(succeeds(select(args)));
  EXPECT_TRUE(top.holds(numbers(STRAKE_I32, {9, 4, -1, -1, 7, -1})));
}

TEST_P(TopK, SizesAndCounts) {
  for (const size_t n : {0, 1, 2, 31, 129, 1000, 8193, 50001})
    for (const size_t k : {0, 1, 16, 17, 128, 129, 513, 2048, 2049, 9000})
      expect_selects(random_bits(STRAKE_U32, n, k), {.k = k, .shift = (n + k) % 4});
}

TEST_P(TopK, EveryTypeWithTies) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
    expect_selects(random_bits(type, 40001, type), {.k = 50, .nans_greatest = true, .shift = 3});
    expect_selects(repeated_keys(type, 20001, 300), {.k = 200, .shift = 1});
  }
}

TEST_P(TopK, ZerosAndNansTieAsInASort) {
  for (const strake_type type : {STRAKE_F16, STRAKE_BF16, STRAKE_F32, STRAKE_F64})
    for (const bool nans_greatest : {false, true}) {
      for (const size_t k : {5, 300, 990, 2000})
        expect_selects(special_reals(type, 2000), {.k = k, .nans_greatest = nans_greatest});
      expect_selects(tabulate(type, 20000, [](size_t i) { return i % 3 ? -0.0 : 0.0; }),
                     {.k = 40, .nans_greatest = nans_greatest});
    }
}

TEST_P(TopK, KeysThatDefeatAThreshold) {
  for (const Items &keys : hard_keys(70001))
    for (const size_t k : {3, 100, 1500}) {
      EXPECT_TRUE(selects(keys, {.k = k}));
      if (k == 100) expect_selects(keys, {.k = k, .smallest = true});
    }
}

TEST_P(TopK, ManyParts) {
  const Items keys = repeated_keys(STRAKE_I32, 400001, 10000);
  EXPECT_TRUE(selects(keys, {.k = 100, .shift = 1}));
}

// From 64 items for each one chosen, most are never sorted.
TEST_P(TopK, LargeKOfALongArray) {
  constexpr size_t k = 2049, n = 64 * k + 77;
  for (const Items &keys : hard_keys(n)) EXPECT_TRUE(selects(keys, {.k = k}));
  expect_selects(random_bits(STRAKE_F32, n, 1), {.k = k});
  expect_selects(special_reals(STRAKE_F32, n), {.k = k, .nans_greatest = true});
}

TEST_P(TopK, Rows) {
  const Items keys = repeated_keys(STRAKE_F32, 100003, 5000);
  expect_selects(keys.slice(0, 2000), {.k = 4, .row_length = 3});
  for (const size_t length : {64, 301, 40000})
    for (const size_t k : {2, 50}) expect_selects(keys, {.k = k, .row_length = length});
  expect_selects(keys, {.k = 3000, .row_length = 9900});
  EXPECT_TRUE(selects(keys, {.k = 3000, .row_length = 2000, .value_size = 4}));
}

TEST_P(TopK, EmptyTinyAndHugeSegmentsMixed) {
  Random random(1);
  std::vector<size_t> offsets = {11};
  for (size_t s = 0; s < 400; s++)
    offsets.push_back(offsets.back() +
                      (s % 150 == 7 ? 17000 + 200 * s : random.below(40) / 2 * (s % 3)));
  const Items keys = repeated_keys(STRAKE_U32, offsets.back() + 9, 9000);
  for (const size_t k : {4, 70, 2050}) expect_selects(keys, {.k = k, .offsets = offsets});
}

TEST_P(TopK, Limit) {
  const Items keys = random_bits(STRAKE_F32, 60000, 2);
  for (const size_t limit : {0, 7, 33333, 70000})
    for (const size_t k : {10, 3000}) expect_selects(keys, {.k = k, .limit = limit});
}

TEST_P(TopK, ValuesOfAnySize) {
  const Items keys = repeated_keys(STRAKE_U32, 9000, 100);
  for (const size_t size : {1, 3, 8, 12, 40})
    for (const size_t k : {30, 2500}) EXPECT_TRUE(selects(keys, {.k = k, .value_size = size}));
}

TEST_P(TopK, StridedKeysAndOutputs) {
  constexpr size_t n = 30000;
  const Buffer keys =
      upload(tabulate(STRAKE_I32, 2 * n, [](size_t i) { return i % 2 ? i : 99999; }));
  const Buffer top = output(STRAKE_I32, 4);
  ASSERT_TRUE(succeeds(select(
      top_k_args(n, 2, keys.every(-2, 2 * n - 1), top.every(2), strake_index(), top.every(2, 1)))));
  EXPECT_TRUE(top.holds(numbers(STRAKE_I32, {2 * n - 1, 0, 2 * n - 3, 1})));
}

TEST_P(TopK, StructsInPlaceByAField) {
  const Buffer pairs = upload(numbers(STRAKE_U32, {1, 10, 5, 50, 3, 30, 5, 51, 0, 0, 9, 90}));
  const strake_view whole = strake_array(blob_type(8), pairs.data());
  strake_top_k_args args = top_k_args(6, 2, pairs.every(2), strake_discard(), whole, whole);
  args.row_length = 3;
  ASSERT_TRUE(succeeds(select(args)));
  EXPECT_TRUE(pairs.holds(numbers(STRAKE_U32, {5, 50, 3, 30, 9, 90, 5, 51, 0, 0, 9, 90})));
}

TEST_P(TopK, WrongOffsetsGiveOnlyRealItems) {
  constexpr size_t n = 90000, kSegments = 40;
  const Buffer keys = upload(random_bits(STRAKE_U32, n, 3));
  const Buffer sevens = upload(tabulate(STRAKE_U32, n, [](size_t) { return 7; }));
  Random random(4);
  const Buffer offsets = upload(tabulate(
      STRAKE_I32, kSegments + 1, [&](size_t) { return int(random.below(n + 20000)) - 10000; }));
  for (const size_t k : {20, 2100}) {
    const Items expected = tabulate(STRAKE_U32, kSegments * k, [](size_t) { return 7; });
    const Buffer top = upload(expected);
    strake_top_k_args args =
        top_k_args(n, k, keys.view(), strake_discard(), sevens.view(), top.view());
    args.offsets = offsets.view();
    args.segments = kSegments;
    // The sort behind a large k may refuse them.
    const strake_status status = select(args);
    EXPECT_TRUE(k == 20 || status == STRAKE_OK ? succeeds(status) : invalid(status, "offsets"));
    EXPECT_TRUE(top.holds(expected));
  }
}

TEST_P(TopK, BadArguments) {
  const Buffer in = upload(random_bits(STRAKE_U32, 300, 1)), out = output(STRAKE_U32, 300);
  const strake_view keys = in.view(), top = out.view(), bytes = strake_array(STRAKE_U8, out.at(9));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, {}, top)), "keys"));
  EXPECT_TRUE(
      invalid(select(top_k_args(9, 2, strake_array(blob_type(4), in.data()), top)), "keys"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, {})), "top_keys"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, bytes)), "top_keys"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, in.view(5))), "top_keys"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, top, keys)), "top_values"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, top, {}, bytes)), "top_values"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, top, strake_index(), bytes)), "top_values"));
  EXPECT_TRUE(invalid(select(top_k_args(300, 2, keys, top, keys, out.view(1))), "top_values"));
  strake_top_k_args args = top_k_args(300, SIZE_MAX / 2, keys, top);
  args.row_length = 10;
  EXPECT_TRUE(invalid(select(args), "k"));
  args.k = 2;
  args.limit = keys;
  EXPECT_TRUE(invalid(select(args), "limit"));
  EXPECT_TRUE(out.is_poison());
}

}  // namespace
}  // namespace strake_test
