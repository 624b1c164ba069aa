// strake_search, against std::lower_bound and std::upper_bound.
#include <algorithm>

#include "support/ordered_keys.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

// Small tiles and tables, and the paths that only large searches would otherwise take.
constexpr const char *kRows[] = {
    "cpu search * * thread_bytes=1KiB tile=1KiB\n"
    "default search * * threads=64 thread_bytes=8 blocks=1 table=1KiB search=ahead "
    "samples_from=0\n",
    "default search * * threads=256 thread_bytes=32 table=16KiB search=ahead lanes=16\n"};

struct Form {
  strake_type lower = STRAKE_U32, upper = STRAKE_I64;  // 0: not wanted
  int64_t step = 1;
};

Spaced room_for_bounds(Target target, strake_type type, size_t n, int64_t step) {
  return {target, poison(std::max<strake_type>(type, STRAKE_I8), type ? n : 0), step, 1};
}

// One call's arrays, and the call.
struct Searcher {
  Searcher(Target target, const KeyPool &pool, const Picks &keys, const Picks &sought,
           const Form &form, Judge::Manner manner = Judge::kFair)
      : sorted(target, pool.items(keys), form.step, 1),
        needles(target, pool.items(sought), form.step, 2),
        lower(room_for_bounds(target, form.lower, sought.size(), form.step)),
        upper(room_for_bounds(target, form.upper, sought.size(), form.step)),
        judge(target, manner) {
    strake_search_args args{};
    args.n = sought.size();
    args.needles = needles.view();
    args.sorted_n = keys.size();
    args.sorted = sorted.view();
    if (form.lower) args.lower = lower.view();
    if (form.upper) args.upper = upper.view();
    pool.set_order(args);
    judge.set_context(args);
    require(strake_search(target.policy, &args));
  }

  Spaced sorted, needles, lower, upper;
  Judge judge;
};

void expect_finds(Target target, const KeyPool &pool, const Picks &keys, const Picks &needles,
                  const Form &form = {}) {
  SCOPED_TRACE(testing::Message() << strake_type_name(pool.keys.type()) << ", " << needles.size()
                                  << " in " << keys.size());
  const Searcher searcher(target, pool, keys, needles, form);
  const auto less = [&](size_t x, size_t y) { return pool.ranks[x] < pool.ranks[y]; };
  const auto lower = [&](size_t i) {
    return std::lower_bound(keys.begin(), keys.end(), needles[i], less) - keys.begin();
  };
  const auto upper = [&](size_t i) {
    return std::upper_bound(keys.begin(), keys.end(), needles[i], less) - keys.begin();
  };
  EXPECT_TRUE(!form.lower ||
              searcher.lower.starts_with(tabulate(form.lower, needles.size(), lower)));
  EXPECT_TRUE(!form.upper ||
              searcher.upper.starts_with(tabulate(form.upper, needles.size(), upper)));
  EXPECT_TRUE(searcher.judge.saw_only_real_keys());
}

// Needles at random, in order, in reverse, and in order but for a stray and a scattered stretch.
void expect_finds(Target target, const KeyPool &pool, size_t sorted_n, size_t n,
                  const Form &form = {}) {
  const Picks keys = pool.sorted_picks(sorted_n, 1), scattered = pool.random_picks(n, 2);
  Picks needles = pool.sorted_picks(n, 3);
  expect_finds(target, pool, keys, scattered, form);
  expect_finds(target, pool, keys, needles, form);
  expect_finds(target, pool, keys, {needles.rbegin(), needles.rend()}, form);
  std::copy_n(scattered.begin(), n / 3, needles.begin() + ptrdiff_t(n / 4));
  if (n) needles[n - 1 - n / 8] = 0;
  expect_finds(target, pool, keys, needles, form);
}

KeyPool words(size_t count) { return KeyPool::of(random_bits(STRAKE_U32, count, count)); }

