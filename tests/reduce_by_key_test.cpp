// strake_reduce_by_key against the fixed order's definition, and `equal` in a scan by key.
#include <algorithm>
#include <cstring>

#include "support/segment_checks.h"
#include "support/tripwire.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;
constexpr uint32_t kOne = 1;

// Runs of 1 to `longest` items.
Bounds runs_up_to(size_t n, size_t longest, uint64_t seed = 1) {
  Random random(seed);
  Bounds bounds = {0};
  while (bounds.back() < n)
    bounds.push_back(std::min(n, bounds.back() + 1 + random.below(longest)));
  return bounds;
}

size_t count_of(const Bounds &bounds) { return bounds.size() - 1; }

// Neighbouring runs' keys differ in one bit, which is never a real's sign.
Items keys_of(const Bounds &bounds, strake_type type = STRAKE_U32) {
  Items keys(type, bounds.back()), key = random_bits(type, 1, 1);
  Random random(2);
  for (size_t run = 0; run < count_of(bounds); run++) {
    const size_t bit = random.below(8 * key.item_size() - 1);
    key.at(0)[bit / 8] ^= 1 << bit % 8;
    for (size_t i = bounds[run]; i < bounds[run + 1]; i++)
      std::memcpy(keys.at(i), key.at(0), key.item_size());
  }
  return keys;
}

Items firsts(const Items &items, const Bounds &bounds) {
  Items picked(items.type(), count_of(bounds));
  for (size_t run = 0; run < picked.count(); run++)
    std::memcpy(picked.at(run), items.at(bounds[run]), items.item_size());
  return picked;
}

Items starts_of(const Bounds &bounds, strake_type type) {
  return tabulate(type, count_of(bounds), [&](size_t run) { return bounds[run]; });
}

Items lengths_of(const Bounds &bounds, strake_type type = STRAKE_U32) {
  return tabulate(type, count_of(bounds),
                  [&](size_t run) { return bounds[run + 1] - bounds[run]; });
}

Items totals_of(const Operator &op, const Items &items, const Bounds &bounds,
                const void *init = nullptr) {
  return scan_segments(op, items, by_keys(bounds), init).totals;
}

// `all` with its first items replaced.
Items over(Items all, const Items &leading, size_t most = SIZE_MAX) {
  std::copy(leading.at(0), leading.at(std::min(most, leading.count())), all.at(0));
  return all;
}

Items padded(const Items &leading, size_t n, size_t most = SIZE_MAX) {
  return over(poison(leading.type(), n), leading, most);
}

struct Form {
  strake_type key = STRAKE_U32;
  bool init = false;
  bool in_place = false;
  size_t offset = 0;  // in units of each type's alignment
};

class ReduceByKey : public PolicyTest {
 protected:
  using PolicyTest::run;
  strake_status run(const strake_reduce_by_key_args &args) const {
    return strake_reduce_by_key(policy(), &args);
  }

  static strake_reduce_by_key_args args_of(size_t n, strake_view keys, strake_view in,
                                           strake_view out) {
    strake_reduce_by_key_args args{};
    args.n = n;
    args.keys[0] = keys;
    args.in[0] = in;
    args.out = out;
    return args;
  }

  static strake_view one() { return strake_value(STRAKE_U32, &kOne); }

