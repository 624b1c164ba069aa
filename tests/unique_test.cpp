#include <algorithm>
#include <cstring>

#include "support/reorder_checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;

class Unique : public PolicyTest {
 protected:
  strake_unique_args args_for(size_t n, std::initializer_list<strake_view> in,
                              std::initializer_list<strake_view> out) {
    strake_unique_args args{};
    args.n = n;
    std::copy(in.begin(), in.end(), args.in);
    std::copy(out.begin(), out.end(), args.out);
    args.count = strake_result(STRAKE_U64, &count);
    return args;
  }

  strake_status unique(const strake_unique_args &args) const {
    return strake_unique(policy(), &args);
  }

  uint64_t count = 99;
};
RUN_ON(Unique, all_specs());

// The keys are 0, -0, 0, a NaN twice, another NaN, 1 and -1.
TEST_P(Unique, ZerosAreEqualAndNansGoByTheirBits) {
  for (const strake_type type : {STRAKE_F16, STRAKE_F32, STRAKE_F64}) {
    Items keys = numbers(type, {0, -0.0L, 0, kInfinity, kInfinity, kInfinity, 1, -1});
    *keys.at(3) = *keys.at(4) = 1;
    *keys.at(5) = 2;
    const Buffer in = upload(keys), out = output(type, 8);
    ASSERT_TRUE(succeeds(unique(args_for(8, {in.view()}, {out.view()}))));
    EXPECT_EQ(count, 5U);
    Items stored(type, 8);
    require(strake_copy(policy(), stored.at(0), out.data(), stored.bytes().size()));
    EXPECT_EQ(stored.bytes(), gathered(keys, {0, 3, 5, 6, 7}, poison(type, 8)).bytes());
  }
}

TEST_P(Unique, CountsTheRunsOfSortedZerosAsTheSortSawThem) {
  const Buffer keys = upload(numbers(STRAKE_F32, {0, 1, -0.0L, 0}));
  strake_sort_args sort{};
  sort.n = 4;
  sort.keys = keys.view();
  ASSERT_TRUE(succeeds(run(sort)));
  ASSERT_TRUE(succeeds(unique(args_for(4, {keys.view()}, {}))));
  EXPECT_EQ(count, 2U);
}

TEST_P(Unique, AKeyOfZeroIsAKey) {
  const Buffer keys = upload(tabulate(STRAKE_F32, 100003, [](size_t) { return 0; }));
  for (const size_t n : {0, 1, 100003}) {
    ASSERT_TRUE(succeeds(unique(args_for(n, {keys.view()}, {}))));
    EXPECT_EQ(count, n ? 1U : 0U);
  }
}

TEST_P(Unique, TwoKeysAndWhereTheirRunsStart) {
  const Buffer a = upload(tabulate(STRAKE_U8, kCount, [](size_t i) { return i / 6 % 2; }));
  const Buffer b = upload(tabulate(STRAKE_I64, kCount, [](size_t i) { return i / 10; }));
  Order starts;
  for (size_t i = 0; i < kCount; i++)
    if (i % 6 == 0 || i % 10 == 0) starts.push_back(i);
  const Buffer tens = output(STRAKE_I64, starts.size()), at = output(STRAKE_I32, starts.size());
  strake_unique_args args = args_for(kCount, {a.view(), b.view(), strake_index()},
                                     {strake_discard(), tens.view(), at.view()});
  args.key_inputs = 2;
  args.capacity = starts.size();
  ASSERT_TRUE(succeeds(unique(args)));
  EXPECT_EQ(count, starts.size());
  EXPECT_TRUE(tens.holds(tabulate(STRAKE_I64, count, [&](size_t j) { return starts[j] / 10; })));
  EXPECT_TRUE(at.holds(tabulate(STRAKE_I32, count, [&](size_t j) { return starts[j]; })));
}

