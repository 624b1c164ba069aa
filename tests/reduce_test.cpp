// Reductions: whole, for each row, and for each segment between offsets.
#include <cmath>

#include "support/segment_checks.h"

namespace strake_test {
namespace {

constexpr ScanForm kNoInit{};
constexpr ScanForm kWithInit{false, true};

// To the host and to memory in turn, and at each alignment.
std::vector<SegmentedCase> in_turn(const std::vector<Segments> &all) {
  std::vector<SegmentedCase> cases;
  for (size_t i = 0; i < all.size(); i++)
    cases.push_back({all[i], i % 2 ? Totals::kOnHost : Totals::kInMemory, i % 3, i % 5});
  return cases;
}

std::vector<SegmentedCase> edge_wholes(size_t item_size) {
  std::vector<Segments> all;
  for (const size_t n : edge_sizes(item_size)) all.push_back(whole(n));
  return in_turn(all);
}

std::vector<SegmentedCase> uneven_offsets(size_t item_size) {
  std::vector<Segments> all = {by_offsets({0}), by_offsets(empty_segments(3000))};
  for (const Bounds &bounds : uneven_bounds(item_size)) all.push_back(by_offsets(bounds));
  return in_turn(all);
}

class Reduce : public PolicyTest {};
RUN_ON(Reduce, all_specs());

TEST_P(Reduce, EdgeSizesOfF32) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), kNoInit, edge_wholes(4)));
}

TEST_P(Reduce, EdgeSizesOf12ByteStructs) {
  EXPECT_TRUE(reduces(target(), scramble(12), kWithInit, edge_wholes(12)));
}

TEST_P(Reduce, BuiltInOperatorsAndTheirIdentities) {
  for (const Operator &op : {sum(STRAKE_U8), builtin(STRAKE_I16, "max"), builtin(STRAKE_U32, "&"),
                             builtin(STRAKE_I64, "*"), builtin(STRAKE_F64, "min")})
    EXPECT_TRUE(
        reduces(target(), op, kNoInit, in_turn({whole(0), whole(1), whole(1027), whole(150001)})));
}

TEST_P(Reduce, TheAccumulatorIsTheTypeOfOutUnlessSet) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_I64), {false, false, false, STRAKE_I8},
                      in_turn({whole(70001), whole(70001)})));
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F64), {false, true, false, STRAKE_F16, STRAKE_F32},
                      in_turn({whole(70001), whole(70001)})));
}

// The items' sizes differ so much that a sum in doubles rounds, and so shows its order.
TEST_P(Reduce, FloatsIntoADoubleSum) {
  Random random(3);
  const Items floats = tabulate(STRAKE_F32, 300007, [&](size_t) {
    return std::ldexp(Number(random.below(1 << 24)) - (1 << 23), int(random.below(60)));
  });
  const auto total_of = [&](const Items &items) {
    const Buffer in = upload(items);
    double total = 0;
    strake_scan_args args = scan_args(items.count(), {in.view()}, {});
    args.total = strake_result(STRAKE_F64, &total);
    require(run(reduce_args(args)));
    return total;
  };
  EXPECT_EQ(total_of(floats), total_of(convert(floats, STRAKE_F64)));
}

TEST_P(Reduce, NarrowItemsIntoAWideSum) {
  constexpr size_t kCount = 300007;
  const Items items = random_bits(STRAKE_U8, kCount, 1);
  const Buffer in = upload(items);
  int64_t expected = 0, total = 0;
  for (const uint8_t byte : items.bytes()) expected += (byte - 200) * int64_t{0x100FFFFF1};
  strake_scan_args args = scan_args(kCount, {in.view()}, {});
  args.source = "int64_t spread(int byte) { return (byte - 200) * 0x100FFFFF1; }";
  args.map = "spread";
  args.total = strake_result(STRAKE_I64, &total);
  ASSERT_TRUE(succeeds(run(reduce_args(args))));
  EXPECT_EQ(total, expected);
}

TEST_P(Reduce, Rows) {
  std::vector<Segments> all = {rows(0, 3)};
  for (const size_t length : {1, 3, 4, 31, 32, 1000, 1024, 4097, 8192, 40001, 65536})
    for (const size_t rest : {size_t{0}, length / 3})
      all.push_back(rows((2 + 20000 / length) * length + rest, length));
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), kNoInit, in_turn(all)));
  EXPECT_TRUE(reduces(target(), scramble(12), kWithInit,
                      {{rows(20001, 100), Totals::kBackwardsInMemory}, {rows(20001, 9000)}}));
}

// A GPU gives each of these a block.
TEST_P(Reduce, ManyLongRowsIntoAWiderAccumulator) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), {false, true, false, STRAKE_BF16},
                      {{rows(300 * 2501 + 3, 2501), Totals::kBackwardsInMemory}}));
}