class Search : public PolicyTest {
 protected:
  // Of the first `kept` of the keys, which are in order.
  static void expect_offsets(Target target, const Items &keys, size_t kept, size_t n,
                             bool descending = false) {
    const Buffer sorted(target, keys), limit(target, numbers(STRAKE_I64, {Number(kept)}));
    const Buffer lower(target, poison(STRAKE_I32, n)), upper(target, poison(STRAKE_I32, n));
    strake_search_args args{};
    args.n = n;
    args.needles = strake_index();
    args.sorted_n = keys.count();
    args.sorted = sorted.view();
    args.sorted_limit = limit.view();
    args.lower = lower.view();
    args.upper = upper.view();
    args.descending = descending;
    ASSERT_TRUE(succeeds(strake_search(target.policy, &args)));
    const Buffer lone_lower(target, poison(STRAKE_I32, n)),
        lone_upper(target, poison(STRAKE_I32, n));
    args.lower = lone_lower.view();
    args.upper = {};
    ASSERT_TRUE(succeeds(strake_search(target.policy, &args)));
    args.lower = {};
    args.upper = lone_upper.view();
    ASSERT_TRUE(succeeds(strake_search(target.policy, &args)));
    const Number sign = descending ? -1 : 1;
    std::vector<Number> values(std::min(kept, keys.count()));
    for (size_t i = 0; i < values.size(); i++) values[i] = sign * keys.get(i);
    const Items firsts = tabulate(STRAKE_I32, n, [&](size_t i) {
      return std::lower_bound(values.begin(), values.end(), sign * i) - values.begin();
    });
    const Items ends = tabulate(STRAKE_I32, n, [&](size_t i) {
      return std::upper_bound(values.begin(), values.end(), sign * i) - values.begin();
    });
    for (const Buffer *each : {&lower, &lone_lower}) EXPECT_TRUE(each->holds(firsts));
    for (const Buffer *each : {&upper, &lone_upper}) EXPECT_TRUE(each->holds(ends));
  }
};
RUN_ON(Search, all_specs());

TEST_P(Search, NansAreWhereASortPutsThem) {
  const Buffer sorted = upload(numbers(STRAKE_F32, {-1, 2, kNan, kNan}));
  const Buffer needles = upload(numbers(STRAKE_F32, {kNan, kInfinity}));
  const Buffer lower = output(STRAKE_U8, 2), upper = output(STRAKE_I16, 2);
  strake_search_args args{};
  args.n = 2;
  args.needles = needles.view();
  args.sorted_n = 4;
  args.sorted = sorted.view();
  args.lower = lower.view();
  args.upper = upper.view();
  ASSERT_TRUE(succeeds(strake_search(policy(), &args)));
  EXPECT_TRUE(lower.holds(numbers(STRAKE_U8, {2, 2})));
  EXPECT_TRUE(upper.holds(numbers(STRAKE_I16, {4, 2})));
}

TEST_P(Search, EdgeSizes) {
  const KeyPool pool = words(3000);
  for (const size_t sorted_n : {0, 1, 2, 255, 4096, 4097})
    for (const size_t n : {0, 1, 64, 257, 961}) expect_finds(target(), pool, sorted_n, n);
}

TEST_P(Search, DenseAndSparseNeedlesInEveryShapeOfTile) {
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  const OwnedPolicy large = open_with_rows(GetParam(), kRows[1]);
  for (strake_policy *each : {policy(), small.get(), large.get()}) {
    expect_finds({each}, words(5), 30001, 9000);
    expect_finds({each}, words(50000), 17, 20001);
    expect_finds({each}, words(50000), 20000, 20001, {STRAKE_U32, 0});
    expect_finds({each}, words(50000), 150001, 5000, {0, STRAKE_U32});
  }
}

TEST_P(Search, MillionsOfNeedles) {
  if (!on_gpu()) GTEST_SKIP() << "only a GPU takes other paths at this size";
  expect_finds(target(), words(1000000), 1000003, 1500001, {STRAKE_U32, 0});
}

