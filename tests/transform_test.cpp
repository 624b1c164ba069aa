#include <cstring>

#include "support/checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 10007;

Items ramp(strake_type type, size_t n, Number step = 1, Number first = 0) {
  return tabulate(type, n, [&](size_t i) { return first + step * Number(i); });
}

class TransformPaths : public PolicyTest {
 protected:
  AssertionResult subtracts(strake_type type, size_t n, const std::vector<size_t> &offsets) const {
    const Items a = random_bits(type, n, n);
    const Items b = random_bits(type, n, ~n);
    return transforms(target(), "uint64_t minus(uint64_t a, uint64_t b) { return a - b; }", "minus",
                      {a, b}, {tabulate(type, n, [&](size_t i) { return a.get(i) - b.get(i); })},
                      offsets);
  }
};
RUN_ON(TransformPaths, transform_path_specs());

TEST_P(TransformPaths, EdgeSizes) {
  for (const strake_type type : {STRAKE_U8, STRAKE_U32, STRAKE_U64})
    for (const size_t n : edge_sizes(strake_type_size(type)))
      if (n < 70000) {
        ASSERT_TRUE(subtracts(type, n, {}));
      }
}

TEST_P(TransformPaths, IndependentOffsets) {
  for (size_t offsets = 0; offsets < 64; offsets++)
    ASSERT_TRUE(subtracts(STRAKE_U32, 1027, {offsets % 4, offsets / 4 % 4, offsets / 16}));
}

TEST_P(TransformPaths, SeededRandomSizesAndOffsets) {
  Random random(1);
  for (const strake_type type : {STRAKE_U8, STRAKE_U16, STRAKE_U64})
    for (int round = 0; round < 20; round++) {
      const size_t n = random.below(size_t{4} << random.below(16));
      ASSERT_TRUE(subtracts(type, n, {random.below(16), random.below(16), random.below(16)}));
    }
}

TEST_P(TransformPaths, ManyMegabytes) {
  EXPECT_TRUE(subtracts(STRAKE_U64, kMiB + 3, {}));
  EXPECT_TRUE(subtracts(STRAKE_U32, 2 * kMiB + 3, {1, 2, 3}));
}

class Transform : public PolicyTest {};
RUN_ON(Transform, all_specs());

TEST_P(Transform, SaxpyInPlaceReadsEachNewValue) {
  const Buffer x = upload(ramp(STRAKE_F32, kCount));
  const Buffer y = upload(ramp(STRAKE_F32, kCount, 0, 5), 4);
  float a = 0;
  const strake_transform_args args =
      transform_args(kCount, "float saxpy(float a, float x, float y) { return a * x + y; }",
                     "saxpy", {strake_value(STRAKE_F32, &a), x.view(), y.view()}, {y.view()});
  for (const float next : {2.0F, 0.5F, -7.0F}) {
    a = next;
    ASSERT_TRUE(succeeds(run(args)));
  }
  a = 1000;
  EXPECT_TRUE(y.holds(ramp(STRAKE_F32, kCount, -4.5, 5)));
}

TEST_P(Transform, InPlaceMayChangeTheType) {
  const Buffer data = upload(ramp(STRAKE_I32, kCount, -3));
  ASSERT_TRUE(succeeds(run(transform_args(kCount, nullptr, nullptr, {data.view()},
                                          {strake_array(STRAKE_F32, data.data())}))));
  EXPECT_TRUE(data.holds(ramp(STRAKE_F32, kCount, -3)));
}

TEST_P(Transform, AcceptsNoItemsAtNull) {
  const strake_view none = strake_array(STRAKE_I32, nullptr);
  EXPECT_TRUE(succeeds(run(transform_args(0, "int f(int x) { return x; }", "f", {none}, {none}))));
}

TEST_P(Transform, NeedsNoInput) {
  EXPECT_TRUE(transforms(target(), "int seven(void) { return 7; }", "seven", {},
                         {ramp(STRAKE_I32, kCount, 0, 7)}));
}

