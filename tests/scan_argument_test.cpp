// A scan's optional arguments, and the views it takes.
#include "support/checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 50021;

class Scan : public PolicyTest {};
RUN_ON(Scan, all_specs());

TEST_P(Scan, EveryCombinationOfExclusiveInitAndTotal) {
  for (const bool exclusive : {false, true})
    for (const bool init : {false, true})
      for (const bool total : {false, true})
        EXPECT_TRUE(scans(target(), sum(STRAKE_F32), {exclusive, init, total},
                          {{0}, {1}, {7}, {4096}, {kCount, 1, 2}, {kCount, 0, 0, true}}))
            << "exclusive " << exclusive << ", init " << init << ", total " << total;
}

TEST_P(Scan, FortyMegabytesOfFloats) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_F32), kInclusive, {{10 * kMiB + 1}, {kMiB + 1, 1, 3}}));
}

TEST_P(Scan, MixedTypes) {
  const std::vector<ScanCase> cases = {{1}, {1027, 1, 3}, {kCount}, {200003, 5, 1}};
  EXPECT_TRUE(scans(target(), sum(STRAKE_I64), {true, true, true, STRAKE_I8, 0}, cases));
  EXPECT_TRUE(scans(target(), sum(STRAKE_U8), {false, false, false, STRAKE_U64, 0}, cases));
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), {false, true, true, STRAKE_F16, STRAKE_F32}, cases));
  EXPECT_TRUE(
      scans(target(), sum(STRAKE_I16), {false, false, false, STRAKE_U32, STRAKE_F64}, cases));
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), {false, false, false, STRAKE_F32, STRAKE_I32},
                    {{kCount, 1, 0, true}}));
}

TEST_P(Scan, InPlaceReadsBeforeItWrites) {
  const Buffer data = upload(numbers(STRAKE_I32, {7, 2, 9, 4}));
  const int32_t init = 10;
  strake_scan_args args = scan_args(4, {data.view()}, data.view());
  args.exclusive = true;
  args.init = strake_value(STRAKE_I32, &init);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(data.holds(numbers(STRAKE_I32, {10, 17, 19, 28})));
}

TEST_P(Scan, TheAccumulatorIsNotTakenFromInit) {
  const Buffer in = upload(numbers(STRAKE_I64, {5e9, 1, 1}));
  const Buffer out = output(STRAKE_I64, 3);
  const int32_t zero = 0;
  strake_scan_args args = scan_args(3, {in.view()}, out.view());
  args.exclusive = true;
  args.init = strake_value(STRAKE_I32, &zero);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I64, {0, 5000000000, 5000000001})));
}

TEST_P(Scan, InitAndTotalInMemoryHaveTheirOwnTypes) {
  const Buffer in = upload(numbers(STRAKE_I32, {1, 2, 3}));
  const Buffer init = upload(numbers(STRAKE_I8, {-100}), 1);
  const Buffer out = output(STRAKE_I32, 3);
  const Buffer total = output(STRAKE_F16, 1, 2);
  strake_scan_args args = scan_args(3, {in.view()}, out.view());
  args.init = init.view();
  args.total = total.every(0);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I32, {-99, -97, -94})));
  EXPECT_TRUE(total.holds(numbers(STRAKE_F16, {-94})));
  EXPECT_TRUE(init.holds(numbers(STRAKE_I8, {-100})));

  args.n = 0;
  args.in[0].data = args.out.data = nullptr;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(total.holds(numbers(STRAKE_F16, {-100})));
}

TEST_P(Scan, TheTotalMayFollowTheOutput) {
  const Buffer lengths = upload(numbers(STRAKE_I32, {3, 0, 4}));
  const Buffer offsets = output(STRAKE_I64, 4);
  strake_scan_args args = scan_args(3, {lengths.view()}, offsets.view());
  args.exclusive = true;
  args.total = offsets.view(3);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(offsets.holds(numbers(STRAKE_I64, {0, 3, 3, 7})));
}

TEST_P(Scan, AHostTotalMayBeTheHostInit) {
  const Buffer data = upload(numbers(STRAKE_F32, {1, 2, 3}));
  float running = 10;
  strake_scan_args args = scan_args(3, {data.view()}, data.view());
  args.init = strake_value(STRAKE_F32, &running);
  args.total = strake_result(STRAKE_F32, &running);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(running, 16);
  EXPECT_TRUE(data.holds(numbers(STRAKE_F32, {11, 13, 16})));
}