// The function is neither symmetric nor transitive, and the source lacks the values' type.
TEST_P(Unique, EqualSeesNeighboursInOrder) {
  const Items keys = tabulate(STRAKE_F16, kCount, [](size_t i) { return i % 7; });
  const Items values = random_bits(blob_type(6), kCount, 1);
  const Buffer first = upload(keys), second = upload(values);
  strake_unique_args args =
      args_for(kCount, {first.view(), second.view()}, {strake_discard(), second.view()});
  args.source = "bool follows(float earlier, float later) { return later == earlier + 1; }";
  args.equal = "follows";
  ASSERT_TRUE(succeeds(unique(args)));
  Order starts;
  for (size_t i = 0; i < kCount; i += 7) starts.push_back(i);
  EXPECT_EQ(count, starts.size());
  EXPECT_TRUE(second.holds(gathered(values, starts, values)));
}

TEST_P(Unique, StructsInPlaceByOneOfTheirFields) {
  const auto word = [](size_t i) { return i % 2 ? i / 6 : i; };
  const Buffer pairs = upload(tabulate(STRAKE_U32, 2 * kCount, word));
  const strake_view structs = strake_array(define_type("two_words", 8, 4), pairs.data());
  ASSERT_TRUE(succeeds(
      unique(args_for(kCount, {pairs.every(2, 1), structs}, {strake_discard(), structs}))));
  EXPECT_EQ(count, (kCount + 2) / 3);
  EXPECT_TRUE(pairs.holds(tabulate(STRAKE_U32, 2 * kCount, [&](size_t i) {
    return word(i < 2 * count ? i / 2 * 6 + i % 2 : i);
  })));
}

TEST_P(Unique, RefusesBadArgumentsAndWritesNothing) {
  const Buffer in = output(STRAKE_U32, 300), out = output(STRAKE_U32, 300);
  const strake_unique_args good = args_for(300, {in.view()}, {out.view()});
  const auto with = [&](auto member, auto value) {
    strake_unique_args args = good;
    args.*member = value;
    return unique(args);
  };
  using Args = strake_unique_args;
  EXPECT_TRUE(invalid(strake_unique(nullptr, &good), "policy"));
  EXPECT_TRUE(invalid(strake_unique(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(with(&Args::key_inputs, size_t{2}), "key_inputs"));
  EXPECT_TRUE(invalid(with(&Args::equal, "same"), "equal"));
  EXPECT_TRUE(invalid(with(&Args::limit, out.view(5)), "limit"));
  for (const strake_view view : {out.view(), in.view(9), strake_result(STRAKE_U8, &count)})
    EXPECT_TRUE(invalid(with(&Args::count, view), "count"));
  EXPECT_TRUE(invalid(unique(args_for(300, {}, {})), "in[0]"));
  EXPECT_TRUE(invalid(unique(args_for(300, {strake_value(STRAKE_U64, &count)}, {})), "in[0]"));
  for (const strake_view view : {in.view(1), out.every(0), strake_array(STRAKE_I32, out.data())})
    EXPECT_TRUE(invalid(unique(args_for(200, {in.view()}, {view})), "out[0]"));
  for (const strake_view view : {in.view(), out.view(), strake_array(STRAKE_U8, out.data())})
    EXPECT_TRUE(
        invalid(unique(args_for(300, {in.view(), strake_index()}, {out.view(), view})), "out[1]"));
  EXPECT_TRUE(
      invalid(unique(args_for(300, {in.view()}, {out.view(), strake_discard()})), "out[1]"));
  EXPECT_TRUE(
      invalid(unique(args_for(300, {in.view(), out.view()}, {out.view(), in.view()})), "out[0]"));
  const strake_view huge = strake_array(blob_type(STRAKE_MAX_KEY_BYTES + 8), in.data());
  EXPECT_TRUE(unsupported(unique(args_for(1, {huge}, {})), "in[0]"));
  strake_unique_args no_result = args_for(300, {in.view()}, {strake_discard()});
  no_result.count = {};
  EXPECT_TRUE(invalid(unique(no_result), "count"));
  EXPECT_TRUE(in.is_poison());
  EXPECT_TRUE(out.is_poison());
  EXPECT_EQ(count, 99U);
}

}  // namespace
}  // namespace strake_test
