#include <utility>

#include "support/checks.h"
#include "support/reorder_checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;
constexpr Keep kEveryKeep[] = {Keep::kNone, Keep::kAll,      Keep::kHalf,
                               Keep::kFew,  Keep::kLongRuns, Keep::kOnlyTheLast};

class CopyIf : public PolicyTest {};
RUN_ON(CopyIf, all_specs());

TEST_P(CopyIf, AComputedCapacityMayBeZero) {
  const Buffer in = upload(numbers(STRAKE_I32, {1, -2, 3})), out = output(STRAKE_I32, 3);
  uint64_t count = 0;
  strake_copy_if_args args{};
  args.n = 3;
  args.source = "bool keep(int x) { return x > 0; }";
  args.when = "keep";
  args.in[0] = in.view();
  args.count = strake_result(STRAKE_U64, &count);
  args.has_capacity = true;
  for (const strake_view view : {out.view(), strake_array(STRAKE_I32, nullptr)}) {
    args.out[0] = view;
    EXPECT_TRUE(succeeds(strake_copy_if(policy(), &args)));
    EXPECT_EQ(std::exchange(count, 0), 2U);
  }
  EXPECT_TRUE(out.is_poison());

  // One item of room must not pass for running in place on an input that every item reads.
  args.source = "bool keep(int x, int limit) { return x > limit; }";
  args.in[1] = out.every(0);
  args.out[0] = out.view();
  args.capacity = 1;
  EXPECT_TRUE(invalid(strake_copy_if(policy(), &args), "out[0]"));
}

TEST_P(CopyIf, EdgeSizes) {
  for (const strake_type type : {strake_type{STRAKE_U8}, strake_type{STRAKE_U32}, blob_type(12)}) {
    std::vector<CopyIfCase> cases;
    for (const size_t n : edge_sizes(strake_type_size(type)))
      if (n < 600000) cases.push_back({n, cases.size() % 5 == 4 ? Keep::kAll : Keep::kHalf});
    EXPECT_TRUE(copies_if(target(), type, cases));
  }
}

TEST_P(CopyIf, ItemsOfEverySize) {
  for (const strake_type type : {strake_type{STRAKE_I16}, strake_type{STRAKE_U64}, blob_type(3),
                                 blob_type(100), blob_type(STRAKE_MAX_KEPT_BYTES)}) {
    const size_t n = 300 * kKiB / strake_type_size(type) + 1;
    EXPECT_TRUE(
        copies_if(target(), type, {{n}, {n, Keep::kAll, 1, 2}, {n, Keep::kHalf, 3, 0, true}}));
  }
}

TEST_P(CopyIf, IndependentOffsets) {
  std::vector<CopyIfCase> cases;
  for (size_t offsets = 0; offsets < 16; offsets++)
    for (const size_t n : {3, 20001}) cases.push_back({n, Keep::kHalf, offsets % 4, offsets / 4});
  EXPECT_TRUE(copies_if(target(), STRAKE_U32, cases));
  EXPECT_TRUE(copies_if(target(), STRAKE_U8, cases));
}

TEST_P(CopyIf, StoresUpToCapacityAndCountsTheRest) {
  std::vector<CopyIfCase> cases;
  for (const size_t capacity : {size_t{1}, size_t{5}, size_t{4096}, size_t{20001}, kCount - 1,
                                kCount, kCount + 1, SIZE_MAX})
    for (const Keep keep : {Keep::kAll, Keep::kHalf, Keep::kOnlyTheLast})
      for (const bool in_place : {false, true})
        cases.push_back({kCount, keep, 0, 1, in_place, capacity});
  EXPECT_TRUE(copies_if(target(), STRAKE_U32, cases));
}

// The outputs lie right behind each other, which only their capacity makes room for.
TEST_P(CopyIf, SeveralInputsAndOutputs) {
  constexpr size_t kKept = kCount / 3 + 1;
  const Buffer a = upload(tabulate(STRAKE_I16, kCount, [](size_t i) { return i % 3; }), 2);
  const Buffer b = upload(tabulate(STRAKE_F64, kCount, [](size_t i) { return i; }));
  const Buffer both = output(STRAKE_U32, 2 * kKept);
  const Buffer halves = output(STRAKE_F16, kKept, 2);
  const int wanted = 0;
  strake_copy_if_args args = copy_if_args(
      kCount, R"(
      bool is(int a, double b, uint64_t i, int wanted) { return a == wanted; }
      void split(int a, double b, uint64_t i, int wanted, uint32_t *x, uint32_t *y, float *z) {
        *x = i, *y = b, *z = i % 100;
      })",
      "is", {a.view(), b.every(-1, kCount - 1), strake_index(), strake_value(STRAKE_I32, &wanted)},
      {both.view(), both.view(kKept), halves.every(-1, kKept - 1)});
  args.fn = "split";
  args.capacity = kKept;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(both.holds(tabulate(STRAKE_U32, 2 * kKept, [](size_t j) {
    return j < kKept ? 3 * j : kCount - 1 - 3 * (j - kKept);
  })));
  EXPECT_TRUE(halves.holds(
      tabulate(STRAKE_F16, kKept, [](size_t j) { return 3 * (kKept - 1 - j) % 100; })));
}

