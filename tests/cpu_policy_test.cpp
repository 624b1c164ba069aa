// The cpu backend's options, and its floating-point results whatever the caller and compiler do.
#include <cfenv>

#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

strake_status try_open(const char *spec) {
  strake_policy *policy = nullptr;
  const strake_status status = strake_policy_open(spec, &policy);
  strake_policy_close(policy);
  return status;
}

TEST(CpuOptions, ThreadsAreFromOneToTheLimit) {
  EXPECT_TRUE(succeeds(try_open("cpu:threads=1024")));
  EXPECT_TRUE(invalid(try_open("cpu:threads=1025"), "1024"));
  EXPECT_TRUE(invalid(try_open("cpu:threads=0"), "threads"));
}

// A serial memset for zeros would be the slow path.
TEST(CpuFill, ZerosTakeTheSameRouteAsAnyOtherValue) {
  constexpr size_t kCount = size_t{1} << 26;
  const std::unique_ptr<int64_t[]> items(new int64_t[kCount]);
  std::string log;
  {
    const ScopedEnvironment logging({"STRAKE_LOG=1"});
    const OwnedPolicy policy = open_policy("cpu:threads=4,tuning=none");
    const OwnedPolicy warm_up = warm_up_policy(policy.get());
    ::testing::internal::CaptureStderr();
    for (const int64_t value : {0, -1, 1})
      EXPECT_TRUE(
          succeeds(strake_fill_n(warm_up.get(), items.get(), kCount, &value, sizeof value)));
    log = ::testing::internal::GetCapturedStderr();
  }
  open_policy("seq");  // turns the log off again
  EXPECT_EQ(lines_with(log, "threads:4,stream").size(), 3U) << log;
}

TEST(CpuOptions, AnUnknownIsaIsInvalid) { EXPECT_TRUE(invalid(try_open("cpu:isa=mmx"), "avx2")); }

TEST(CpuOptions, AnIsaThatTheProcessorLacksIsUnsupported) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw")) GTEST_SKIP() << "this processor has them all";
#endif
  EXPECT_TRUE(unsupported(try_open("cpu:isa=avx512"), "avx512"));
}

class CpuFloats : public PolicyTest {};
RUN_ON(CpuFloats, specs_of("cpu"));

TEST_P(CpuFloats, TheCallersRoundingModeIsIgnoredAndKept) {
  constexpr size_t n = 300000;
  const Operator op = sum(STRAKE_F32);
  const Items input = op.make_input(op.type, n, 1);
  const Items doubles = tabulate(STRAKE_F64, n, [](size_t i) { return 1.0 / double(i + 1); });
  const Buffer in = upload(input), wide = upload(doubles);
  const Buffer sums = output(op.type, n), narrow = output(op.type, n);

  std::fesetround(FE_UPWARD);
  const strake_status scanned = run(scan_args(n, {in.view()}, sums.view()));
  const strake_status converted =
      run(transform_args(n, nullptr, nullptr, {wide.view()}, {narrow.view()}));
  const volatile float tiny = 1e-30F;
  const volatile float rounded_up = 1 + tiny;
  std::fesetround(FE_TONEAREST);

  EXPECT_GT(rounded_up, 1);
  ASSERT_TRUE(succeeds(scanned));
  ASSERT_TRUE(succeeds(converted));
  EXPECT_TRUE(sums.holds(inclusive_scan(op, input)));
  EXPECT_TRUE(narrow.holds(convert(doubles, STRAKE_F32)));
}

class HostFloats : public PolicyTest {};
RUN_ON(HostFloats, host_specs());

// The pattern that gcc 12 fuses even under -ffp-contract=off.
TEST_P(HostFloats, AComplexProductRoundsEachTerm) {
  constexpr size_t n = 1001;
  const char *source = R"(
      typedef struct { double re, im; } complex_number;
      complex_number times(complex_number a, complex_number b) {
        return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
      })";
  const strake_type type = define_type("complex_number", 16, 8);
  Random random(1);
  std::vector<double> a(2 * n), b(2 * n), product(2 * n);
  for (size_t i = 0; i < 2 * n; i += 2) {
    for (double *part : {&a[i], &a[i + 1], &b[i], &b[i + 1]}) *part = random.signed_unit() / 3;
    const volatile double terms[] = {a[i] * b[i], a[i + 1] * b[i + 1], a[i] * b[i + 1],
                                     a[i + 1] * b[i]};
    product[i] = terms[0] - terms[1];
    product[i + 1] = terms[2] + terms[3];
  }
  EXPECT_TRUE(transforms(target(), source, "times", {{type, n, a.data()}, {type, n, b.data()}},
                         {{type, n, product.data()}}));
}

TEST_P(HostFloats, FmaRoundsOnce) {
  const char *source = R"(
      void errors(double x, float y, double *of_x, float *of_y) {
        *of_x = fma(x, x, -(x * x));
        *of_y = fmaf(y, y, -(y * y));
      })";
  EXPECT_TRUE(transforms(target(), source, "errors",
                         {numbers(STRAKE_F64, {1 + 0x1p-30}), numbers(STRAKE_F32, {1 + 0x1p-15})},
                         {numbers(STRAKE_F64, {0x1p-60}), numbers(STRAKE_F32, {0x1p-30})}));
}

}  // namespace
}  // namespace strake_test
