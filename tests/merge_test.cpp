// strake_merge and its set operations, against std::merge and std::set_*.
#include <algorithm>
#include <cstring>
#include <iterator>

#include "support/ordered_keys.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

constexpr uint32_t kKeeps[] = {STRAKE_MERGE_ALL, STRAKE_UNION, STRAKE_INTERSECTION,
                               STRAKE_DIFFERENCE, STRAKE_SYMMETRIC_DIFFERENCE};

// Small tiles, and every way to cut and store them that small inputs would not otherwise take.
constexpr const char *kRows[] = {
    "cpu merge * * thread_bytes=1KiB tile=1KiB stream_from=0\n"
    "cpu set_operation * * thread_bytes=1KiB tile=1KiB stream_from=0 tickets_from=0\n"
    "default merge * * warps=2 thread_bytes=4 load=plain search=ahead lanes=1\n"
    "default set_operation * * warps=2 thread_bytes=4 load=plain search=ahead lanes=1\n",
    "cpu merge * * thread_bytes=1KiB tile=1MiB stream_from=0\n"
    "cpu set_operation * * thread_bytes=1KiB tile=16KiB tickets_from=100000\n"
    "default merge * * warps=8 thread_bytes=124 load=bulk search=ahead lanes=8\n"
    "default set_operation * * warps=8 thread_bytes=124 load=bulk search=ahead lanes=8\n"};

struct Form {
  strake_type value_type = STRAKE_U32;  // 0: none
  bool a_is_index = false, b_is_index = false, discards_keys = false;
  int64_t steps[3] = {1, 1, 1};  // of a, b and the outputs
  size_t offsets[3] = {0, 0, 0};
  std::vector<uint32_t> keeps = {std::begin(kKeeps), std::end(kKeeps)};
};

size_t room_for(uint32_t keep, size_t a_n, size_t b_n) {
  return keep == STRAKE_INTERSECTION ? std::min(a_n, b_n)
                                     : a_n + (keep == STRAKE_DIFFERENCE ? 0 : b_n);
}

// Places in `both`, which is a and then b.
Order kept_by_std(uint32_t keep, const KeyPool &pool, const Picks &both, size_t a_n) {
  const Order all = first_numbers(both.size());
  const auto a = all.begin(), b = a + ptrdiff_t(a_n), end = all.end();
  const auto less = [&](size_t x, size_t y) { return pool.ranks[both[x]] < pool.ranks[both[y]]; };
  Order kept;
  const auto out = std::back_inserter(kept);
  if (keep == STRAKE_MERGE_ALL) std::merge(a, b, b, end, out, less);
  if (keep == STRAKE_UNION) std::set_union(a, b, b, end, out, less);
  if (keep == STRAKE_INTERSECTION) std::set_intersection(a, b, b, end, out, less);
  if (keep == STRAKE_DIFFERENCE) std::set_difference(a, b, b, end, out, less);
  if (keep == STRAKE_SYMMETRIC_DIFFERENCE) std::set_symmetric_difference(a, b, b, end, out, less);
  return kept;
}

// One call's arrays, and the call.
struct Merger {
  Merger(Target target, uint32_t keep, const KeyPool &pool, const Picks &a, const Picks &b,
         const Form &form, Judge::Manner manner = Judge::kFair)
      : room(room_for(keep, a.size(), b.size())),
        all_values(
            random_bits(std::max<strake_type>(form.value_type, STRAKE_I8), a.size() + b.size(), 7)),
        a_keys(target, pool.items(a), form.steps[0], form.offsets[0]),
        b_keys(target, pool.items(b), form.steps[1], form.offsets[1]),
        keys(target, poison(pool.keys.type(), room), form.steps[2], form.offsets[2]),
        a_values(target, all_values.slice(0, a.size()), form.steps[0], form.offsets[1]),
        b_values(target, all_values.slice(a.size(), b.size()), form.steps[1], form.offsets[2]),
        values(target, poison(all_values.type(), room), form.steps[2], form.offsets[0]),
        judge(target, manner) {
    strake_merge_args args{};
    args.a_n = a.size();
    args.b_n = b.size();
    args.a_keys = a_keys.view();
    args.b_keys = b_keys.view();
    args.keys = form.discards_keys ? strake_discard() : keys.view();
    if (form.value_type) {
      args.a_values = form.a_is_index ? strake_index() : a_values.view();
      if (keep != STRAKE_DIFFERENCE)
        args.b_values = form.b_is_index ? strake_index() : b_values.view();
      args.values = values.view();
    }
    for (size_t i = 0; i < a.size() && form.a_is_index; i++) all_values.set(i, i);
    for (size_t i = 0; i < b.size() && form.b_is_index; i++) all_values.set(a.size() + i, i);
    args.keep = keep;
    args.count = strake_result(STRAKE_U64, &count);
    pool.set_order(args);
    judge.set_context(args);
    require(strake_merge(target.policy, &args));
  }