TEST_P(CopyIf, TwoFieldsInPlaceAndSwapped) {
  constexpr size_t kKept = kCount / 2;
  const Buffer pairs = upload(tabulate(STRAKE_U32, 2 * kCount, [](size_t i) { return i; }));
  strake_copy_if_args args =
      copy_if_args(kCount, R"(
      bool odd(uint32_t a, uint32_t b) { return a / 2 % 2; }
      void both(uint32_t a, uint32_t b, uint32_t *x, uint32_t *y) { *x = a, *y = b; })",
                   "odd", {pairs.every(2), pairs.every(2, 1)}, {pairs.every(2, 1), pairs.every(2)});
  args.fn = "both";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(pairs.holds(tabulate(
      STRAKE_U32, 2 * kCount, [](size_t i) { return i < 2 * kKept ? i / 2 * 4 + 3 - i % 2 : i; })));
}

TEST_P(CopyIf, ConvertsTheFirstInputUnderAStencil) {
  const Buffer in = upload(numbers(STRAKE_F32, {-1e9, 2.75, 3, kNan, 1e9}));
  const Buffer stencil = upload(numbers(STRAKE_U8, {1, 1, 0, 1, 1}));
  const Buffer out = upload(numbers(STRAKE_I8, {9, 9, 9, 9, 9}));
  ASSERT_TRUE(succeeds(run(copy_if_args(5, "bool on(float x, int flag) { return flag; }", "on",
                                        {in.view(), stencil.view()}, {out.view()}))));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I8, {-128, 2, 0, 127, 9})));
}

TEST_P(CopyIf, ConvertsEachInputToItsOutputWithNoFn) {
  const Buffer in = upload(numbers(STRAKE_F32, {-1e9, 2.75, 3, kNan, 1e9}));
  const Buffer flags = upload(numbers(STRAKE_F16, {1, kNan, -0.0L, 0, -2}));
  for (const char *when : {static_cast<const char *>(nullptr), "on"}) {
    const Buffer bytes = output(STRAKE_I8, 3), at = output(STRAKE_F64, 3);
    strake_copy_if_args args =
        copy_if_args(5, "bool on(float x, uint64_t i, float flag) { return flag; }", when,
                     {in.view(), strake_index(), flags.view()}, {bytes.view(), at.view()});
    args.capacity = 3;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(bytes.holds(numbers(STRAKE_I8, {-128, 2, 127})));
    EXPECT_TRUE(at.holds(numbers(STRAKE_F64, {0, 1, 4})));
  }
}

TEST_P(CopyIf, FnOrAUsersTypeWithFlags) {
  const Buffer in = upload(numbers(STRAKE_I32, {5, 0, -7})), out = output(STRAKE_I32, 2);
  strake_copy_if_args args =
      copy_if_args(3, "typedef float real; int twice(int x) { return 2 * x; }", nullptr,
                   {in.view()}, {out.view()});
  args.fn = "twice";
  args.capacity = 2;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I32, {10, -14})));

  const Buffer reals = output(STRAKE_F32, 2);
  args.fn = nullptr;
  args.out[0] = strake_array(define_type("real", 4, 4), reals.data());
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(reals.holds(numbers(STRAKE_F32, {5, -7})));
}

TEST_P(CopyIf, CallsFnOnceForEachKeptItemAndForNoOther) {
  const Buffer calls = upload(tabulate(STRAKE_U32, kCount, [](size_t) { return 0; }));
  const Buffer out = output(STRAKE_U32, kCount / 2);
  strake_copy_if_args args =
      copy_if_args(kCount, R"(
      bool odd(uint64_t i, uint32_t *calls) { return i % 2; }
      uint32_t note(uint64_t i, uint32_t *calls) { calls[i]++; return i; })",
                   "odd", {strake_index(), strake_pointer(STRAKE_U32, calls.data())}, {out.view()});
  args.fn = "note";
  args.capacity = kCount / 2;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, kCount / 2, [](size_t j) { return 2 * j + 1; })));
  EXPECT_TRUE(calls.holds(tabulate(STRAKE_U32, kCount, [](size_t i) { return i % 2; })));

  args.out[0] = {};
  args.capacity = 1;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(calls.holds(tabulate(STRAKE_U32, kCount, [](size_t i) { return i % 2 * 2; })));
}

TEST_P(CopyIf, OnlyCountsIntoAnIntegerOfEachSize) {
  for (const strake_type type : {STRAKE_U8, STRAKE_I16, STRAKE_I32, STRAKE_I64})
    for (const size_t n : {size_t{0}, size_t(std::min<Number>(highest(type), kCount))}) {
      const Buffer in_memory = output(type, 1, strake_type_align(type));
      Items on_host = poison(type, 2);
      Items expected = on_host;
      const size_t dropped = (n + 9) / 10;
      expected.set(0, Number(n - dropped));
      strake_copy_if_args args =
          copy_if_args(n, "bool most(uint64_t i) { return i % 10; }", "most", {strake_index()}, {});
      for (const strake_view count : {in_memory.view(), strake_result(type, on_host.at(0))}) {
        args.count = count;
        ASSERT_TRUE(succeeds(run(args)));
      }
      EXPECT_TRUE(in_memory.holds(expected.slice(0, 1)));
      EXPECT_TRUE(same(on_host, expected));
    }
}

class CopyIfPaths : public PolicyTest {};
RUN_ON(CopyIfPaths, scan_path_specs());

// In place, a tile stores over items that an earlier one may not have read yet.
TEST_P(CopyIfPaths, EveryShareKeptInPlaceAndNot) {
  std::vector<CopyIfCase> cases = {{1200001, Keep::kHalf, 1, 0, true}};
  for (const Keep keep : kEveryKeep)
    for (const bool in_place : {false, true}) cases.push_back({150001, keep, 0, 0, in_place});
  EXPECT_TRUE(copies_if(target(), STRAKE_U32, cases));
}

}  // namespace
}  // namespace strake_test
