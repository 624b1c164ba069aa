// strake_find: the first match, or n.
#include <algorithm>

#include "support/checks.h"

namespace strake_test {
namespace {

strake_find_args find_args(size_t n, strake_view in, strake_view at = {}) {
  strake_find_args args{};
  args.n = n;
  args.in[0] = in;
  args.at = at;
  return args;
}

class Find : public PolicyTest {
 protected:
  uint64_t found(strake_find_args args) const {
    uint64_t at = UINT64_MAX;
    args.at = strake_result(STRAKE_U64, &at);
    require(strake_find(policy(), &args));
    return at;
  }

  uint64_t first_nonzero(const Items &items) const {
    const Buffer in = upload(items);
    return found(find_args(items.count(), in.view()));
  }

  // Among zeros, sets ever earlier items, each of which is then the first.
  void expect_finds_each(strake_type type, size_t n, size_t offset) const {
    const size_t size = strake_type_size(type);
    const Buffer in = upload({type, n, Bytes(n * size + 1).data()}, offset * size);
    EXPECT_EQ(found(find_args(n, in.view())), n);
    std::vector<size_t> places = {n - 1, n - 2, n - 40, n - n / 7, n / 2, n / 100, 200, 33, 1, 0};
    std::sort(places.rbegin(), places.rend());
    for (const size_t place : places) {
      if (place >= n) continue;
      require(strake_copy(policy(), in.at(place), numbers(type, {1}).at(0), size));
      EXPECT_EQ(found(find_args(n, in.view())), place) << "of " << n << " at offset " << offset;
    }
  }
};
RUN_ON(Find, all_specs());

TEST_P(Find, EdgeSizes) {
  for (const size_t n : edge_sizes(4)) expect_finds_each(STRAKE_U32, n, n % 3);
}

TEST_P(Find, EveryWidth) {
  for (const strake_type type : {STRAKE_I8, STRAKE_BF16, STRAKE_F64})
    for (const size_t n : {100, 300007}) expect_finds_each(type, n, 3);
}

TEST_P(Find, BothZerosAreZeroAndANanIsNot) {
  for (const strake_type type : {STRAKE_BF16, STRAKE_F64})
    EXPECT_EQ(first_nonzero(numbers(type, {0.0, -0.0, kNan, 1})), 2U);
  EXPECT_EQ(first_nonzero(numbers(STRAKE_I8, {0, -128, 1})), 1U);
  EXPECT_EQ(first_nonzero(numbers(STRAKE_F64, {0, 0x1p-1074L})), 1U);
}

TEST_P(Find, WithoutWhenOnlyTheLastInputCounts) {
  const Buffer in = upload(numbers(STRAKE_U32, {1, 0, 1, 0, 1, 5}));
  strake_find_args args = find_args(3, in.view());
  args.in[1] = in.every(2, 1);
  EXPECT_EQ(found(args), 2U);
  args.in[1] = strake_index();
  EXPECT_EQ(found(args), 1U);
  const uint32_t zero = 0;
  args.in[1] = strake_value(STRAKE_U32, &zero);
  EXPECT_EQ(found(args), 3U);
}

TEST_P(Find, MismatchOfArraysThatAreAlignedDifferently) {
  constexpr size_t kCount = 150001;
  const Items items = random_bits(STRAKE_U16, kCount, 1);
  const Buffer a = upload(items, 2), b = upload(items, 8);
  strake_find_args args = find_args(kCount, a.view());
  args.source = "bool differ(uint16_t a, uint16_t b) { return a != b; }";
  args.when = "differ";
  args.in[1] = b.view();
  EXPECT_EQ(found(args), kCount);
  for (const size_t place : {kCount - 1, kCount - 20, kCount / 2, size_t{64}, size_t{0}}) {
    require(
        strake_copy(policy(), b.at(place), numbers(STRAKE_U16, {items.get(place) + 1}).at(0), 2));
    EXPECT_EQ(found(args), place);
  }
}

TEST_P(Find, StopsEarly) {
  constexpr size_t kCount = size_t{1} << 31, kPlace = 3000001;
  const Buffer saw_the_end = upload(numbers(STRAKE_U32, {0}));
  strake_find_args args = find_args(kCount, strake_index());
  args.source =
      "bool is(uint64_t i, uint32_t *saw) { if (i == 0x7FFFF000) *saw = 1; return i % 3000002 == "
      "3000001; }";
  args.when = "is";
  args.in[1] = strake_pointer(STRAKE_U32, saw_the_end.data());
  EXPECT_EQ(found(args), kPlace);
  EXPECT_TRUE(saw_the_end.holds(numbers(STRAKE_U32, {0})));
}

TEST_P(Find, ALimitStandsForN) {
  constexpr size_t kCount = 200000, kPlace = 150000;
  const Buffer in = upload(tabulate(STRAKE_U32, kCount, [](size_t i) { return i >= kPlace; }), 4);
  const Buffer limit = output(STRAKE_I32, 1), at = output(STRAKE_I32, 1);
  strake_find_args args = find_args(kCount, in.view(), at.view());
  args.limit = limit.view();
  for (const Number count : {-5, 0, 1, 40, 149999, 150000, 150001, 999999}) {
    limit.write(numbers(STRAKE_I32, {count}));
    ASSERT_TRUE(succeeds(strake_find(policy(), &args)));
    EXPECT_TRUE(at.holds(numbers(STRAKE_I32, {std::clamp<Number>(count, 0, kPlace)})));
  }
}

TEST_P(Find, RefusesBadArguments) {
  const Buffer in = upload(random_bits(STRAKE_U32, 256, 1)), at = output(STRAKE_U32, 1);
  const auto with = [&](auto change) {
    strake_find_args args = find_args(256, in.view(), at.view());
    change(args);
    return strake_find(policy(), &args);
  };
  EXPECT_TRUE(invalid(strake_find(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at = {}; }), "at"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at.type = STRAKE_U8; }), "at"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at.type = STRAKE_F32; }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.at = in.view(255); }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.limit = at.view(); }), "limit"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.in[0] = {}; }), "in[0]"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.in[0].kind = STRAKE_VIEW_POINTER; }), "in[0]"));
  EXPECT_TRUE(
      invalid(with([](auto &args) { args.in[0].type = define_type("word", 4, 4); }), "in[0]"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.when = "f"; }), "when"));
  EXPECT_TRUE(at.is_poison());
}

class FindPaths : public Find {};
RUN_ON(FindPaths, transform_path_specs());

// More tiles than a GPU has blocks.
TEST_P(FindPaths, ManyTiles) { expect_finds_each(STRAKE_U32, on_gpu() ? 9000001 : 2000001, 1); }

}  // namespace
}  // namespace strake_test
