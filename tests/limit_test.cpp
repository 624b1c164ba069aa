// A count in the policy's memory that stands for n.
#include <algorithm>
#include <numeric>

#include "support/calls.h"
#include "support/chain.h"
#include "support/checks.h"
#include "support/tripwire.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 300007;
constexpr uint32_t kInit = 1000;
constexpr const char *kSource = R"(
    uint32_t triple(uint32_t x) { return 3 * x; }
    bool is_odd(uint32_t x) { return x % 2; }
    uint32_t watch(uint64_t i, uint32_t *seen) { return seen[i] = 1; })";

bool is_odd(uint32_t x) { return x % 2; }

// Both sides of a pack, a warp, each likely tile and 32 of them, and both ends.
std::vector<int64_t> edge_limits() {
  constexpr auto n = int64_t(kCount);
  std::vector<int64_t> limits = {n, 0, 1, 2, -1, n - 1, n + 1, INT64_MIN, INT64_MAX, 100003};
  for (const int64_t edge : {4, 32, 1024, 4096, 8192, 32 * 8192})
    limits.insert(limits.end(), {edge - 1, edge, edge + 1});
  return limits;
}

// What a call should leave, given the items that count. `out` and `total` start poisoned.
using Oracle = std::function<void(const Words &in, Words &out, uint32_t &total)>;

struct Operands {
  size_t n;
  strake_view in, out, total, limit;
};

class Limit : public PolicyTest {
 protected:
  struct Form {
    std::function<strake_status(const Operands &)> run;
    Oracle oracle;
  };

  // Each limited call is followed by a plain one, which finds the scratch as that left it.
  void check(const Form &form, size_t n, const std::vector<int64_t> &limits, size_t in_offset = 0,
             size_t out_offset = 0) const {
    const Words words = random_words(n, n);
    const Buffer in = upload(items_of(words), in_offset), limit = output(STRAKE_I64, 1);
    const Buffer out = output(STRAKE_U32, n, out_offset), total = output(STRAKE_U32, 1);
    const auto answer = [&](size_t count) {
      Words items(n, kPoisonWord), sum = {kPoisonWord};
      form.oracle({words.begin(), words.begin() + ptrdiff_t(count)}, items, sum[0]);
      return std::pair{items_of(items), items_of(sum)};
    };
    const auto expect = [&](strake_view given, const std::pair<Items, Items> &expected) {
      out.write(poison(STRAKE_U32, n));
      total.write(poison(STRAKE_U32, 1));
      ASSERT_TRUE(succeeds(form.run({n, in.view(), out.view(), total.view(), given})));
      EXPECT_TRUE(out.holds(expected.first));
      EXPECT_TRUE(total.holds(expected.second));
    };
    const auto whole = answer(n);
    for (const int64_t value : limits) {
      SCOPED_TRACE("limit " + std::to_string(value));
      limit.write({STRAKE_I64, 1, &value});
      expect(limit.view(), answer(size_t(std::clamp<int64_t>(value, 0, int64_t(n)))));
      expect({}, whole);
    }
  }

  void check_edges(const Form &form) const {
    check(form, kCount, edge_limits());
    check(form, 20001, {0, 1, 3, 4, 31, 32, 33, 4097, 8192, 19999, 20001}, 4, 8);
    check(form, 1, {0, 1, 2});
  }

  // A GPU has too few blocks for so many items, so they loop.
  void check_long(const Form &form, size_t n) const {
    check(form, n, {int64_t(n / 100), int64_t(n - 12345), int64_t(n)});
  }

  Form transform() const {
    return {[this](const Operands &on) {
              strake_transform_args args =
                  transform_args(on.n, kSource, "triple", {on.in}, {on.out});
              args.limit = on.limit;
              return run(args);
            },
            [](const Words &in, Words &out, uint32_t &) {
              std::transform(in.begin(), in.end(), out.begin(), [](uint32_t x) { return 3 * x; });
            }};
  }

  Form inclusive_sum() const {
    return {[this](const Operands &on) {
              strake_scan_args args = scan_args(on.n, {on.in}, on.out);
              args.limit = on.limit;
              return run(args);
            },
            [](const Words &in, Words &out, uint32_t &) {
              std::partial_sum(in.begin(), in.end(), out.begin());
            }};
  }

