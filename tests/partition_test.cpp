#include <algorithm>
#include <numeric>

#include "support/reorder_checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;

class Partition : public PolicyTest {
 protected:
  strake_partition_args args_for(size_t n, std::initializer_list<strake_view> in,
                                 std::initializer_list<strake_view> out,
                                 std::initializer_list<strake_view> rest = {}) {
    strake_partition_args args{};
    args.n = n;
    std::copy(in.begin(), in.end(), args.in);
    std::copy(out.begin(), out.end(), args.out);
    std::copy(rest.begin(), rest.end(), args.rest);
    args.count = strake_result(STRAKE_U64, &count);
    return args;
  }

  strake_status partition(const strake_partition_args &args) const {
    return strake_partition(policy(), &args);
  }

  uint64_t count = 99;
};
RUN_ON(Partition, all_specs());

TEST_P(Partition, AboutAPivotWithThePermutation) {
  const Items items = random_bits(STRAKE_I32, kCount, 1);
  const Buffer in = upload(items), order = output(STRAKE_U32, kCount);
  const Buffer calls = upload(tabulate(STRAKE_U8, kCount + 1, [](size_t) { return 0; }));
  const int pivot = 1 << 29;
  strake_partition_args args =
      args_for(kCount,
               {in.view(), strake_index(), strake_value(STRAKE_I32, &pivot),
                strake_pointer(STRAKE_U8, calls.data())},
               {in.view(), order.every(-1, kCount - 1)});
  args.source =
      "bool below(int x, uint64_t i, int pivot, uint8_t *calls) { calls[i]++; return x < pivot; }";
  args.when = "below";
  ASSERT_TRUE(succeeds(partition(args)));

  Order expected(kCount);
  std::iota(expected.begin(), expected.end(), 0);
  const auto middle = std::stable_partition(expected.begin(), expected.end(),
                                            [&](size_t i) { return items.get(i) < pivot; });
  EXPECT_EQ(count, size_t(middle - expected.begin()));
  EXPECT_TRUE(in.holds(gathered(items, expected, items)));
  EXPECT_TRUE(order.holds(
      tabulate(STRAKE_U32, kCount, [&](size_t i) { return expected[kCount - 1 - i]; })));
  EXPECT_TRUE(calls.holds(tabulate(STRAKE_U8, kCount + 1, [](size_t i) { return i < kCount; })));
}

TEST_P(Partition, ARealIsAFlagUnlessItIsAZero) {
  const Buffer flags = upload(numbers(STRAKE_F32, {0, kNan, -0.0L, 0x1p-149L, -1}));
  const Buffer out = output(STRAKE_F32, 5), at = output(STRAKE_U8, 5);
  ASSERT_TRUE(
      succeeds(partition(args_for(5, {strake_index(), flags.view()}, {at.view(), out.view()}))));
  EXPECT_EQ(count, 3U);
  EXPECT_TRUE(at.holds(numbers(STRAKE_U8, {1, 3, 4, 0, 2})));
  EXPECT_TRUE(out.holds(numbers(STRAKE_F32, {kNan, 0x1p-149L, -1, 0, -0.0L})));
}

TEST_P(Partition, EitherPartOfAColumnMayBeDiscarded) {
  const Buffer a = upload(numbers(STRAKE_U32, {10, 11, 12, 13})),
               b = upload(numbers(STRAKE_U8, {0, 7, 0, 9}));
  const Buffer rest = upload(numbers(STRAKE_U32, {5, 5, 5, 5}));
  const strake_view none = strake_discard();
  ASSERT_TRUE(succeeds(partition(args_for(4, {a.view(), b.view()}, {none}, {rest.view()}))));
  EXPECT_TRUE(rest.holds(numbers(STRAKE_U32, {10, 12, 5, 5})));
  ASSERT_TRUE(succeeds(
      partition(args_for(4, {a.view(), b.view()}, {none, b.view()}, {rest.every(-1, 3), none}))));
  EXPECT_TRUE(rest.holds(numbers(STRAKE_U32, {10, 12, 12, 10})));
  EXPECT_TRUE(b.holds(numbers(STRAKE_U8, {7, 9, 0, 9})));
  ASSERT_TRUE(succeeds(partition(args_for(4, {b.view()}, {none}, {none}))));
  EXPECT_EQ(count, 3U);
}

TEST_P(Partition, RefusesBadArgumentsAndWritesNothing) {
  const Buffer in = output(STRAKE_U32, 100), out = output(STRAKE_U32, 100),
               rest = output(STRAKE_U32, 100);
  strake_partition_args args = args_for(50, {in.view()}, {out.view()}, {rest.view()});
  EXPECT_TRUE(invalid(strake_partition(nullptr, &args), "policy"));
  EXPECT_TRUE(invalid(strake_partition(policy(), nullptr), "args"));
  args.count = rest.view(49);
  EXPECT_TRUE(invalid(partition(args), "rest[0]"));
  args.when = "missing";
  EXPECT_TRUE(invalid(partition(args), "when"));
  EXPECT_TRUE(invalid(partition(args_for(50, {}, {out.view()})), "in[0]"));
  for (const strake_view flags :
       {strake_pointer(STRAKE_U32, in.data()), strake_array(blob_type(4), in.data())})
    EXPECT_TRUE(invalid(partition(args_for(50, {in.view(), flags}, {out.view()})), "in[1]"));
  for (const strake_view view :
       {in.view(), out.view(49), rest.every(0), strake_array(STRAKE_F32, rest.data())})
    EXPECT_TRUE(invalid(partition(args_for(50, {in.view()}, {out.view()}, {view})), "rest[0]"));
  EXPECT_TRUE(invalid(partition(args_for(50, {in.view()}, {}, {rest.view()})), "out[0]"));
  EXPECT_TRUE(invalid(partition(args_for(50, {in.view()}, {in.view(1)})), "out[0]"));
  EXPECT_TRUE(invalid(
      partition(args_for(50, {in.view(), in.view()}, {out.view(), out.view(50)}, {rest.view()})),
      "rest[1]"));
  for (const Buffer *buffer : {&in, &out, &rest}) EXPECT_TRUE(buffer->is_poison());
  EXPECT_EQ(count, 99U);
}

}  // namespace
}  // namespace strake_test
