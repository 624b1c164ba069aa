#include "c_user.h"

#include "support/fixture.h"

namespace strake_test {
namespace {

class FromC : public PolicyTest {};
RUN_ON(FromC, all_specs());

TEST_P(FromC, Saxpy) {
  const Buffer x = upload(numbers(STRAKE_F32, {1, 2, 3}));
  const Buffer y = upload(numbers(STRAKE_F32, {10, 20, 30}));
  ASSERT_TRUE(succeeds(c_saxpy(policy(), 3, 0.5F, reinterpret_cast<const float *>(x.data()),
                               reinterpret_cast<float *>(y.data()))));
  EXPECT_TRUE(y.holds(numbers(STRAKE_F32, {10.5, 21, 31.5})));
}

TEST_P(FromC, RowOffsets) {
  const Buffer lengths = upload(numbers(STRAKE_I32, {INT32_MAX, 0, INT32_MAX, 5}));
  const Buffer offsets = output(STRAKE_I64, 4);
  int64_t entries = 0;
  ASSERT_TRUE(succeeds(c_row_offsets(policy(), 4, reinterpret_cast<const int32_t *>(lengths.data()),
                                     reinterpret_cast<int64_t *>(offsets.data()), &entries)));
  EXPECT_TRUE(offsets.holds(numbers(STRAKE_I64, {0, 2147483647, 2147483647, 4294967294})));
  EXPECT_EQ(entries, 4294967299);
}

TEST_P(FromC, ASharedSourceMeansTheSameInTheProgram) {
  constexpr size_t kMaps = 10000;
  const Buffer maps = output(STRAKE_U32, 2 * kMaps);
  uint32_t by_policy = 0;
  uint32_t by_host = 1;
  ASSERT_TRUE(succeeds(c_compose(policy(), kMaps, maps.data(), &by_policy, &by_host)));
  EXPECT_EQ(by_policy, by_host);
}

}  // namespace
}  // namespace strake_test