  size_t room;
  Items all_values;
  Spaced a_keys, b_keys, keys, a_values, b_values, values;
  Judge judge;
  uint64_t count = UINT64_MAX;
};

void expect_merges(Target target, const KeyPool &pool, const Picks &a, const Picks &b,
                   const Form &form = {}) {
  Picks both = a;
  both.insert(both.end(), b.begin(), b.end());
  const Items all_keys = pool.items(both);
  for (const uint32_t keep : form.keeps) {
    SCOPED_TRACE(testing::Message() << strake_type_name(all_keys.type()) << ", keep " << keep
                                    << ", " << a.size() << " and " << b.size());
    const Merger merger(target, keep, pool, a, b, form);
    const Order kept = kept_by_std(keep, pool, both, a.size());
    EXPECT_EQ(merger.count, kept.size());
    EXPECT_TRUE(merger.keys.starts_with(picked(all_keys, form.discards_keys ? Order{} : kept)));
    EXPECT_TRUE(
        merger.values.starts_with(picked(merger.all_values, form.value_type ? kept : Order{})));
    EXPECT_TRUE(merger.judge.saw_only_real_keys());
  }
}

void expect_merges(Target target, const KeyPool &pool, size_t a_n, size_t b_n,
                   const Form &form = {}) {
  expect_merges(target, pool, pool.sorted_picks(a_n, a_n), pool.sorted_picks(b_n, ~b_n), form);
}

KeyPool words(size_t count) { return KeyPool::of(random_bits(STRAKE_U32, count, count)); }

// Stretches in which only one side has keys, both have the same, or they mix.
void expect_merges_of_patches(Target target, size_t longest) {
  const KeyPool pool = words(20000);
  Random random(longest);
  Picks a, b;
  for (size_t key = 0; key < pool.ranks.size();) {
    const size_t kind = random.below(5), end = key + 1 + random.below(longest);
    for (; key < std::min(end, pool.ranks.size()); key++) {
      a.insert(a.end(), kind == 0 ? 0 : kind < 3 ? 1 : random.below(kind), key);
      b.insert(b.end(), kind == 1 ? 0 : kind < 3 ? 1 : random.below(kind), key);
    }
  }
  expect_merges(target, pool, a, b);
}

class Merge : public PolicyTest {
 protected:
  // A GPU has a kernel to compile for each type and operation, so there the operations take turns.
  void expect_in_turn(const KeyPool &pool, size_t a_n, size_t b_n, Form form) {
    if (on_gpu()) form.keeps = {turn_ % 2 ? kKeeps[1 + turn_ / 2 % 4] : kKeeps[0]};
    turn_++;
    expect_merges(target(), pool, a_n, b_n, form);
  }

 private:
  size_t turn_ = 0;
};
RUN_ON(Merge, all_specs());

TEST_P(Merge, SetsWithRepeats) {
  const Buffer a = upload(numbers(STRAKE_U32, {1, 2, 2, 2, 6}));
  const Buffer b = upload(numbers(STRAKE_U32, {2, 2, 6, 6, 9}));
  const Items expected[] = {numbers(STRAKE_U32, {1, 2, 2, 2, 2, 2, 6, 6, 6, 9}),
                            numbers(STRAKE_U32, {1, 2, 2, 2, 6, 6, 9}),
                            numbers(STRAKE_U32, {2, 2, 6}), numbers(STRAKE_U32, {1, 2}),
                            numbers(STRAKE_U32, {1, 2, 6, 9})};
  for (const uint32_t keep : kKeeps) {
    const Spaced keys(target(), poison(STRAKE_U32, 10), 1, 0);
    const Buffer count = output(STRAKE_I16, 1);
    strake_merge_args args{};
    args.a_n = args.b_n = 5;
    args.a_keys = a.view();
    args.b_keys = b.view();
    args.keys = keys.view();
    args.keep = keep;
    args.count = count.view();
    ASSERT_TRUE(succeeds(strake_merge(policy(), &args)));
    EXPECT_TRUE(keys.starts_with(expected[keep]));
    EXPECT_TRUE(count.holds(numbers(STRAKE_I16, {Number(expected[keep].count())})));
  }
}