  Form exclusive_sum_with_init_and_total() const {
    return {[this](const Operands &on) {
              strake_scan_args args = scan_args(on.n, {on.in}, on.out);
              args.exclusive = true;
              args.init = strake_value(STRAKE_U32, &kInit);
              args.total = on.total;
              args.limit = on.limit;
              return run(args);
            },
            [](const Words &in, Words &out, uint32_t &total) {
              std::exclusive_scan(in.begin(), in.end(), out.begin(), kInit);
              total = std::accumulate(in.begin(), in.end(), kInit);
            }};
  }

  // `keys` is from keys_in_runs.
  Form sum_by_key(const Buffer &keys, size_t run_length) const {
    return {[this, &keys](const Operands &on) {
              strake_scan_args args = scan_args(on.n, {on.in}, on.out);
              args.keys = keys.view();
              args.limit = on.limit;
              return run(args);
            },
            [run_length](const Words &in, Words &out, uint32_t &) {
              for (size_t first = 0; first < in.size(); first += run_length)
                std::partial_sum(&in[first], in.data() + std::min(first + run_length, in.size()),
                                 &out[first]);
            }};
  }

  Buffer keys_in_runs(size_t n, size_t run_length) const {
    Words keys(n);
    for (size_t i = 0; i < n; i++) keys[i] = uint32_t(i / run_length);
    return upload(items_of(keys));
  }

  static strake_reduce_args reduce_args(const Operands &on) {
    strake_reduce_args args{};
    args.n = on.n;
    args.in[0] = on.in;
    args.out = on.total;
    args.limit = on.limit;
    return args;
  }

  Form reduce() const {
    return {[this](const Operands &on) { return run(reduce_args(on)); },
            [](const Words &in, Words &, uint32_t &total) {
              total = std::accumulate(in.begin(), in.end(), 0U);
            }};
  }

  static strake_copy_if_args copy_if_args(const Operands &on) {
    strake_copy_if_args args{};
    args.n = on.n;
    args.source = kSource;
    args.when = "is_odd";
    args.in[0] = on.in;
    args.out[0] = on.out;
    args.count = on.total;
    args.limit = on.limit;
    return args;
  }

  Form copy_if() const {
    return {[this](const Operands &on) { return run(copy_if_args(on)); },
            [](const Words &in, Words &out, uint32_t &total) {
              total =
                  uint32_t(std::copy_if(in.begin(), in.end(), out.begin(), is_odd) - out.begin());
            }};
  }
};
RUN_ON(Limit, all_specs());

class LimitPaths : public Limit {};
RUN_ON(LimitPaths, scan_path_specs());

class LimitOfMany : public Limit {};
RUN_ON(LimitOfMany, specs_of("cuda"));

TEST_P(Limit, Transform) { check_edges(transform()); }
TEST_P(Limit, InclusiveScan) { check_edges(inclusive_sum()); }
TEST_P(LimitPaths, ExclusiveScanWithInitAndTotal) {
  check_edges(exclusive_sum_with_init_and_total());
}
TEST_P(LimitPaths, Reduce) { check_edges(reduce()); }
TEST_P(LimitPaths, CopyIf) { check_edges(copy_if()); }

TEST_P(LimitPaths, ScanByKey) {
  for (const size_t length : {100, 50001})
    check_edges(sum_by_key(keys_in_runs(kCount, length), length));
}

TEST_P(LimitOfMany, Transform) { check_long(transform(), (size_t{1} << 25) + (1 << 22) + 3); }
TEST_P(LimitOfMany, Scan) { check_long(exclusive_sum_with_init_and_total(), size_t{1} << 24); }
TEST_P(LimitOfMany, Reduce) { check_long(reduce(), (size_t{1} << 24) + 1); }
TEST_P(LimitOfMany, CopyIf) { check_long(copy_if(), (size_t{1} << 24) + 1); }

TEST_P(LimitOfMany, ScanByKey) {
  constexpr size_t kLong = (size_t{1} << 24) + 1;
  check_long(sum_by_key(keys_in_runs(kLong, 50001), 50001), kLong);
}

TEST_P(Limit, OfEveryIntegerType) {
  const Buffer in = upload(items_of(Words(kCount, 1))), total = output(STRAKE_U32, 1);
  for (strake_type type = STRAKE_I8; type <= STRAKE_U64; type++)
    for (const Number value : {lowest(type), Number(100), highest(type)}) {
      const Buffer limit = upload(numbers(type, {value}), strake_type_size(type));
      ASSERT_TRUE(succeeds(run(reduce_args({kCount, in.view(), {}, total.view(), limit.view()}))));
      EXPECT_TRUE(total.holds(numbers(STRAKE_U32, {std::clamp<Number>(value, 0, kCount)})))
          << strake_type_name(type) << " " << value;
    }
}