  AssertionResult reduces(const Operator &op, const Bounds &bounds, Form form = {}) const {
    const size_t n = bounds.back();
    const Items key_items = keys_of(bounds, form.key), items = op.make_input(op.type, n, n);
    const Items init = op.make_input(op.type, 2, 5).slice(0, 1);
    const size_t key_offset = form.offset * strake_type_align(form.key);
    const Buffer keys = upload(key_items, key_offset), out_keys = output(form.key, n, key_offset);
    const Buffer in = upload(items, 3 * form.offset * strake_type_align(op.type));
    const Buffer out = output(op.type, n), starts = output(STRAKE_I32, n);
    const Buffer &written = form.in_place ? in : out,
                 &written_keys = form.in_place ? keys : out_keys;
    uint64_t count = 0;
    strake_reduce_by_key_args args = args_of(n, keys.view(), in.view(), written.view());
    args.source = op.source.empty() ? nullptr : op.source.c_str();
    args.op = op.name.c_str();
    if (form.init) args.init = strake_value(op.type, init.at(0));
    args.out_keys[0] = written_keys.view();
    args.starts = starts.view();
    args.count = strake_result(STRAKE_U64, &count);

    AssertionResult result = succeeds(run(args));
    if (result && count != count_of(bounds))
      result = ::testing::AssertionFailure() << count << " runs were counted";
    if (result) result = starts.holds(padded(starts_of(bounds, STRAKE_I32), n)) << " in starts";
    if (result)
      result = written_keys.holds(
                   over(form.in_place ? key_items : poison(form.key, n), firsts(key_items, bounds)))
               << " in out_keys";
    if (result)
      result = written.holds(over(form.in_place ? items : poison(op.type, n),
                                  totals_of(op, items, bounds, form.init ? init.at(0) : nullptr)));
    return result << "; op " << op.name << ", n = " << n << ", " << count_of(bounds) << " runs";
  }
};
RUN_ON(ReduceByKey, all_specs());

class ReduceByKeyPaths : public ReduceByKey {};
RUN_ON(ReduceByKeyPaths, scan_path_specs());

TEST_P(ReduceByKeyPaths, SumsRealsInTheFixedOrderApartAndInPlace) {
  Form form;
  for (const size_t n : {1, 2, 31, 32, 33, 255, 256, 1024, 2047, 2048, 2049, 8192, 32768, 70001})
    for (const size_t longest : {1, 7, 300, 100000}) {
      form.in_place = form.offset % 3 == 0;
      form.offset = (form.offset + 1) % 5;
      ASSERT_TRUE(reduces(sum(STRAKE_F32), runs_up_to(n, longest, n), form));
    }
}

TEST_P(ReduceByKey, TakesRunsThatEndAtEveryKindOfEdge) {
  for (Bounds bounds : uneven_bounds(4)) {
    bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
    if (bounds.back()) {
      ASSERT_TRUE(reduces(sum(STRAKE_F32), bounds));
    }
  }
  for (const size_t length : {32, 1024, 4096})
    ASSERT_TRUE(reduces(sum(STRAKE_F32), even_bounds(32768, length)));
}

// Enough for the largest tiles, and for the upper levels of the tile tree.
TEST_P(ReduceByKey, TakesMillionsOfItemsInPlace) {
  const Bounds bounds = joined({runs_up_to(100000, 1), runs_up_to(500000, 7),
                                even_bounds(700000, 700000), runs_up_to(900001, 3000)});
  EXPECT_TRUE(reduces(sum(STRAKE_F32), bounds, {STRAKE_U32, false, true, 1}));
}

TEST_P(ReduceByKey, StartsEachRunFromInitWithAnyOperator) {
  const std::pair<Operator, strake_type> cases[] = {{sum(STRAKE_I32), STRAKE_U32},
                                                    {builtin(STRAKE_U8, "max"), STRAKE_U8},
                                                    {sum(STRAKE_F64), STRAKE_F64},
                                                    {affine_f32(), STRAKE_I16},
                                                    {scramble(12), define_type("odd", 3, 1)},
                                                    {scramble(100), define_type("wide", 64, 32)},
                                                    {scramble(512), STRAKE_U32}};
  for (const auto &[op, key] : cases)
    for (const size_t longest : {5, 400, 20000})
      ASSERT_TRUE(reduces(op, runs_up_to(20011, longest), {key, true, longest == 5, longest % 3}));
}

TEST_P(ReduceByKey, TakesNoKeyAsAMarker) {
  const Buffer keys = upload(items_of(Words(100003, 0))), in = upload(items_of(Words(100003, 2)));
  const Buffer out = output(STRAKE_U32, 3);
  strake_reduce_by_key_args args = args_of(100003, keys.view(), in.view(), out.view());
  args.out_keys[0] = out.view(1);
  args.count = out.view(2);
  args.capacity = 1;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(items_of({200006, 0, 1})));
}

