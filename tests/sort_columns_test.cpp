#include <deque>

#include "support/sort_checks.h"

namespace strake_test {
namespace {

class SortColumns : public PolicyTest {
 protected:
  strake_status sort(const strake_sort_columns_args &args) const {
    return strake_sort_columns(policy(), &args);
  }

  AssertionResult sorts_a_random_table(size_t n, Random &random) const;
};
RUN_ON(SortColumns, built_in_specs());

strake_sort_columns_args columns_args(size_t n, size_t key_inputs,
                                      std::initializer_list<strake_view> in,
                                      std::initializer_list<strake_view> out = {}) {
  strake_sort_columns_args args{};
  args.n = n;
  args.key_inputs = key_inputs;
  std::copy(in.begin(), in.end(), args.in);
  std::copy(out.begin(), out.end(), args.out);
  return args;
}

TEST_P(SortColumns, EachKeyBreaksTheTiesOfTheOneBefore) {
  const Buffer rows = upload(numbers(STRAKE_I32, {2, 0, 2, 0, 2}));
  const Buffer columns = upload(numbers(STRAKE_F32, {1, 5, 7, 6, 1}));
  const Buffer values = upload(numbers(STRAKE_U8, {0, 1, 2, 3, 4}));
  strake_sort_columns_args args = columns_args(5, 2, {rows.view(), columns.view(), values.view()});
  args.descending[1] = true;
  ASSERT_TRUE(succeeds(sort(args)));
  EXPECT_TRUE(rows.holds(numbers(STRAKE_I32, {0, 0, 2, 2, 2})));
  EXPECT_TRUE(columns.holds(numbers(STRAKE_F32, {6, 5, 7, 1, 1})));
  EXPECT_TRUE(values.holds(numbers(STRAKE_U8, {3, 1, 2, 0, 4})));
}

TEST_P(SortColumns, ADescendingIndexReversesTies) {
  const Buffer keys = upload(numbers(STRAKE_I32, {1, 0, 1, 0}));
  const Buffer order = output(STRAKE_U8, 4);
  auto args = columns_args(4, 2, {keys.view(), strake_index()}, {strake_discard(), order.view()});
  args.descending[1] = true;
  ASSERT_TRUE(succeeds(sort(args)));
  EXPECT_TRUE(order.holds(numbers(STRAKE_U8, {3, 1, 2, 0})));
}

TEST_P(SortColumns, StructsSortInPlaceByTwoOfTheirFields) {
  const Buffer data = upload(numbers(STRAKE_I32, {7, 1, 2, 8, 0, 2, 9, 5, 1}));
  const strake_view structs = strake_array(blob_type(12), data.data());
  ASSERT_TRUE(succeeds(sort(columns_args(3, 2, {data.every(3, 2), data.every(3, 1), structs}))));
  EXPECT_TRUE(data.holds(numbers(STRAKE_I32, {9, 5, 1, 8, 0, 2, 7, 1, 2})));
}

TEST_P(SortColumns, AColumnNamedTwiceIsSortedOnce) {
  const Buffer keys = upload(numbers(STRAKE_I32, {3, 1, 2}));
  ASSERT_TRUE(succeeds(sort(columns_args(3, 2, {keys.view(), keys.view()}))));
  EXPECT_TRUE(keys.holds(numbers(STRAKE_I32, {1, 2, 3})));
}

AssertionResult SortColumns::sorts_a_random_table(size_t n, Random &random) const {
  const size_t columns = 1 + random.below(STRAKE_MAX_COLUMNS), limit = random.below(n + 1);
  auto args = columns_args(n, 1 + random.below(std::min<size_t>(columns, 3)), {});
  const bool has_index = columns > args.key_inputs && random.coin();
  args.nans_greatest = random.coin();
  const Buffer limit_in_memory = upload(numbers(STRAKE_U32, {Number(limit)}));
  if (random.coin()) args.limit = limit_in_memory.view();

  std::vector<Items> items;
  std::deque<Buffer> in, out;
  for (size_t j = 0; j < columns; j++) {
    const bool is_key = j < args.key_inputs, is_index = has_index && j + 1 == columns;
    items.push_back(is_index        ? tabulate(STRAKE_I32, n, [](size_t i) { return i; })
                    : !is_key       ? random_bits(blob_type(j % 2 ? 4 : 12), n, j)
                    : random.coin() ? special_reals(STRAKE_F32, n)
                                    : repeated_keys(j % 2 ? STRAKE_U8 : STRAKE_I64, n, 7, j));
    in.emplace_back(target(), items[j]);
    out.emplace_back(target(), poison(items[j].type(), n));
    args.in[j] = is_index ? strake_index() : in[j].view();
    const strake_view choices[] = {out[j].view(), strake_discard(), in[j].view()};
    args.out[j] = choices[random.below(is_index ? 2 : 3)];
    args.descending[j] = is_key && random.coin();
  }

  Order order = first_numbers(args.limit.kind ? limit : n);
  for (size_t k = args.key_inputs; k-- > 0;) {
    SortForm form = {0, args.descending[k]};
    form.nans_greatest = args.nans_greatest;
    sort_order(items[k], form, order);
  }
  AssertionResult result = succeeds(sort(args));
  for (size_t j = 0; j < columns && result; j++) {
    const auto check = [&](const Buffer &buffer, const Items &before) {
      const bool is_written = args.out[j].data == buffer.data();
      return holds_bits(buffer, is_written ? gathered(items[j], order, before) : before);
    };
    result = check(in[j], items[j]) << " of in[" << j << "]";
    if (result) result = check(out[j], poison(items[j].type(), n)) << " of out[" << j << "]";
  }
  return result;
}

TEST_P(SortColumns, RandomTables) {
  Random random(1);
  for (size_t trial = 0; trial < 120; trial++)
    ASSERT_TRUE(sorts_a_random_table(trial % 12 ? random.below(90) : 20001, random)) << trial;
}

TEST_P(SortColumns, BadTablesAreRefusedAndWriteNothing) {
  const Buffer memory = output(STRAKE_I32, 40);
  const strake_view a = memory.view(0), b = memory.view(10), c = memory.view(20);
  const strake_view blobs = strake_array(blob_type(4), memory.at(30));
  EXPECT_TRUE(invalid(strake_sort_columns(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 0, {})), "in[0]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 0, {a, {}, b})), "in[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 3, {a, b})), "key_inputs"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 2, {a, blobs})), "in[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, b}, {c})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a}, {b, c})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, b}, {c, blobs})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, b}, {c, c})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, b}, {b, a})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(11, 1, {a, b})), "in[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, strake_index()})), "out[1]"));
  EXPECT_TRUE(invalid(sort(columns_args(10, 1, {a, strake_index(), b}, {a, c, b})), "in[1]"));
  strake_sort_columns_args args = columns_args(10, 1, {a, b});
  args.descending[1] = true;
  EXPECT_TRUE(invalid(sort(args), "descending[1]"));
  EXPECT_TRUE(memory.is_poison());
}

}  // namespace
}  // namespace strake_test
