// The cub policy, and how its sort and cuda's behave on a stream.
#include "support/cudart.h"
#include "support/segment_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

class Cub : public CudaTest {
 protected:
  void SetUp() override {
    CudaTest::SetUp();
    if (policy()) cub_ = open_policy("cub:" + std::to_string(device()));
  }

  Target cub() const { return {cub_.get()}; }

 private:
  OwnedPolicy cub_;
};
RUN_ON(Cub, specs_of("cuda"));

TEST_P(Cub, FillsAnyItemAtAnyAlignment) {
  std::vector<FillCase> cases = {{pattern(8), 0, {5, 7, 3}, {8, 48, 1024}},
                                 {pattern(3), 1, {9, 4}, {-64, 7}},
                                 {pattern(4), 0, {300000}, {}}};
  for (const size_t size : {1, 2, 3, 4, 8, 12, 16, 100, 2048, 2049, 5000})
    for (const size_t offset : {0, 1, 2, 4, 8})
      for (const size_t n : {1, 33, 64}) cases.push_back({pattern(size), offset, {n}, {}});
  EXPECT_TRUE(fills(cub(), cases));
}

TEST_P(Cub, ScansAndReducesEveryIntegerWithEveryOperator) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_U64; type++)
    for (const char *name : {"+", "*", "min", "max", "&", "|", "^"}) {
      const Operator op = builtin(type, name);
      for (const ScanForm form : {kInclusive, ScanForm{true}, kExclusiveWithInitAndTotal})
        EXPECT_TRUE(scans(cub(), op, form, {{1}, {20001, 1, 2}}));
      EXPECT_TRUE(reduces(cub(), op, {}, {{whole(0)}, {whole(20001), Totals::kOnHost}}));
    }
}

TEST_P(Cub, SumsInPlaceAcrossManyTiles) {
  for (const strake_type type : {STRAKE_I16, STRAKE_U32, STRAKE_I64}) {
    for (const ScanForm form : {kInclusive, ScanForm{true}, ScanForm{false, true, true}})
      EXPECT_TRUE(scans(cub(), sum(type), form, {{0}, {kMiB, 0, 0, true}}));
    EXPECT_TRUE(reduces(cub(), sum(type), {false, true}, {{whole(kMiB + 1)}}));
  }
}

TEST_P(Cub, ConvertsAndReadsEveryKindOfView) {
  EXPECT_TRUE(scans(cub(), sum(STRAKE_I64), {true, true, true, STRAKE_I8, STRAKE_U16}, {{5000}}));
  const Buffer in(cub(), numbers(STRAKE_I8, {-1, 2, -3, 4, -5}));
  const Buffer out(cub(), poison(STRAKE_I32, 3));
  const int16_t minus_two = -2;
  const std::pair<strake_view, Items> cases[] = {
      {in.every(-2, 4), numbers(STRAKE_I32, {-5, -8, -9})},
      {strake_index(), numbers(STRAKE_I32, {0, 1, 3})},
      {strake_value(STRAKE_I16, &minus_two), numbers(STRAKE_I32, {-2, -4, -6})}};
  for (const auto &[view, expected] : cases) {
    const strake_scan_args args = scan_args(3, {view}, out.view());
    ASSERT_TRUE(succeeds(strake_scan(cub().policy, &args)));
    EXPECT_TRUE(out.holds(expected));
  }
}

TEST_P(Cub, Sorts) {
  for (const strake_type type : {STRAKE_I8, STRAKE_BF16, STRAKE_F32, STRAKE_U64})
    for (const size_t value_size : {0, 4, 12})
      EXPECT_TRUE(sorts(cub(), repeated_keys(type, 30001, 500), {value_size, value_size == 4}));
}

TEST_P(Cub, RefusesTheRestAndWritesNothing) {
  const Buffer integers(cub(), numbers(STRAKE_I32, {1, 2}));
  const Buffer reals(cub(), numbers(STRAKE_F32, {1, 2}));
  const Buffer out(cub(), poison(STRAKE_I32, 2));
  strake_policy *policy = cub().policy;
  strake_scan_args args = scan_args(2, {reals.view()}, out.view());
  EXPECT_TRUE(unsupported(strake_scan(policy, &args), "in[0]"));
  args.in[0] = integers.view();
  args.row_length = 1;
  EXPECT_TRUE(unsupported(strake_scan(policy, &args), "segmented_scan"));
  args.row_length = 0;
  args.source = "int join(int a, int b) { return a + b; }";
  args.op = "join";
  EXPECT_TRUE(unsupported(strake_scan(policy, &args), "source"));
  const auto transform = transform_args(2, nullptr, nullptr, {integers.view()}, {out.view()});
  EXPECT_TRUE(unsupported(strake_transform(policy, &transform), "transform"));
  EXPECT_TRUE(out.is_poison());
}