TEST_P(ReduceByKeyPaths, EncodesRunLengths) {
  for (const size_t n : {1, 1024, 4096, 70001, 2200000})
    for (const size_t longest : {1, 6, 2000, 100000}) {
      if (n > kCount && (longest != 6 || (GetParam() != "cuda" && GetParam() != "cpu"))) continue;
      const Bounds bounds = runs_up_to(n, longest);
      const Items items = keys_of(bounds);
      const Buffer keys = upload(items, n % 3 * 4), out = output(STRAKE_U32, n);
      strake_reduce_by_key_args args = args_of(n, keys.view(), one(), out.view());
      args.out_keys[0] = keys.view();
      ASSERT_TRUE(succeeds(run(args)));
      ASSERT_TRUE(out.holds(padded(lengths_of(bounds), n))) << n << ", " << longest;
      ASSERT_TRUE(keys.holds(over(items, firsts(items, bounds)))) << n << ", " << longest;
    }
}

TEST_P(ReduceByKey, SumsARepeatedValueFromInitAndWrapsAsItsAccumulatorDoes) {
  const Bounds bounds = runs_up_to(kCount, 9000);
  const Buffer keys = upload(keys_of(bounds, STRAKE_U8)), init = upload(numbers(STRAKE_I8, {5}));
  const Buffer out = output(STRAKE_F64, kCount);
  const int8_t value = -7;
  strake_reduce_by_key_args args =
      args_of(kCount, keys.view(), strake_value(STRAKE_I8, &value), out.view());
  args.init = init.view();
  args.accumulator = STRAKE_I16;
  ASSERT_TRUE(succeeds(run(args)));
  const Items lengths = lengths_of(bounds);
  const Items sums =
      tabulate(STRAKE_I16, lengths.count(), [&](size_t run) { return 5 - 7 * lengths.get(run); });
  EXPECT_TRUE(out.holds(padded(convert(sums, STRAKE_F64), kCount)));
}

TEST_P(ReduceByKey, PutsBothZerosInOneRunAndNansInRunsByTheirBits) {
  for (const strake_type type : {STRAKE_F32, STRAKE_F16}) {
    Items items = numbers(type, {-0.0, 0.0, 0.0, 1, kNan, kNan, kNan});
    items.at(6)[0] ^= 1;
    const Buffer keys = upload(items), out = output(STRAKE_U32, 7), out_keys = output(type, 7);
    strake_reduce_by_key_args args = args_of(7, keys.view(), one(), out.view());
    args.out_keys[0] = out_keys.view();
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(padded(items_of({3, 1, 2, 1}), 7)));
    EXPECT_TRUE(out_keys.holds(padded(firsts(items, {0, 3, 4, 6, 7}), 7)));
  }
}

// The keys and the input are fields of one struct, as the outputs are of another.
TEST_P(ReduceByKey, MapsStridedFieldsBySeveralKeys) {
  Words rows, expected;
  Random random(1);
  uint32_t a = 0, b = 0;
  for (uint32_t i = 0; i < kCount; i++) {
    const size_t change = i ? random.below(12) : 0;
    a += change == 0;
    b += change == 1;
    rows.insert(rows.end(), {a, b, uint32_t(random.next())});
    if (change < 2) expected.insert(expected.end(), {b, 0, i});
    expected.end()[-2] += rows.back() ^ i;
  }
  const Buffer in = upload(items_of(rows)), out = output(STRAKE_U32, 3 * kCount);
  strake_reduce_by_key_args args = args_of(kCount, in.every(3), in.every(3, 2), out.every(3, 1));
  args.source = "uint32_t mix(uint32_t x, uint64_t i) { return x ^ i; }";
  args.map = "mix";
  args.in[1] = strake_index();
  args.keys[1] = in.every(3, 1);
  args.out_keys[0] = strake_discard();
  args.out_keys[1] = out.every(3);
  args.starts = out.every(3, 2);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(padded(items_of(expected), 3 * kCount)));
}

// It is neither symmetric nor reflexive, and holds only of neighbours.
constexpr const char *kFollows = "bool follows(uint32_t a, uint32_t b) { return b == a + 1; }";

Items counting_keys(const Bounds &bounds) {
  Words keys;
  for (size_t run = 0; run < count_of(bounds); run++)
    for (size_t i = bounds[run]; i < bounds[run + 1]; i++) keys.push_back(uint32_t(i - run));
  return items_of(keys);
}

