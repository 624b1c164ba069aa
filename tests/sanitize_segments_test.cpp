// The part of the subset in sanitize_test.cpp that reaches segments, reduce, copy_if and sort.
#include "support/segment_checks.h"
#include "support/select_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

// Every buffer ends where its allocation does, so that the tool sees a read past the end.
class WithoutGuards : public PolicyTest {
 protected:
  WithoutGuards() { drop_guards(); }
};

Bounds mixed_bounds() {
  const Bounds gap = empty_segments(3000);
  return joined({gap, random_bounds(5001, 3), {0, 35001}, gap, random_bounds(3000, 100), gap});
}

class SanitizeSegmentPaths : public WithoutGuards {};
RUN_ON(SanitizeSegmentPaths, scan_path_specs());

TEST_P(SanitizeSegmentPaths, ShortAndLongRows) {
  for (const size_t length : {32, 1000, 40001})
    EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive,
                               {{rows((1 + 20000 / length) * length + 3, length)},
                                {rows(45001, length), Totals::kInMemory, 1, 2}}));
}

TEST_P(SanitizeSegmentPaths, Keys) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive,
                             {{by_keys({0, 1})},
                              {by_keys(even_bounds(32768, 100))},
                              {by_keys(mixed_bounds()), Totals::kInMemory, 1, 2}}));
}

TEST_P(SanitizeSegmentPaths, ReduceByKeyInPlace) {
  for (const size_t n : {1, 32768, 35001}) {
    const Buffer keys = upload(tabulate(STRAKE_U32, n, [](size_t i) { return i / 2; }), n % 2 * 4);
    const Buffer items = upload(tabulate(STRAKE_F32, n, [](size_t) { return 1; }), n % 2 * 8);
    strake_reduce_by_key_args args{};
    args.n = n;
    args.keys[0] = args.out_keys[0] = keys.view();
    args.in[0] = args.out = items.view();
    ASSERT_TRUE(succeeds(strake_reduce_by_key(policy(), &args)));
    EXPECT_TRUE(items.holds(tabulate(STRAKE_F32, n, [&](size_t i) { return i < n / 2 ? 2 : 1; })));
  }
}

TEST_P(SanitizeSegmentPaths, Offsets) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F64), kExclusiveWithInitAndTotal,
                             {{by_offsets(empty_segments(5))},
                              {by_offsets(even_bounds(16384, 100)), Totals::kOnHost},
                              {by_offsets(mixed_bounds()), Totals::kInMemory, 1, 0}}));
}

TEST_P(SanitizeSegmentPaths, Reduce) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), {},
                      {{whole(1)}, {whole(32768)}, {whole(300001), Totals::kOnHost, 1}}));
}

TEST_P(SanitizeSegmentPaths, CopyIf) {
  EXPECT_TRUE(copies_if(target(), STRAKE_U32,
                        {{0},
                         {32768, Keep::kAll},
                         {35001, Keep::kAll, 1, 2},
                         {35001, Keep::kHalf, 3, 0, true},
                         {35001, Keep::kHalf, 0, 1, false, 9001}}));
}

class SanitizeSegments : public WithoutGuards {};
RUN_ON(SanitizeSegments, all_specs());

TEST_P(SanitizeSegments, StructsWithInitAndTotals) {
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal,
                             {{rows(3001, 1)},
                              {rows(9001, 10), Totals::kBackwardsInMemory, 1, 2},
                              {rows(9001, 300)},
                              {rows(20001, 9000), Totals::kOnHost},
                              {by_keys(random_bounds(9001, 50), STRAKE_U8), Totals::kInMemory, 1},
                              {by_offsets(random_bounds(9001, 50), STRAKE_I64)}}));
}

TEST_P(SanitizeSegments, WideAndStridedKeys) {
  const Bounds bounds = random_bounds(20001, 20);
  EXPECT_TRUE(scans_segments(
      target(), sum(STRAKE_F32), kInclusive,
      {{by_keys(bounds, define_type("name", 100, 4))}, {by_keys(bounds, STRAKE_U32, -1)}}));
}

