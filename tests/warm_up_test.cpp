// A warm-up policy gets a call ready without making it.
#include <strake/backend.h>

#include "support/calls.h"

namespace strake_test {
namespace {

class WarmUp : public PolicyTest {};
RUN_ON(WarmUp, all_specs());

TEST_P(WarmUp, WritesNothingAndLeavesThePolicyRight) {
  constexpr size_t kCount = 100003;
  const OwnedPolicy fresh = open_policy(GetParam());
  const OwnedPolicy warm_up = warm_up_policy(fresh.get());
  CallData data(fresh.get(), kCount);
  for (const Call &call : every_call()) {
    SCOPED_TRACE(call.name);
    data.reset(1);
    ASSERT_TRUE(succeeds(call.run(warm_up.get(), data)));
    EXPECT_TRUE(data.is_unwritten());
    ASSERT_TRUE(succeeds(call.run(fresh.get(), data)));
    EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 1)));
  }
}

TEST_P(WarmUp, RefusesWhatTheCallWouldAndCopiesNothing) {
  const OwnedPolicy warm_up = warm_up_policy(policy());
  const Buffer out = output(STRAKE_U32, 10);
  const strake_transform_args broken =
      transform_args(10, "int broken(int x) { return y; }", "broken", {out.view()}, {out.view()});
  EXPECT_TRUE(fails(strake_transform(warm_up.get(), &broken), STRAKE_ERROR_COMPILE, "y"));
  const uint32_t value = 1;
  EXPECT_TRUE(invalid(strake_fill_n(warm_up.get(), nullptr, 1, &value, 4), "first"));
  EXPECT_TRUE(succeeds(strake_copy(warm_up.get(), out.data(), &value, 4)));
  EXPECT_TRUE(
      succeeds(strake_fill_n(warm_up_policy(warm_up.get()).get(), out.data(), 1, &value, 4)));
  EXPECT_TRUE(out.is_poison());
  EXPECT_STREQ(strake_policy_backend(warm_up.get()), strake_policy_backend(policy()));

  EXPECT_TRUE(
      succeeds(strake_fill_n(policy_on(warm_up.get(), nullptr).get(), out.data(), 10, &value, 4)));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, 10, [](size_t) { return 1; })));
}

TEST(WarmUpArguments, AreChecked) {
  strake_policy *none = nullptr;
  EXPECT_TRUE(invalid(strake_policy_warm_up(nullptr, &none), "policy"));
  EXPECT_TRUE(invalid(strake_policy_warm_up(open_policy("seq").get(), nullptr), "warm_up"));
  strake_backend older = *open_policy("seq")->backend;
  older.size = offsetof(strake_backend, warm_up);
  strake_policy its_policy = {&older};
  EXPECT_TRUE(unsupported(strake_policy_warm_up(&its_policy, &none), "warm_up"));
}

}  // namespace
}  // namespace strake_test