TEST_P(ReduceByKey, AsksEqualOfEachItemAndTheOneBefore) {
  for (const size_t longest : {1, 9, 5000}) {
    const Bounds bounds = runs_up_to(kCount, longest);
    const Buffer keys = upload(counting_keys(bounds));
    strake_reduce_by_key_args args = args_of(kCount, keys.view(), one(), keys.view());
    args.source = kFollows;
    args.equal = "follows";
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(keys.holds(over(counting_keys(bounds), lengths_of(bounds)))) << longest;
  }
}

TEST_P(ReduceByKey, PassesEqualAllTheEarlierKeysFirstAndTakesAnIndexAsOne) {
  const Buffer keys = upload(tabulate(STRAKE_F16, 3000, [](size_t i) { return i < 1500; }));
  const Buffer out = output(STRAKE_U32, 4), out_keys = output(STRAKE_I16, 4);
  strake_reduce_by_key_args args = args_of(3000, strake_index(), one(), out.view());
  args.source =
      "bool same(uint64_t i, float a, uint64_t j, float b) { return j % 1000 && a == b; }";
  args.equal = "same";
  args.keys[1] = keys.view();
  args.out_keys[0] = out_keys.view();
  args.capacity = 4;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(items_of({1000, 500, 500, 1000})));
  EXPECT_TRUE(out_keys.holds(numbers(STRAKE_I16, {0, 1000, 1500, 2000})));
}

TEST_P(ReduceByKey, AScanByKeyTakesEqualAndWithoutItTellsTheZerosApart) {
  const Operator op = sum(STRAKE_F32);
  const Bounds bounds = runs_up_to(kCount, 300);
  const Items items = op.make_input(op.type, kCount, 1);
  const Buffer keys = upload(counting_keys(bounds)), in = upload(items);
  const Buffer out = output(op.type, kCount);
  strake_scan_args args = scan_args(kCount, {in.view()}, out.view());
  args.source = kFollows;
  args.equal = "follows";
  EXPECT_TRUE(invalid(run(args), "equal"));
  args.keys = keys.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(scan_segments(op, items, by_keys(bounds), nullptr).inclusive));
  args.equal = "missing";
  EXPECT_TRUE(invalid(run(args), "equal"));

  const Buffer zeros = upload(numbers(STRAKE_F32, {0.0, 0.0, -0.0}));
  const Buffer ones = upload(numbers(STRAKE_F32, {1, 1, 1}));
  args = scan_args(3, {ones.view()}, ones.view());
  args.keys = zeros.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(ones.holds(numbers(STRAKE_F32, {1, 2, 1})));
}

TEST_P(ReduceByKeyPaths, CountsRunsPastTheCapacityButDoesNotStoreThem) {
  const Operator op = sum(STRAKE_F32);
  const Bounds bounds = joined({runs_up_to(8192, 1), runs_up_to(30000, 9)});
  const size_t n = bounds.back(), runs = count_of(bounds);
  const Items key_items = keys_of(bounds), items = op.make_input(op.type, n, 1);
  const Items totals = totals_of(op, items, bounds);
  const Buffer keys = upload(key_items), in = upload(items);
  for (const size_t room :
       std::initializer_list<size_t>{0, 1, 1024, 8192, runs - 1, runs, runs + 1}) {
    const Buffer out = output(op.type, room), out_keys = output(STRAKE_U32, room);
    const Buffer count = output(STRAKE_U16, 1);
    strake_reduce_by_key_args args = args_of(n, keys.view(), in.view(), out.view());
    args.out_keys[0] = out_keys.view();
    args.count = count.view();
    args.capacity = room;
    args.has_capacity = true;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(padded(totals, room, room))) << room;
    EXPECT_TRUE(out_keys.holds(padded(firsts(key_items, bounds), room, room))) << room;
    EXPECT_TRUE(count.holds(numbers(STRAKE_U16, {Number(runs)}))) << room;
  }
}

