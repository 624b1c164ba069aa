// strake_adjacent_difference, against the standard library's.
#include <algorithm>
#include <numeric>

#include "support/checks.h"
#include "support/tripwire.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;

template <typename Op = std::minus<uint32_t>>
Words differences(Words words, Op op = {}) {
  std::adjacent_difference(words.begin(), words.end(), words.begin(), op);
  return words;
}

class AdjacentDifference : public PolicyTest {
 protected:
  strake_status run(const strake_adjacent_difference_args &args) const {
    return strake_adjacent_difference(policy(), &args);
  }

  AssertionResult gives(const Items &items, const Items &expected, const char *op = nullptr,
                        const char *source = nullptr, size_t in_offset = 0,
                        size_t out_offset = 0) const {
    const Buffer in = upload(items, in_offset);
    const Buffer out = output(expected.type(), items.count(), out_offset);
    AssertionResult result = succeeds(run({items.count(), source, op, in.view(), out.view(), {}}));
    if (result) result = in.holds(items);
    return result ? out.holds(expected) : result;
  }
};
RUN_ON(AdjacentDifference, all_specs());

class AdjacentDifferencePaths : public AdjacentDifference {};
RUN_ON(AdjacentDifferencePaths, transform_path_specs());

TEST_P(AdjacentDifferencePaths, AtEveryEdgeApartAndInPlace) {
  for (const size_t n : edge_sizes(4)) {
    const Words words = random_words(n, n);
    const Items expected = items_of(differences(words));
    ASSERT_TRUE(gives(items_of(words), expected)) << n;
    const Buffer items = upload(items_of(words));
    ASSERT_TRUE(succeeds(run({n, nullptr, "-", items.view(), items.view(), {}})));
    ASSERT_TRUE(items.holds(expected)) << n << " in place";
  }
}

TEST_P(AdjacentDifferencePaths, AtEveryAlignment) {
  for (const size_t n : {1, 2, 5, 9, 4099}) {
    const Words words = random_words(n, n);
    for (size_t in = 0; in < 16; in += 4)
      for (size_t out = 0; out < 16; out += 4)
        ASSERT_TRUE(gives(items_of(words), items_of(differences(words)), nullptr, nullptr, in, out))
            << n << " items at " << in << " and " << out;
  }
}

// The integers wrap, and the reals are so short that no difference is rounded.
TEST_P(AdjacentDifference, SubtractsEveryBuiltInType) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
    Random random(type);
    const Items items =
        is_integer(type)
            ? random_bits(type, 5003, type)
            : tabulate(type, 5003, [&](size_t) { return Number(random.below(200)) / 4 - 25; });
    const Items expected =
        tabulate(type, 5003, [&](size_t i) { return items.get(i) - (i ? items.get(i - 1) : 0); });
    EXPECT_TRUE(gives(items, expected)) << strake_type_name(type);
  }
}

TEST_P(AdjacentDifference, TakesEveryBuiltInOperator) {
  using Op = std::function<uint32_t(uint32_t, uint32_t)>;
  const std::pair<const char *, Op> ops[] = {
      {"+", std::plus<>()},
      {"*", std::multiplies<>()},
      {"min", [](uint32_t a, uint32_t b) { return std::min(a, b); }},
      {"max", [](uint32_t a, uint32_t b) { return std::max(a, b); }},
      {"&", std::bit_and<>()},
      {"|", std::bit_or<>()},
      {"^", std::bit_xor<>()}};
  const Words words = random_words(5003, 1);
  for (const auto &[name, op] : ops)
    EXPECT_TRUE(gives(items_of(words), items_of(differences(words, op)), name)) << name;
}

TEST_P(AdjacentDifference, AUsersOperatorTakesTheLaterItemFirst) {
  const Words words = random_words(kCount, 1);
  const Words expected = differences(words, [](uint32_t a, uint32_t b) { return 3 * a + b; });
  EXPECT_TRUE(
      gives(items_of(words), items_of(expected), "step",
            "uint32_t step(uint32_t later, uint32_t earlier) { return 3 * later + earlier; }"));
}

TEST_P(AdjacentDifference, CopiesTheFirstItemAndConvertsBeforeItSubtracts) {
  EXPECT_TRUE(gives(numbers(STRAKE_F32, {-0.0, -0.0, kInfinity, kInfinity}),
                    numbers(STRAKE_F32, {-0.0, 0.0, kInfinity, kNan})));
  EXPECT_TRUE(gives(numbers(STRAKE_U8, {1, 200, 3}), numbers(STRAKE_I32, {1, 199, -197})));
  EXPECT_TRUE(gives(numbers(STRAKE_F32, {0.75, 2.25, 2.75, 1e20}),
                    numbers(STRAKE_I32, {0, 2, 0, INT32_MAX - 2})));
}