TEST_P(Reduce, Offsets) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), kNoInit, uneven_offsets(4)));
  EXPECT_TRUE(reduces(target(), scramble(12), kWithInit, uneven_offsets(12)));
}

TEST_P(Reduce, FewOffsetsOfASmallInput) {
  const std::vector<SegmentedCase> cases = small_offsets();
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), kNoInit, cases));
  EXPECT_TRUE(reduces(target(), scramble(12), kWithInit, cases));
}

TEST_P(Reduce, GivesTheBitsOfTheScansTotal) {
  constexpr size_t kCount = 100001;
  const Operator op = sum(STRAKE_F32);
  const Buffer in = upload(op.make_input(op.type, kCount, 1));
  const Buffer out = output(op.type, kCount);
  for (const Segments &test :
       {whole(kCount), rows(kCount, 1000), by_offsets(random_bounds(kCount, 30000))}) {
    const PlacedSegments segments(target(), test);
    Items scanned = poison(op.type, test.bounds.size() - 1);
    Items reduced = tabulate(op.type, scanned.count(), [](size_t) { return 0; });
    strake_scan_args args = scan_args(op, kCount, in.view(), out.view());
    segments.restart(args);
    args.total = strake_result(op.type, scanned.at(0));
    ASSERT_TRUE(succeeds(run(args)));
    args.total = strake_result(op.type, reduced.at(0));
    ASSERT_TRUE(succeeds(run(reduce_args(args))));
    EXPECT_TRUE(same(reduced, scanned));
  }
}

TEST_P(Reduce, MapsSeveralInputsAndCarriesInMemory) {
  constexpr size_t kCount = 20001;
  const Buffer a = upload(tabulate(STRAKE_I16, kCount, [](size_t i) { return i % 7; }), 2);
  const Buffer carry = upload(numbers(STRAKE_I64, {5}));
  Number products = 0;
  for (size_t i = 0; i < kCount; i++) products += (kCount - 1 - i) % 7 * i;
  strake_scan_args args = scan_args(kCount, {a.every(-1, kCount - 1), strake_index()}, {});
  args.source = "int64_t product(int a, int64_t i) { return a * i; }";
  args.map = "product";
  args.init = args.total = carry.view();
  for (int call = 0; call < 3; call++) ASSERT_TRUE(succeeds(run(reduce_args(args))));
  EXPECT_TRUE(carry.holds(numbers(STRAKE_I64, {5 + 3 * products})));
}

// So many that a GPU's blocks each take several tiles. That is too many for the oracle, so the
// bits are compared with the scan's.
TEST_P(Reduce, KeepsTheOrderOverLongChunks) {
  const size_t n = on_gpu() ? 0x1B6DB6DB : 0x36DB6D;
  float reduced = 0, scanned = 1;
  strake_scan_args args = scan_args(n, {strake_index()}, {});
  args.source =
      "float item(uint32_t i) { return (int)(i * i * 2654435761u); }"
      "void drop(float prefix, uint32_t i) {}";
  args.map = "item";
  args.accumulator = STRAKE_F32;
  args.total = strake_result(STRAKE_F32, &reduced);
  ASSERT_TRUE(succeeds(run(reduce_args(args))));
  args.finish = "drop";
  args.total = strake_result(STRAKE_F32, &scanned);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(reduced, scanned);
}

class CudaReduce : public PolicyTest {};
RUN_ON(CudaReduce, specs_of("cuda"));

// The last two are too large for registers.
TEST_P(CudaReduce, StructsOfEverySize) {
  for (const size_t size : {3, 24, 100, 512})
    EXPECT_TRUE(reduces(target(), scramble(size), kNoInit,
                        {{whole(1)}, {whole(1023)}, {whole(90111), Totals::kOnHost}}));
}

TEST_P(CudaReduce, MapsLargeItemsAndValues) {
  constexpr size_t kCount = 20011, kWords = 32;
  const Items words = tabulate(STRAKE_U32, kCount * kWords, [](size_t i) { return i; });
  const strake_type record = define_type("record", 4 * kWords, 4);
  const Buffer in = upload(words);
  uint64_t total = 0;
  strake_scan_args args =
      scan_args(kCount, {strake_array(record, in.data()), strake_value(record, words.at(0))}, {});
  args.source =
      "typedef struct { uint32_t word[32]; } record;"
      "uint64_t f(record a, record b) { return a.word[5] * b.word[2]; }";
  args.map = "f";
  args.total = strake_result(STRAKE_U64, &total);
  ASSERT_TRUE(succeeds(run(reduce_args(args))));
  EXPECT_EQ(total, kWords * kCount * (kCount - 1) + 10 * kCount);
}

class ReducePaths : public PolicyTest {};
RUN_ON(ReducePaths, scan_path_specs());

TEST_P(ReducePaths, ManyTiles) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), kNoInit,
                      in_turn({whole(70001), whole(1200001), whole(70001)})));
}

}  // namespace
}  // namespace strake_test