TEST_P(Limit, WithNoItemsStillGivesTotalsAndCounts) {
  const Buffer limit = upload(items_of({5})), total = output(STRAKE_U32, 2);
  const strake_view none = strake_array(STRAKE_U32, nullptr);
  EXPECT_TRUE(succeeds(run(reduce_args({0, none, {}, total.view(), limit.view()}))));
  EXPECT_TRUE(succeeds(run(copy_if_args({0, none, none, total.view(1), limit.view()}))));
  EXPECT_TRUE(total.holds(items_of({0, 0})));
}

TEST_P(LimitPaths, MayBeTheCountOfItsOwnCopyIfInPlace) {
  for (const uint32_t first_count : {0U, 1U, 8192U, 250001U, uint32_t{kCount}}) {
    Words words = random_words(kCount, first_count);
    const Buffer items = upload(items_of(words)), count = upload(items_of({first_count}));
    ASSERT_TRUE(succeeds(
        run(copy_if_args({kCount, items.view(), items.view(), count.view(), count.view()}))));
    Words kept;
    std::copy_if(words.begin(), words.begin() + first_count, std::back_inserter(kept), is_odd);
    std::copy(kept.begin(), kept.end(), words.begin());
    EXPECT_TRUE(items.holds(items_of(words))) << first_count;
    EXPECT_TRUE(count.holds(items_of({uint32_t(kept.size())}))) << first_count;
  }
}

TEST_P(Limit, JoinsACopyIfAScanAndAReduction) {
  const Chain chain(policy());
  chain.expect_right_on_changing_data([&] { chain.queue(); });
}

TEST_P(LimitPaths, RealSumsHaveTheBitsOfAShorterCall) {
  const Operator op = sum(STRAKE_F32);
  const Items items = op.make_input(op.type, kCount, 1);
  const Items all = prefixes(items, op.combine, nullptr);
  const Buffer in = upload(items);
  for (const uint32_t count : {1U, 1000U, 8193U, 270001U}) {
    const Buffer limit = upload(items_of({count})), out = output(op.type, kCount);
    const Buffer total = output(op.type, 1);
    strake_scan_args args = scan_args(kCount, {in.view()}, out.view());
    args.limit = limit.view();
    ASSERT_TRUE(succeeds(run(args)));
    ASSERT_TRUE(succeeds(run(reduce_args({kCount, in.view(), {}, total.view(), limit.view()}))));
    Items expected = poison(op.type, kCount);
    std::copy(all.at(1), all.at(count + 1), expected.at(0));
    EXPECT_TRUE(out.holds(expected)) << count;
    EXPECT_TRUE(total.holds(all.slice(count, 1))) << count;
  }
}

TEST_P(Limit, NoFunctionSeesAnItemPastIt) {
  const Buffer out = output(STRAKE_U32, kCount), total = output(STRAKE_U32, 1);
  const Buffer seen = output(STRAKE_U32, kCount);
  for (const uint32_t count : {0U, 1U, 1027U, 8192U, 100003U}) {
    const Buffer limit = upload(items_of({count}));
    Words expected(kCount, kPoisonWord);
    std::fill_n(expected.begin(), count, 1);
    const auto check_seen = [&](auto args) {
      args.n = kCount;
      args.source = kSource;
      args.in[0] = strake_index();
      args.in[1] = strake_pointer(STRAKE_U32, seen.data());
      args.limit = limit.view();
      seen.write(poison(STRAKE_U32, kCount));
      require(run(args));
      return seen.holds(items_of(expected));
    };
    EXPECT_TRUE(check_seen(transform_args(0, nullptr, "watch", {}, {out.view()}))) << count;
    strake_scan_args scan = scan_args(0, {}, out.view());
    scan.map = "watch";
    EXPECT_TRUE(check_seen(scan)) << count;
    strake_reduce_args reduction = reduce_args({0, {}, {}, total.view(), {}});
    reduction.map = "watch";
    EXPECT_TRUE(check_seen(reduction)) << count;
    strake_copy_if_args copy = copy_if_args({0, {}, out.view(), total.view(), {}});
    copy.when = "watch";
    EXPECT_TRUE(check_seen(copy)) << count;
  }
}