TEST_P(ReduceByKey, StopsAtALimitThatIsItsOwnCountAndShowsAnOperatorNoMore) {
  const Bounds all = runs_up_to(kCount, 500);
  const Buffer keys = upload(keys_of(all));
  for (const int value : {-1, 0, 1, 1024, 8192, 8193, int{kCount}, int{kCount} + 1}) {
    const auto n = size_t(std::clamp<int>(value, 0, kCount));
    std::vector<size_t> lengths;
    for (size_t run = 0; all[run] < n; run++)
      lengths.push_back(std::min(all[run + 1], n) - all[run]);
    const Tripwire wire(target(), kCount, 0, n);
    const strake_scan_args wired = wire.args();
    const Buffer count = upload(numbers(STRAKE_I32, {Number(value)}));
    const Buffer out = output(Tripwire::type(), kCount);
    strake_reduce_by_key_args args = args_of(kCount, keys.view(), wired.in[0], out.view());
    args.source = wired.source;
    args.op = wired.op;
    args.count = args.limit = count.view();
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(padded(Tripwire::sums(lengths), kCount))) << value;
    EXPECT_TRUE(count.holds(numbers(STRAKE_I32, {Number(lengths.size())}))) << value;
    EXPECT_TRUE(wire.is_quiet()) << value;
  }
}

TEST_P(ReduceByKey, CountsNoRunsInNoItems) {
  const strake_view null = strake_array(STRAKE_U32, nullptr);
  strake_reduce_by_key_args args = args_of(0, null, one(), null);
  EXPECT_TRUE(succeeds(run(args)));
  int8_t count = 9;
  args.count = strake_result(STRAKE_I8, &count);
  EXPECT_TRUE(succeeds(run(args)));
  EXPECT_EQ(count, 0);
}

TEST_P(ReduceByKey, ChecksItsArgumentsBeforeItWrites) {
  const Buffer items = output(STRAKE_U32, 1500);
  const strake_view keys = items.view(), in = items.view(300), out = items.view(600);
  const auto spare = [&](strake_type type) { return strake_array(type, items.at(900)); };
  const auto run_with = [&](auto strake_reduce_by_key_args::*field, auto value) {
    strake_reduce_by_key_args args = args_of(300, keys, in, out);
    if constexpr (std::is_array_v<std::remove_reference_t<decltype(args.*field)>>)
      std::copy(value.begin(), value.end(), args.*field);
    else
      args.*field = value;
    return run(args);
  };
  using Args = strake_reduce_by_key_args;
  using Views = std::vector<strake_view>;
  EXPECT_TRUE(invalid(strake_reduce_by_key(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(run_with(&Args::keys, Views{{}}), "keys[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::keys, Views{one()}), "keys[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::keys, Views{keys, {}, keys}), "keys[2]"));
  EXPECT_TRUE(
      unsupported(run_with(&Args::keys, Views{spare(define_type("huge", 513, 1))}), "keys[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::in, Views{{}}), "in[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::in, Views{in, in}), "in[1]"));
  EXPECT_TRUE(invalid(run_with(&Args::out_keys, Views{spare(STRAKE_I32)}), "out_keys[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::out_keys, Views{keys, spare(STRAKE_U32)}), "out_keys[1]"));
  EXPECT_TRUE(invalid(run_with(&Args::out_keys, Views{out}), "out_keys[0]"));
  EXPECT_TRUE(invalid(run_with(&Args::out, strake_view{}), "out"));
  EXPECT_TRUE(invalid(run_with(&Args::out, items.view(301)), "out"));
  EXPECT_TRUE(invalid(run_with(&Args::out, items.every(0, 600)), "out"));
  EXPECT_TRUE(invalid(run_with(&Args::starts, keys), "starts"));
  EXPECT_TRUE(invalid(run_with(&Args::starts, spare(STRAKE_U8)), "starts"));
  EXPECT_TRUE(invalid(run_with(&Args::count, spare(STRAKE_F32)), "count"));
  for (const strake_view taken : {keys, in, out})
    EXPECT_TRUE(invalid(run_with(&Args::count, taken), "count"));
  EXPECT_TRUE(invalid(run_with(&Args::init, out), "init"));
  EXPECT_TRUE(invalid(run_with(&Args::limit, out), "limit"));
  EXPECT_TRUE(invalid(run_with(&Args::equal, "missing"), "equal"));
  EXPECT_TRUE(invalid(run_with(&Args::op, "missing"), "op"));
  EXPECT_TRUE(items.is_poison());
}

}  // namespace
}  // namespace strake_test