TEST_P(Merge, EqualKeysOfAComeFirst) {
  const KeyPool pool = KeyPool::of(numbers(STRAKE_U32, {2, 5}));
  expect_merges(target(), pool, {0, 0, 1}, {0, 1});
  expect_merges(target(), pool, Picks(100003), Picks(100003));
}

TEST_P(Merge, EdgeSizes) {
  const KeyPool pool = words(3000);
  for (const size_t a_n : {0, 1, 2, 33, 640, 1279, 4096})
    for (const size_t b_n : {0, 1, 31, 640, 2049})
      expect_merges(target(), pool, a_n, b_n,
                    {a_n % 2 ? 0 : strake_type{STRAKE_U32},
                     false,
                     false,
                     false,
                     {1, 1, 1},
                     {a_n % 4, 1, b_n % 4}});
}

TEST_P(Merge, FromFewKeysToNoRepeatsInEveryShapeOfTile) {
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  const OwnedPolicy large = open_with_rows(GetParam(), kRows[1]);
  for (strake_policy *each : {policy(), small.get(), large.get()}) {
    for (const size_t distinct : {3, 200, 20000})
      expect_merges({each}, words(distinct), 40001, 30002);
    expect_merges({each}, words(50000), 70001, 300, {0});
    expect_merges({each}, words(50000), 2000, 50001,
                  {0, false, false, false, {1, 1, 1}, {1, 2, 3}});
    for (const size_t longest : {30, 6000}) expect_merges_of_patches({each}, longest);
  }
}

TEST_P(Merge, MillionsOfItems) {
  if (!on_gpu()) GTEST_SKIP() << "only a GPU takes other paths at this size";
  expect_merges(target(), words(1000000), 2500001, 2000000, {0});
}

TEST_P(Merge, BuiltInKeysGoAsInASort) {
  bool descending = false;
  for (const strake_type type : {STRAKE_I8, STRAKE_U16, STRAKE_I32, STRAKE_I64, STRAKE_U64})
    expect_in_turn(KeyPool::of(random_bits(type, 2000, 1), descending ^= true), 3001, 2500,
                   {0, false, false, false, {1, 1, 1}, {3, 1, 0}});
  for (const strake_type type : {STRAKE_F16, STRAKE_BF16, STRAKE_F32, STRAKE_F64})
    for (const bool nans_greatest : {false, true}) {
      const bool falls = nans_greatest == (type % 2 == 0);
      expect_in_turn(KeyPool::of(special_reals(type, 200), falls, nans_greatest), 700, 901, {0});
    }
}

TEST_P(Merge, ValuesOfAnySizeOrIndices) {
  const KeyPool pool = words(3000);
  for (const size_t size : {1, 12, 16, 100}) expect_in_turn(pool, 3001, 2500, {blob_type(size)});
  expect_in_turn(pool, 3001, 2500, {STRAKE_U64, true, true, true});
  expect_in_turn(pool, 3001, 2500, {STRAKE_I16, false, true});
}

TEST_P(Merge, StridedViews) {
  expect_in_turn(words(3000), 5001, 4000, {STRAKE_U16, false, false, false, {2, -1, -3}});
  expect_in_turn(words(3000), 5001, 4000, {0, false, false, false, {1, 3, 1}});
}

TEST_P(Merge, OnlyACount) {
  expect_merges(target(), words(30000), 50001, 40000, {0, false, false, true});
}

TEST_P(Merge, AUsersOrderWithContext) {
  for (const size_t distinct : {4, 5000})
    expect_merges(target(), KeyPool::of_records(3, distinct), 9001, 7000,
                  {STRAKE_U32, false, false, false, {1, 1, 1}, {1, 2, 3}});
}

// On the host, the searches call such an order rather than inline it.
TEST_P(Merge, AUsersOrderWithALoop) {
  KeyPool pool = KeyPool::of_records(12, 300);
  pool.source = "#define less less_once\n" + pool.source + R"(
      #undef less
      bool less(RECORD a, RECORD b, uint32_t manner, uint32_t *report) {
        bool is_less = false;
        for (int i = 0; i < 2; i++) is_less |= less_once(a, b, manner, report);
        return is_less;
      })";
  expect_in_turn(pool, 9001, 7000, {});
}