TEST_P(Transform, ConvertsAnIndexOrAValue) {
  const Buffer out = output(STRAKE_F32, kCount, 4);
  ASSERT_TRUE(
      succeeds(run(transform_args(kCount, nullptr, nullptr, {strake_index()}, {out.view()}))));
  EXPECT_TRUE(out.holds(ramp(STRAKE_F32, kCount)));

  const Items value = numbers(STRAKE_F16, {-1.5});
  ASSERT_TRUE(succeeds(run(transform_args(kCount, nullptr, nullptr,
                                          {strake_value(STRAKE_F16, value.at(0))}, {out.view()}))));
  EXPECT_TRUE(out.holds(ramp(STRAKE_F32, kCount, 0, -1.5)));
}

TEST_P(Transform, ReadsStridesOfAnySign) {
  const Buffer in = upload(ramp(STRAKE_I32, 3 * kCount, 1, 10));
  for (const int64_t step : {3, 1, 0, -1, -3}) {
    const size_t first = step < 0 ? 3 * kCount - 1 : 2;
    const Buffer out = output(STRAKE_I32, kCount);
    ASSERT_TRUE(succeeds(
        run(transform_args(kCount, nullptr, nullptr, {in.every(step, first)}, {out.view()}))));
    EXPECT_TRUE(out.holds(ramp(STRAKE_I32, kCount, step, first + 10))) << "step " << step;
  }
}

TEST_P(Transform, WritesStridesOfAnySignAndLeavesTheGaps) {
  const Buffer in = upload(ramp(STRAKE_I16, kCount));
  for (const int64_t step : {3, -1, -2}) {
    const int64_t first = step < 0 ? 3 * kCount - 1 : 1;
    Items expected = poison(STRAKE_I16, 3 * kCount);
    for (int64_t i = 0; i < int64_t{kCount}; i++) expected.set(first + i * step, i);
    const Buffer out = output(STRAKE_I16, 3 * kCount);
    ASSERT_TRUE(succeeds(
        run(transform_args(kCount, nullptr, nullptr, {in.view()}, {out.every(step, first)}))));
    EXPECT_TRUE(out.holds(expected)) << "step " << step;
  }
}

TEST_P(Transform, FieldsOfOneArrayMayInterleave) {
  const Buffer rows = upload(ramp(STRAKE_I32, 3 * kCount));
  const char *source = "void f(int x, int *twice, int *minus) { *twice = 2 * x; *minus = -x; }";
  ASSERT_TRUE(succeeds(run(transform_args(kCount, source, "f", {rows.every(3, 1)},
                                          {rows.every(3, 0), rows.every(3, 2)}))));
  EXPECT_TRUE(rows.holds(tabulate(STRAKE_I32, 3 * kCount, [](size_t i) {
    const int factors[] = {2, 1, -1};
    return factors[i % 3] * int64_t(i - i % 3 + 1);
  })));
}

TEST_P(Transform, ReadsAllInputsBeforeWritingInPlace) {
  const Buffer a = upload(ramp(STRAKE_I32, kCount));
  const Buffer b = upload(ramp(STRAKE_I32, kCount, -2), 4);
  const char *source = "void swap(int a, int b, int *x, int *y) { *x = b; *y = a; }";
  ASSERT_TRUE(succeeds(
      run(transform_args(kCount, source, "swap", {a.view(), b.view()}, {a.view(), b.view()}))));
  EXPECT_TRUE(a.holds(ramp(STRAKE_I32, kCount, -2)));
  EXPECT_TRUE(b.holds(ramp(STRAKE_I32, kCount)));
}