TEST_P(Search, BuiltInKeysGoAsInASort) {
  bool descending = false;
  for (const strake_type type : {STRAKE_I8, STRAKE_U16, STRAKE_I32, STRAKE_I64, STRAKE_U64})
    expect_finds(target(), KeyPool::of(random_bits(type, 2000, 1), descending ^= true), 5001, 700);
  for (const strake_type type : {STRAKE_F16, STRAKE_BF16, STRAKE_F32, STRAKE_F64})
    for (const bool nans_greatest : {false, true}) {
      const bool falls = nans_greatest == (type % 2 == 0);
      expect_finds(target(), KeyPool::of(special_reals(type, 200), falls, nans_greatest), 300, 700);
    }
}

TEST_P(Search, StridedViews) {
  for (const int64_t step : {3, -1})
    expect_finds(target(), words(3000), 9001, 2000, {STRAKE_U32, STRAKE_I64, step});
}

TEST_P(Search, AUsersOrderWithContext) {
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  for (strake_policy *each : {policy(), small.get()})
    expect_finds({each}, KeyPool::of_records(3, 5000), 9001, 3000);
  expect_finds(target(), KeyPool::of_records(STRAKE_MAX_KEY_BYTES / 4, 200, true), 501, 400);
}

TEST_P(Search, IndicesGiveOffsets) {
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  // Negative rows, empty ones, a long one, and none near the end.
  const Items rows = tabulate(STRAKE_I32, 60000, [](size_t i) {
    const auto at = int64_t(i);
    return at < 20000 ? at / 7 - 3 : at < 45000 ? 9000 : at - 35000;
  });
  for (strake_policy *each : {policy(), small.get()})
    for (const size_t kept : {0, 44000, 60000, 70000}) expect_offsets({each}, rows, kept, 30001);
}

TEST_P(Search, IndicesAmongKeysOfEveryDensity) {
  const OwnedPolicy large = open_with_rows(GetParam(), kRows[1]);
  // From 1600 keys to a row, down to a key in 3 rows.
  const auto row_of = [](size_t i) { return i * i / 400000 * i / 400000 * i / 2000000 + i / 1600; };
  for (const strake_type type : {STRAKE_U32, STRAKE_I64}) {
    const Items rows = tabulate(type, 600000, [&](size_t i) { return row_of(i); });
    for (strake_policy *each : {policy(), large.get()})
      for (const size_t n : {size_t{4096}, row_of(599999) + 9000})
        expect_offsets({each}, rows, rows.count(), n);
  }
}

TEST_P(Search, IndicesAmongUnsortedKeysGivePlacesInTheArray) {
  constexpr size_t n = 9000, count = 30000;
  const Buffer keys = upload(tabulate(STRAKE_I32, count, [](size_t i) {
    return i % 11 == 5 ? int64_t(i * 7919 % 100000) - 50000 : int64_t(i / 4);
  }));
  const Buffer lower = output(STRAKE_I32, n);
  strake_search_args args{};
  args.n = n;
  args.needles = strake_index();
  args.sorted_n = count;
  args.sorted = keys.view();
  args.lower = lower.view();
  ASSERT_TRUE(succeeds(strake_search(policy(), &args)));
  std::vector<int32_t> found(n);
  require(strake_copy(policy(), found.data(), lower.data(), n * sizeof found[0]));
  for (const int32_t place : found) ASSERT_TRUE(place >= 0 && size_t(place) <= count);
}

TEST_P(Search, IndicesPastTheKeysTypeAreComparedByValue) {
  for (const bool descending : {false, true}) {
    const KeyPool pool = KeyPool::of(random_bits(STRAKE_I8, 3000, 1), descending);
    expect_offsets(target(), pool.keys, 3000, 2000, descending);
  }
}