TEST_P(Scan, WithoutAnOutputItReduces) {
  const Operator op = affine_f32();
  const Items input = op.make_input(op.type, 300001, 1);
  const Items expected = prefixes(input, op.combine, nullptr);
  const Buffer in = upload(input);
  for (const size_t n : {1, 2, 4096, 4097, 300001}) {
    Items total = poison(op.type, 1);
    strake_scan_args args = scan_args(op, n, in.view(), {});
    args.accumulator = op.type;
    args.total = strake_result(op.type, total.at(0));
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(same(total, expected.slice(n, 1))) << "n = " << n;
  }
}

TEST_P(Scan, ReadsAndWritesStrides) {
  const Operator op = sum(STRAKE_F32);
  const Items input = op.make_input(op.type, 2 * kCount, 1);
  const Buffer in = upload(input);
  const auto index = [](int64_t step, size_t i) {
    return (step < 0 ? 2 * kCount - 1 : 1) + step * i;
  };
  for (const auto &[in_step, out_step] : {std::pair{2, -1}, {-1, 2}, {0, -2}, {-2, 1}, {1, 2}}) {
    Items picked(op.type, kCount);
    for (size_t i = 0; i < kCount; i++) picked.set(i, input.get(index(in_step, i)));
    const Items scanned = inclusive_scan(op, picked);
    Items expected = poison(op.type, 2 * kCount);
    for (size_t i = 0; i < kCount; i++) expected.set(index(out_step, i), scanned.get(i));

    const Buffer out = output(op.type, 2 * kCount);
    ASSERT_TRUE(succeeds(run(scan_args(kCount, {in.every(in_step, index(in_step, 0))},
                                       out.every(out_step, index(out_step, 0))))));
    EXPECT_TRUE(out.holds(expected)) << "steps " << in_step << " and " << out_step;
  }
}

TEST_P(Scan, ScansOneFieldIntoItsNeighbour) {
  const Buffer rows = upload(tabulate(STRAKE_F32, 2 * kCount, [](size_t) { return 1; }));
  ASSERT_TRUE(succeeds(run(scan_args(kCount, {rows.every(2, 0)}, rows.every(2, 1)))));
  EXPECT_TRUE(rows.holds(
      tabulate(STRAKE_F32, 2 * kCount, [](size_t i) { return i % 2 == 0 ? 1 : i / 2 + 1; })));
}

TEST_P(Scan, ScansAnIndexOrAValue) {
  const Buffer out = output(STRAKE_U64, kCount);
  ASSERT_TRUE(succeeds(run(scan_args(kCount, {strake_index()}, out.view()))));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U64, kCount, [](size_t i) { return i * (i + 1) / 2; })));

  const int16_t step = 3;
  ASSERT_TRUE(succeeds(run(scan_args(kCount, {strake_value(STRAKE_I16, &step)}, out.view()))));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U64, kCount, [](size_t i) { return 3 * (i + 1); })));
}

TEST_P(Scan, MapTakesEightInputsOfEveryKind) {
  const Items bytes = random_bits(STRAKE_U8, kCount, 1);
  const Items shorts = random_bits(STRAKE_I16, 2 * kCount, 2);
  const Items ints = random_bits(STRAKE_I32, kCount, 3);
  const Buffer a = upload(bytes, 3);
  const Buffer b = upload(shorts);
  const Buffer c = upload(ints, 4);
  const Buffer out = output(STRAKE_I64, kCount);
  const int64_t scale = -5;
  strake_scan_args args = scan_args(
      kCount,
      {a.view(), b.every(2), c.view(), c.every(-1, kCount - 1), b.every(0, 7),
       strake_value(STRAKE_I64, &scale), strake_index(), strake_pointer(STRAKE_I16, b.data())},
      out.view());
  args.source = R"(
      int64_t item(uint8_t a, int16_t b, int64_t c, int64_t d, int16_t e, int64_t scale, uint64_t i,
                   const int16_t *table) {
        return a + 2 * b + 3 * c + 4 * d + scale * e + (int64_t)i * table[a];
      })";
  args.map = "item";
  ASSERT_TRUE(succeeds(run(args)));
  const Items mapped = tabulate(STRAKE_I64, kCount, [&](size_t i) {
    return bytes.get(i) + 2 * shorts.get(2 * i) + 3 * ints.get(i) + 4 * ints.get(kCount - 1 - i) +
           scale * shorts.get(7) + i * shorts.get(*bytes.at(i));
  });
  EXPECT_TRUE(out.holds(inclusive_scan(sum(STRAKE_I64), mapped)));
}