TEST_P(AdjacentDifference, ReadsBackwardsAndWritesTheNextField) {
  Words pairs = random_words(2 * kCount, 1), firsts;
  const Buffer items = upload(items_of(pairs));
  ASSERT_TRUE(succeeds(
      run({kCount, nullptr, nullptr, items.every(-2, 2 * kCount - 2), items.every(2, 1), {}})));
  for (size_t i = kCount; i-- > 0;) firsts.push_back(pairs[2 * i]);
  const Words expected = differences(firsts);
  for (size_t i = 0; i < kCount; i++) pairs[2 * i + 1] = expected[i];
  EXPECT_TRUE(items.holds(items_of(pairs)));
}

TEST_P(AdjacentDifference, TakesAnIndexOrAValue) {
  const Buffer out = output(STRAKE_U32, 4);
  const uint32_t seven = 7;
  ASSERT_TRUE(succeeds(run({4, nullptr, nullptr, strake_index(), out.view(), {}})));
  EXPECT_TRUE(out.holds(items_of({0, 1, 1, 1})));
  ASSERT_TRUE(
      succeeds(run({4, nullptr, nullptr, strake_value(STRAKE_U32, &seven), out.view(), {}})));
  EXPECT_TRUE(out.holds(items_of({7, 0, 0, 0})));
}

TEST_P(AdjacentDifferencePaths, LeavesItemsPastALimitAlone) {
  constexpr auto n = int64_t(kCount);
  const Words words = random_words(kCount, 1), all = differences(words);
  for (const int64_t value :
       std::initializer_list<int64_t>{-1, 0, 1, 2, 4, 5, 4096, 4097, n - 1, n, n + 1}) {
    const Buffer in = upload(items_of(words)), out = output(STRAKE_U32, kCount);
    const Buffer limit = upload({STRAKE_I64, 1, &value});
    Words apart(kCount, kPoisonWord), in_place = words;
    for (const auto &[to, expected] : {std::pair{&out, &apart}, {&in, &in_place}}) {
      ASSERT_TRUE(succeeds(run({kCount, nullptr, nullptr, in.view(), to->view(), limit.view()})));
      std::copy_n(all.begin(), std::clamp<int64_t>(value, 0, n), expected->begin());
      EXPECT_TRUE(to->holds(items_of(*expected))) << value;
    }
  }
}

TEST_P(AdjacentDifference, AnOperatorOnStructsSeesNoItemPastALimit) {
  for (const uint32_t count : {1U, 2U, 1027U, uint32_t{kCount}}) {
    const Tripwire wire(target(), kCount, 0, count);
    const strake_scan_args wired = wire.args();
    const Buffer limit = upload(items_of({count})), out = output(Tripwire::type(), kCount);
    ASSERT_TRUE(
        succeeds(run({kCount, wired.source, wired.op, wired.in[0], out.view(), limit.view()})));
    std::vector<size_t> sums = {1};
    sums.resize(count, 2);
    Items expected = poison(Tripwire::type(), kCount);
    std::copy_n(Tripwire::sums(sums).at(0), count * sizeof(Tripwire::Item), expected.at(0));
    EXPECT_TRUE(out.holds(expected)) << count;
    EXPECT_TRUE(wire.is_quiet()) << count;
  }
}

TEST_P(AdjacentDifference, ChecksItsArgumentsBeforeItWrites) {
  const Buffer items = output(STRAKE_U32, 24);
  const strake_view in = items.view(), out = items.view(12);
  const strake_view null = strake_array(STRAKE_U32, nullptr);
  const auto as = [](strake_type type, strake_view view) { return strake_array(type, view.data); };
  const strake_type wired = Tripwire::type();
  const std::pair<strake_adjacent_difference_args, const char *> bad[] = {
      {{8, nullptr, nullptr, {}, out, {}}, "in"},
      {{8, nullptr, nullptr, in, {}, {}}, "out"},
      {{8, nullptr, nullptr, null, out, {}}, "in"},
      {{8, nullptr, nullptr, in, strake_index(), {}}, "out"},
      {{8, nullptr, nullptr, in, items.view(1), {}}, "out"},
      {{8, nullptr, nullptr, items.view(1), in, {}}, "out"},
      {{8, nullptr, nullptr, in, items.every(0, 12), {}}, "out"},
      {{8, nullptr, nullptr, in, out, items.view(19)}, "limit"},
      {{8, nullptr, nullptr, in, out, as(STRAKE_F32, in)}, "limit"},
      {{8, nullptr, "^", in, as(STRAKE_F32, out), {}}, "op"},
      {{8, nullptr, "missing", in, out, {}}, "op"},
      {{2, nullptr, nullptr, as(wired, in), as(wired, out), {}}, "op"}};
  for (const auto &[args, word] : bad) EXPECT_TRUE(invalid(run(args), word));
  EXPECT_TRUE(invalid(strake_adjacent_difference(policy(), nullptr), "args"));
  EXPECT_TRUE(fails(run({8, "int f(int a, int b) { return c; }", "f", in, in, {}}),
                    STRAKE_ERROR_COMPILE, "c"));
  EXPECT_TRUE(succeeds(run({0, nullptr, nullptr, null, null, {}})));
  EXPECT_TRUE(items.is_poison());
}

}  // namespace
}  // namespace strake_test