TEST_P(Search, InPlaceWithALimit) {
  const auto thrice = [](size_t i) { return 3 * i; };
  const Buffer sorted = upload(tabulate(STRAKE_U32, 5000, [](size_t i) { return i; }));
  const Buffer needles = upload(tabulate(STRAKE_U32, 9000, thrice));
  const Buffer limit = upload(numbers(STRAKE_U16, {7001}));
  strake_search_args args{};
  args.n = 9000;
  args.needles = args.upper = needles.view();
  args.sorted_n = 5000;
  args.sorted = sorted.view();
  args.limit = limit.view();
  ASSERT_TRUE(succeeds(strake_search(policy(), &args)));
  EXPECT_TRUE(needles.holds(tabulate(STRAKE_U32, 9000, [&](size_t i) {
    return i < 7001 ? std::min<size_t>(thrice(i) + 1, 5000) : thrice(i);
  })));
}

TEST_P(Search, FaultyOrdersAndUnsortedKeysGivePlacesInTheArray) {
  const KeyPool pool = KeyPool::of_records(3, 500);
  const OwnedPolicy small = open_with_rows(GetParam(), kRows[0]);
  for (strake_policy *each : {policy(), small.get()})
    for (const auto manner : {Judge::kFair, Judge::kAlwaysTrue, Judge::kAtRandom, Judge::kOrEqual})
      for (const Picks &needles : {pool.random_picks(3000, 1), pool.sorted_picks(3000, 1)}) {
        const Searcher searcher({each}, pool, pool.random_picks(9000, 2), needles, {}, manner);
        EXPECT_TRUE(searcher.judge.saw_only_real_keys());
        for (const Spaced *bounds : {&searcher.lower, &searcher.upper}) {
          EXPECT_TRUE(bounds->has_its_guards());
          const Items found = bounds->contents();
          for (size_t i = 0; i < found.count(); i++)
            ASSERT_TRUE(found.get(i) >= 0 && found.get(i) <= 9000);
        }
      }
}

TEST_P(Search, BadArgumentsAreNamedAndNothingIsWritten) {
  const Buffer in = upload(tabulate(STRAKE_U32, 400, [](size_t i) { return i; }));
  const Buffer out = output(STRAKE_U32, 100);
  using Args = strake_search_args;
  const std::pair<const char *, void (*)(Args &)> faults[] = {
      {"needles", [](Args &x) { x.needles = {}; }},
      {"needles", [](Args &x) { x.needles.type = STRAKE_I32; }},
      {"needles", [](Args &x) { x.needles = strake_index(), x.sorted.type = STRAKE_F32; }},
      {"needles", [](Args &x) { x.needles = strake_index(), x.source = x.less = "f"; }},
      {"sorted", [](Args &x) { x.sorted = strake_index(); }},
      {"sorted", [](Args &x) { x.sorted.data = nullptr; }},
      {"lower", [](Args &x) { x.lower = {}; }},
      {"lower", [](Args &x) { x.lower.type = STRAKE_U8; }},
      {"lower", [](Args &x) { x.lower.type = STRAKE_F32; }},
      {"lower", [](Args &x) { x.lower = x.sorted; }},
      {"lower", [](Args &x) { x.needles = strake_strided(STRAKE_U32, x.lower.data, 0); }},
      {"upper", [](Args &x) { x.upper = x.lower; }},
      {"limit", [](Args &x) { x.limit = x.lower; }},
      {"sorted_limit", [](Args &x) { x.sorted_limit = x.lower; }},
      {"sorted_limit", [](Args &x) { x.sorted_limit = strake_array(STRAKE_F32, x.sorted.data); }},
      {"less", [](Args &x) { x.less = "f"; }}};
  for (const auto &[name, change] : faults) {
    Args args{};
    args.n = 100;
    args.sorted_n = 400;
    args.needles = args.sorted = in.view();
    args.lower = out.view();
    change(args);
    EXPECT_TRUE(invalid(strake_search(policy(), &args), name));
  }
  EXPECT_TRUE(out.is_poison());
}

}  // namespace
}  // namespace strake_test