TEST_P(Scan, MapAndFinishSeeOnlyRealItems) {
  const Buffer fault = upload(numbers(STRAKE_U32, {0}));
  for (const uint64_t n : {1, 33, 4095, 4097, 50021}) {
    const Buffer out = output(STRAKE_U32, n, 4);
    strake_scan_args args = scan_args(
        n, {strake_index(), strake_value(STRAKE_U64, &n), strake_pointer(STRAKE_U32, fault.data())},
        out.view());
    args.source = R"(
        uint32_t one(uint64_t i, uint64_t n, uint32_t *fault) {
          if (i >= n) *fault = 1;
          return 1;
        }
        uint32_t next(uint32_t count, uint64_t i, uint64_t n, uint32_t *fault) {
          return count + one(i, n, fault);
        })";
    args.map = "one";
    args.finish = "next";
    args.accumulator = STRAKE_U32;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, n, [](size_t i) { return i + 2; })));
    EXPECT_TRUE(fault.holds(numbers(STRAKE_U32, {0}))) << "n = " << n;
  }
}

TEST_P(Scan, FinishSeesTheOriginalItemInPlaceAndSkipsTheTotal) {
  const Operator op = sum(STRAKE_I64);
  const Items input = random_bits(STRAKE_I32, kCount, 1);
  const Items sums = inclusive_scan(op, convert(input, op.type));
  const Buffer data = upload(input, 4);
  Items total = poison(op.type, 1);
  strake_scan_args args = scan_args(kCount, {data.view(), strake_index()}, data.view());
  args.source = "int64_t f(int64_t sum, int32_t x, uint64_t i) { return sum - 2ll * x + (int)i; }";
  args.finish = "f";
  args.accumulator = op.type;
  args.total = strake_result(op.type, total.at(0));
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(data.holds(
      tabulate(STRAKE_I32, kCount, [&](size_t i) { return sums.get(i) - 2 * input.get(i) + i; })));
  EXPECT_TRUE(same(total, sums.slice(kCount - 1, 1)));
}

TEST_P(Scan, AVoidFinishCompactsAnArray) {
  const Items input = random_bits(STRAKE_I32, kCount, 1);
  Items expected = poison(STRAKE_I32, kCount);
  uint64_t positives = 0;
  for (size_t i = 0; i < kCount; i++)
    if (input.get(i) > 0) expected.set(positives++, input.get(i));

  const Buffer in = upload(input);
  const Buffer kept = output(STRAKE_I32, kCount);
  uint64_t count = 0;
  strake_scan_args args =
      scan_args(kCount, {in.view(), strake_pointer(STRAKE_I32, kept.data())}, {});
  args.source = R"(
      bool positive(int32_t x) { return x > 0; }
      void place(uint32_t rank, int32_t x, int32_t *kept) { if (positive(x)) kept[rank] = x; })";
  args.map = "positive";
  args.map_inputs = 1;
  args.finish = "place";
  args.accumulator = STRAKE_U32;
  args.exclusive = true;
  args.total = strake_result(STRAKE_U64, &count);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(count, positives);
  EXPECT_TRUE(kept.holds(expected));
}

TEST_P(Scan, APaddedStructAccumulatesBetweenMapAndFinish) {
  const Items input = builtin(STRAKE_F64, "max").make_input(STRAKE_F64, kCount, 1);
  const Buffer in = upload(input);
  const Buffer out = output(STRAKE_U32, kCount);
  strake_scan_args args = scan_args(kCount, {in.view(), strake_index()}, out.view());
  args.source = R"(
      typedef struct { double value; uint32_t at; } peak;
      peak single(double x, uint32_t i) { return (peak){x, i}; }
      peak higher(peak a, peak b) { return b.value > a.value ? b : a; }
      uint32_t where(peak best, double x, uint32_t i) { return best.at; })";
  args.map = "single";
  args.op = "higher";
  args.finish = "where";
  args.accumulator = define_type("peak", 16, 8);
  ASSERT_TRUE(succeeds(run(args)));
  size_t best = 0;
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, kCount, [&](size_t i) {
    if (input.get(i) > input.get(best)) best = i;
    return best;
  })));
}

}  // namespace
}  // namespace strake_test