TEST_P(Transform, GathersThroughAPointer) {
  const Buffer table = upload(ramp(STRAKE_F64, 256, 0.5));
  const Items keys = random_bits(STRAKE_U8, kCount, 1);
  const Buffer in = upload(keys);
  const Buffer out = output(STRAKE_F64, kCount);
  ASSERT_TRUE(succeeds(run(transform_args(
      kCount, "double look_up(const double *table, uint8_t key) { return table[key]; }", "look_up",
      {strake_pointer(STRAKE_F64, table.data()), in.view()}, {out.view()}))));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_F64, kCount, [&](size_t i) { return keys.get(i) / 2; })));
}

TEST_P(Transform, ParallelForVisitsEachIndexOnce) {
  for (const size_t n : {1, 33, 4097, 300001}) {
    const Buffer visits = upload(ramp(STRAKE_U32, n));
    ASSERT_TRUE(succeeds(
        run(transform_args(n, "void visit(uint64_t i, uint32_t *visits) { visits[i]++; }", "visit",
                           {strake_index(), strake_pointer(STRAKE_U32, visits.data())}, {}))));
    EXPECT_TRUE(visits.holds(ramp(STRAKE_U32, n, 1, 1)));
  }
}

TEST_P(Transform, EightInputsAndFourOutputsOfMixedTypes) {
  const char *source = R"(
      void mix(int8_t a, uint16_t b, int32_t c, int64_t d, float e, double f, float g, float h,
               uint8_t *w, int64_t *x, double *y, float *z) {
        *w = (uint8_t)(a + b);
        *x = c - d;
        *y = e - f;
        *z = g - h;
      })";
  const std::vector<strake_type> types = {STRAKE_I8,  STRAKE_U16, STRAKE_I32, STRAKE_I64,
                                          STRAKE_F32, STRAKE_F64, STRAKE_F16, STRAKE_BF16};
  Random random(2);
  std::vector<Items> in;
  in.reserve(types.size());
  for (const strake_type type : types)
    in.push_back(tabulate(type, kCount, [&](size_t) { return random.below(200); }));
  const auto pair = [&](strake_type type, size_t k, int sign) {
    return tabulate(type, kCount, [&](size_t i) { return in[k].get(i) + sign * in[k + 1].get(i); });
  };
  const std::vector<Items> expected = {pair(STRAKE_U8, 0, 1), pair(STRAKE_I64, 2, -1),
                                       pair(STRAKE_F64, 4, -1), pair(STRAKE_F16, 6, -1)};
  EXPECT_TRUE(transforms(target(), source, "mix", in, expected));
  EXPECT_TRUE(
      transforms(target(), source, "mix", in, expected, {1, 2, 3, 1, 0, 1, 5, 7, 9, 1, 0, 3}));
}

TEST_P(Transform, WhenLeavesOtherItemsAloneAndSkipsTheFunction) {
  const char *source = R"(
      bool divides(int a, int b) { return b != 0 && a >= 0; }
      int quotient(int a, int b) { return a / b; })";
  Random random(3);
  const Items divisors = tabulate(STRAKE_I32, kCount, [&](size_t) { return random.below(3); });
  Items expected = poison(STRAKE_I16, kCount);
  for (size_t i = 0; i < kCount; i++)
    if (divisors.get(i) != 0) expected.set(i, Number(i) / divisors.get(i));
  const Buffer a = upload(ramp(STRAKE_I32, kCount));
  for (const size_t offset : {0, 1}) {
    const Buffer b = upload(divisors, 4 * offset);
    const Buffer out = output(STRAKE_I16, kCount, 6 * offset);
    strake_transform_args args =
        transform_args(kCount, source, "quotient", {a.view(), b.view()}, {out.view()});
    args.when = "divides";
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(expected));
  }
}