TEST_P(Merge, TheLargestKeysDescending) {
  for (const size_t distinct : {2, 200})
    expect_in_turn(KeyPool::of_records(STRAKE_MAX_KEY_BYTES / 4, distinct, true), 501, 400, {});
}

TEST_P(Merge, FaultyOrdersAndUnsortedInputStayInTheArrays) {
  const KeyPool pool = KeyPool::of_records(3, 50);
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  for (strake_policy *each : {policy(), small.get()})
    for (const auto manner : {Judge::kFair, Judge::kAlwaysTrue, Judge::kAtRandom, Judge::kOrEqual})
      for (const uint32_t keep : kKeeps)
        for (const size_t b_n : {70, 20000}) {
          const Picks a = pool.random_picks(9000, keep);
          const Picks b = keep % 2 ? pool.sorted_picks(b_n, 9) : pool.random_picks(b_n, 9);
          const Merger merger({each}, keep, pool, a, b, {}, manner);
          EXPECT_LE(merger.count, merger.room);
          EXPECT_TRUE(merger.keys.has_its_guards());
          EXPECT_TRUE(merger.values.has_its_guards());
          EXPECT_TRUE(merger.judge.saw_only_real_keys());
        }
}

TEST_P(Merge, BadArgumentsAreNamedAndNothingIsWritten) {
  const Buffer in = upload(tabulate(STRAKE_U32, 400, [](size_t i) { return i; }));
  const Buffer out = output(STRAKE_U32, 800);
  const strake_type record = define_type("record", 8, 4), huge = define_type("huge", 516, 4);
  using Args = strake_merge_args;
  const auto with = [&](void (*change)(Args &)) {
    Args args{};
    args.a_n = args.b_n = 200;
    args.a_keys = args.a_values = in.view();
    args.b_keys = args.b_values = in.view(200);
    args.keys = out.view();
    args.values = out.view(400);
    change(args);
    return args;
  };
  const auto status_of = [&](const Args &args) { return strake_merge(policy(), &args); };
  const std::pair<const char *, void (*)(Args &)> faults[] = {
      {"keep", [](Args &x) { x.keep = 5; }},
      {"a_n", [](Args &x) { x.a_n = PTRDIFF_MAX; }},
      {"a_keys", [](Args &x) { x.a_keys = strake_index(); }},
      {"b_keys", [](Args &x) { x.b_keys = {}; }},
      {"b_keys", [](Args &x) { x.b_keys.type = STRAKE_I32; }},
      {"keys", [](Args &x) { x.keys = {}; }},
      {"keys", [](Args &x) { x.keys.type = STRAKE_F32; }},
      {"keys", [](Args &x) { x.keys = x.values = strake_discard(); }},
      {"keys", [](Args &x) { x.b_values = x.keys; }},
      {"values", [](Args &x) { x.values = {}; }},
      {"values", [](Args &x) { x.values = x.keys; }},
      {"b_values", [](Args &x) { x.b_values = {}; }},
      {"values",
       [](Args &x) { x.a_values = x.b_values = strake_index(), x.values.type = STRAKE_I8; }},
      {"count", [](Args &x) { x.count = strake_result(STRAKE_U8, &x.keep); }},
      {"count", [](Args &x) { x.count = x.values; }},
      {"less", [](Args &x) { x.less = "f"; }},
      {"nans_greatest", [](Args &x) { x.source = x.less = "f", x.nans_greatest = true; }},
      {"less", [](Args &x) { x.context[0] = strake_pointer(STRAKE_U8, nullptr); }},
      {"context[0]", [](Args &x) { x.source = x.less = "f", x.context[0] = x.a_keys; }},
      {"context[1]", [](Args &x) { x.context[1] = strake_pointer(STRAKE_U8, nullptr); }}};
  for (const auto &[name, change] : faults) EXPECT_TRUE(invalid(status_of(with(change)), name));

  Args args = with([](Args &x) { x.a_n = x.b_n = 1; });
  args.a_keys.type = args.b_keys.type = args.keys.type = record;
  EXPECT_TRUE(invalid(status_of(args), "a_keys"));
  args.a_keys.type = args.b_keys.type = args.keys.type = huge;
  args.source = args.less = "f";
  EXPECT_TRUE(unsupported(status_of(args), "a_keys"));
  EXPECT_TRUE(out.is_poison());
}

}  // namespace
}  // namespace strake_test