TEST_P(Limit, NorDoesAUsersOperator) {
  constexpr size_t kItems = 70001;
  for (const uint32_t count : {0U, 1U, 1027U, 2048U, 66001U}) {
    const Tripwire wire(target(), kItems, 0, count);
    const Buffer limit = upload(items_of({count}));
    const Buffer out = output(Tripwire::type(), kItems), total = output(Tripwire::type(), 1);
    strake_scan_args args = wire.args();
    args.out = out.view();
    args.total = total.view();
    args.limit = limit.view();
    ASSERT_TRUE(succeeds(run(args)));
    std::vector<size_t> sums(count);
    std::iota(sums.begin(), sums.end(), 1);
    Items expected = poison(Tripwire::type(), kItems);
    const Items written = Tripwire::sums(sums);
    std::copy(written.bytes().begin(), written.bytes().end(), expected.at(0));
    EXPECT_TRUE(out.holds(expected)) << count;
    EXPECT_TRUE(total.holds(Tripwire::sums({count}))) << count;
    EXPECT_TRUE(wire.is_quiet()) << count;
  }
}

TEST_P(Limit, AWarmUpDoesNotReadIt) {
  const OwnedPolicy fresh = open_policy(GetParam());
  const OwnedPolicy warm_up = warm_up_policy(fresh.get());
  const Buffer items = output(STRAKE_U32, kCount), count = upload(items_of({7}));
  strake_copy_if_args args =
      copy_if_args({kCount, items.view(), items.view(), count.view(), count.view()});
  EXPECT_TRUE(succeeds(strake_copy_if(warm_up.get(), &args)));
  EXPECT_TRUE(count.holds(items_of({7})));
  if (on_gpu()) return;
  // Reading this address would crash.
  args.limit.data = reinterpret_cast<void *>(256);
  EXPECT_TRUE(succeeds(strake_copy_if(warm_up.get(), &args)));
}

TEST_P(Limit, IsOneIntegerInMemoryApartFromTheOutputs) {
  const Buffer in = upload(random_bits(STRAKE_U32, 10, 1)), out = output(STRAKE_U32, 10);
  const Buffer total = output(STRAKE_U32, 2);
  uint32_t on_host = 1;
  for (const Form &form : {transform(), exclusive_sum_with_init_and_total(), reduce(), copy_if()})
    for (const strake_view limit :
         {strake_array(STRAKE_F32, in.data()), strake_array(STRAKE_U32, nullptr),
          strake_array(STRAKE_U32, in.data() + 1), strake_value(STRAKE_U32, &on_host),
          strake_result(STRAKE_U32, &on_host), strake_index()})
      EXPECT_TRUE(invalid(form.run({10, in.view(), out.view(), total.view(), limit}), "limit"));
  for (const Form &form : {transform(), inclusive_sum(), copy_if()})
    EXPECT_TRUE(invalid(form.run({10, in.view(), out.view(), total.view(), out.view(9)}), "limit"));
  EXPECT_TRUE(invalid(reduce().run({10, in.view(), {}, total.view(), total.view()}), "limit"));
  const strake_view wider = strake_array(STRAKE_U64, total.data());
  EXPECT_TRUE(invalid(copy_if().run({10, in.view(), out.view(), total.view(1), wider}), "limit"));
  EXPECT_TRUE(out.is_poison());
  EXPECT_TRUE(total.is_poison());
}

TEST_P(Limit, IsRefusedWithRowsOrOffsetsOrWithoutAnIdentity) {
  const Buffer in = upload(items_of({0, 2})), total = output(STRAKE_U32, 1);
  const strake_reduce_args good = reduce_args({2, in.view(), {}, total.view(), in.view(1)});
  strake_reduce_args args = good;
  args.row_length = 2;
  EXPECT_TRUE(invalid(run(args), "limit"));
  args = good;
  args.offsets = in.view();
  args.segments = 1;
  EXPECT_TRUE(invalid(run(args), "limit"));
  args = good;
  args.source = "uint32_t last(uint32_t a, uint32_t b) { return b; }";
  args.op = "last";
  EXPECT_TRUE(invalid(run(args), "init"));
  EXPECT_TRUE(total.is_poison());
}

}  // namespace
}  // namespace strake_test