TEST_P(Transform, WhenGuardsAPlainCopyAndAParallelFor) {
  const char *source = R"(
      bool odd(uint64_t i, int32_t *data) { return data && i % 2; }
      void negate(uint64_t i, int32_t *data) { data[i] = -data[i]; })";
  const Buffer data = upload(ramp(STRAKE_I32, kCount, 0, 9));
  strake_transform_args args =
      transform_args(kCount, source, nullptr,
                     {strake_index(), strake_pointer(STRAKE_I32, data.data())}, {data.view()});
  args.when = "odd";
  ASSERT_TRUE(succeeds(run(args)));
  args.fn = "negate";
  args.out[0] = {};
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(data.holds(
      tabulate(STRAKE_I32, kCount, [](size_t i) { return i % 2 == 1 ? -int64_t(i) : 9; })));
}

TEST_P(Transform, StructsOfOddSizes) {
  for (const size_t size : {3, 12, 16, 20, 24, 32, 64, 100, 255}) {
    const Operator op = scramble(size);
    const Items a = random_bits(op.type, 3001, 1);
    const Items b = random_bits(op.type, 3001, 2);
    Items expected(op.type, 3001);
    for (size_t i = 0; i < 3001; i++) op.combine(a.at(i), b.at(i), expected.at(i));
    EXPECT_TRUE(transforms(target(), op.source.c_str(), "scramble", {a, b}, {expected}));
    EXPECT_TRUE(transforms(target(), op.source.c_str(), "scramble", {a, b}, {expected}, {1, 0, 3}));
  }
}

// Long stretches pass the test and a few items fail it, since a GPU stores such stretches together.
TEST_P(Transform, WhenLeavesSomeStructsAlone) {
  const Operator op = scramble(12);
  const Items items = random_bits(op.type, 5001, 1);
  Items expected = poison(op.type, 5001);
  for (size_t i = 0; i < 5001; i++)
    if (i % 701) std::memcpy(expected.at(i), items.at(i), 12);
  const std::string source =
      op.source + "bool keeps(" + strake_type_name(op.type) + " x, uint64_t i) { return i % 701; }";
  const Buffer in = upload(items), out = output(op.type, 5001);
  strake_transform_args args =
      transform_args(5001, source.c_str(), nullptr, {in.view(), strake_index()}, {out.view()});
  args.when = "keeps";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(expected));
}

TEST_P(Transform, CopiesTheLargestAndTheMostAlignedStruct) {
  const Items pages = random_bits(define_type("page", STRAKE_MAX_TYPE_SIZE, 8), 70, 1);
  EXPECT_TRUE(transforms(target(), "typedef struct { uint64_t words[512]; } page;", nullptr,
                         {pages}, {pages}, {1, 0}));
  const Items lines = random_bits(define_type("line", 128, STRAKE_MAX_TYPE_ALIGN), 70, 2);
  EXPECT_TRUE(transforms(target(),
                         "typedef struct __attribute__((aligned(128))) { int words[32]; } line;",
                         nullptr, {lines}, {lines}, {1, 0}));
}

// On cuda such a struct is copied by a loop. A pointer into a table needs a second compile.
TEST_P(Transform, TakesAStructValueUpToTheLimit) {
  constexpr size_t kEntries = STRAKE_MAX_VALUE_BYTES / 4;
  const Items entries = random_bits(STRAKE_U32, kEntries, 1);
  // A host value need not be aligned.
  Bytes unaligned(STRAKE_MAX_VALUE_BYTES + 1);
  std::memcpy(&unaligned[1], entries.at(0), STRAKE_MAX_VALUE_BYTES);
  const strake_view table =
      strake_value(define_type("table", STRAKE_MAX_VALUE_BYTES, 4), &unaligned[1]);
  const char *source = R"(
      typedef struct { uint32_t entries[512]; } table;
      uint32_t entry(table t, uint64_t i) { return t.entries[i]; })";
  const Buffer out = output(STRAKE_U32, kEntries);
  ASSERT_TRUE(succeeds(
      run(transform_args(kEntries, source, "entry", {table, strake_index()}, {out.view()}))));
  EXPECT_TRUE(out.holds(entries));
}

}  // namespace
}  // namespace strake_test