TEST_P(SanitizeSegments, ReduceRowsAndOffsets) {
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), {},
                      {{rows(20001, 31)},
                       {rows(20001, 1000), Totals::kOnHost, 1},
                       {rows(90001, 40001)},
                       {by_offsets(mixed_bounds())}}));
}

TEST_P(SanitizeSegments, CopyIfOfBytesAndStructs) {
  EXPECT_TRUE(copies_if(target(), STRAKE_U8, {{70001, Keep::kAll, 7, 9}}));
  EXPECT_TRUE(copies_if(target(), blob_type(12), {{9001, Keep::kAll, 1, 2}}));
  EXPECT_TRUE(copies_if(target(), blob_type(100), {{1201, Keep::kHalf, 1, 0, true}}));
}

TEST_P(SanitizeSegments, UniqueAndPartition) {
  for (const Select call : {Select::kUnique, Select::kPartition, Select::kPartitionIntoOne})
    EXPECT_TRUE(selects(
        target(), call, {STRAKE_U32},
        {{0}, {32768, Keep::kAll}, {35001, Keep::kHalf, 1, 2}, {35001, Keep::kHalf, 3, 0, true}}));
}

TEST_P(SanitizeSegments, Sort) {
  for (const size_t n : {100, 20001})
    for (const size_t value_size : {0, 4, 12}) {
      EXPECT_TRUE(sorts(target(), random_bits(STRAKE_F32, n, 1), {value_size}));
      EXPECT_TRUE(
          sorts(target(), random_bits(STRAKE_I8, n, 1), {value_size, true, false, false, 1}));
    }
}

// The values are unspecified. Guard bytes catch a stray write, and under a
// sanitizer a run without them catches a stray read.
class SanitizeWrongOffsets : public PolicyTest {
 protected:
  static constexpr size_t kCount = 40001;

  void expect_no_stray_access(const Items &wrong) const {
    const size_t segments = wrong.count() - 1;
    const Items input = tabulate(STRAKE_F32, kCount, [](size_t) { return 1; });
    const Buffer in = upload(input);
    const Buffer offsets = upload(wrong);
    const Buffer out = output(STRAKE_F32, kCount);
    const Buffer totals = output(STRAKE_F32, segments);
    strake_scan_args args = scan_args(kCount, {in.view()}, out.view());
    args.offsets = offsets.view();
    args.segments = segments;
    args.total = totals.view();
    ASSERT_TRUE(succeeds(run(args)));
    ASSERT_TRUE(succeeds(run(reduce_args(args))));
    out.write(input);
    totals.write(poison(STRAKE_F32, segments));
    EXPECT_TRUE(out.holds(input));
    EXPECT_TRUE(totals.is_poison());
    EXPECT_TRUE(in.holds(input));
    EXPECT_TRUE(offsets.holds(wrong));
  }

  void expect_none_for_any() const {
    constexpr Number n = kCount;
    for (const strake_type type : {STRAKE_I32, STRAKE_U64}) {
      Random random(1);
      for (const Items &wrong :
           {numbers(type, {0, n + 1}), numbers(type, {0, 5}), numbers(type, {n, 0}),
            numbers(type, {7, 9, n}), numbers(type, {-1, 9, n}), numbers(type, {0, -5, n}),
            numbers(type, {0, n + 20, n}), numbers(type, {0, 30000, 10, 30000, 10, n}),
            numbers(type, {highest(type), lowest(type), highest(type), lowest(type)}),
            numbers(type, {0, 0x1p32 + 5, 0x1p31, n}), random_bits(type, 5001, 1),
            tabulate(type, 50001, [&](size_t) { return Number(random.below(kCount + 40)) - 20; }),
            tabulate(type, 5001, [](size_t s) { return (5000 - s) * 9; }),
            tabulate(type, 5001, [](size_t s) { return s % 2 * kCount; })})
        expect_no_stray_access(wrong);
    }
    EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), {false, false, true},
                               {{by_offsets(mixed_bounds())}}));
  }
};
RUN_ON(SanitizeWrongOffsets, all_specs());

TEST_P(SanitizeWrongOffsets, LeaveTheGuardBytes) { expect_none_for_any(); }

TEST_P(SanitizeWrongOffsets, StayInsideExactAllocations) {
  drop_guards();
  expect_none_for_any();
}

}  // namespace
}  // namespace strake_test