TEST_P(Cub, MemoryThatTheGpuCannotReachIsInvalid) {
  int reaches_pageable = 0;
  require(cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, device()));
  for (strake_policy *each : {policy(), cub().policy}) {
    int32_t keys[] = {2, 1};
    const strake_sort_args args = sort_args(2, strake_array(STRAKE_I32, keys));
    const strake_status status = strake_sort(each, &args);
    EXPECT_TRUE(reaches_pageable ? succeeds(status) : invalid(status, "keys"));
    require(strake_sync(each));
    EXPECT_EQ(keys[0], reaches_pageable ? 1 : 2);
  }
}

constexpr size_t kKeys = 100003;

// kKeys is prime, so any step gives each key once.
class SortProblem {
 public:
  explicit SortProblem(Target target)
      : keys_(target, poison(STRAKE_U32, kKeys)),
        values_(target, poison(STRAKE_U16, kKeys)),
        args_(sort_args(kKeys, keys_.view(), values_.view())) {}

  void shuffle(size_t step) const {
    const auto key = [=](size_t i) { return i * step % kKeys; };
    keys_.write(tabulate(STRAKE_U32, kKeys, key));
    values_.write(tabulate(STRAKE_U16, kKeys, key));
  }

  strake_status sort(strake_policy *policy) const { return strake_sort(policy, &args_); }

  AssertionResult is_sorted() const {
    const auto place = [](size_t i) { return i; };
    const AssertionResult keys = keys_.holds(tabulate(STRAKE_U32, kKeys, place));
    return keys ? values_.holds(tabulate(STRAKE_U16, kKeys, place)) : keys;
  }

 private:
  Buffer keys_;
  Buffer values_;
  strake_sort_args args_;
};

TEST_P(Cub, ACapturedSortReplaysAfterTheScratchHasGrown) {
  for (const strake_policy *parent : {policy(), cub().policy}) {
    const Stream stream(parent);
    const SortProblem problem({stream.policy()});
    Graph graph(stream.handle());
    EXPECT_TRUE(succeeds(problem.sort(stream.policy())));
    graph.end_capture();
    for (size_t replay = 1; replay <= 3; replay++) {
      problem.shuffle(1000 + replay);
      graph.launch(stream.handle());
      EXPECT_TRUE(problem.is_sorted());
      EXPECT_TRUE(sorts({stream.policy()}, random_bits(STRAKE_I64, replay * 40000, replay), {8}));
    }
  }
}

TEST_P(Cub, AWarmSortDoesNotWaitForTheStream) {
  for (const strake_policy *parent : {policy(), cub().policy}) {
    const Stream stream(parent);
    const SortProblem problem({stream.policy()});
    require(problem.sort(stream.policy()));
    problem.shuffle(77);
    {
      const Latch latch(stream.handle(), std::chrono::seconds(5));
      EXPECT_TRUE(succeeds(problem.sort(stream.policy())));
      EXPECT_EQ(cudaStreamQuery(stream.handle()), cudaErrorNotReady);
    }
    EXPECT_TRUE(problem.is_sorted());
  }
}

TEST_P(Cub, WarmingUpASortMovesNothing) {
  const Items keys = random_bits(STRAKE_F64, kKeys, 1);
  const Buffer data = upload(keys);
  const strake_sort_args args = sort_args(kKeys, data.view(), {}, {}, {}, true);
  strake_policy *opened = nullptr;
  require(strake_policy_warm_up(policy(), &opened));
  const OwnedPolicy warm_up(opened);
  EXPECT_TRUE(succeeds(strake_sort(warm_up.get(), &args)));
  require(cudaDeviceSynchronize());
  EXPECT_TRUE(data.holds(keys));
  EXPECT_TRUE(sorts(target(), keys, {0, true}));
}

}  // namespace
}  // namespace strake_test
