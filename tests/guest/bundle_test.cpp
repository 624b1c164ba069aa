// Bundles on a GPU that has no NVRTC.
#include "guest/guest.h"

namespace strake_test {
namespace {

class Bundles : public Guest {};

// In a process of its own, as on another machine.
void make_bundle(const std::string &path, const char *targets, const std::vector<Call> &calls) {
  ASSERT_TRUE(passes_in_child([&] {
    stand_in.has_driver = false;
    const ScopedEnvironment no_cache({"STRAKE_CACHE_DIR=/dev/null/none"});
    const OwnedPolicy compiler = compiler_policy(targets);
    CallData data(compiler.get(), 2000);
    for (const Call &call : calls)
      ASSERT_TRUE(succeeds(call.run(compiler.get(), data))) << call.name;
    write_file(path, saved_bundle(compiler.get()));
  }));
}

CHILD_TEST(Bundles, ServeEveryCallAtOtherSizesAndAlignments) {
  const TemporaryFolder folder;
  make_bundle(folder.path() + "/bundle", "sm_90", every_call());
  const ScopedEnvironment named({"STRAKE_KERNELS=" + folder.path() + "/bundle"});
  stand_in.has_nvrtc = false;
  const OwnedPolicy policy = open_policy("auto:compile=never");
  ASSERT_STREQ(strake_policy_backend(policy.get()), "cuda");
  for (const size_t n : {1000, 4099, 100003, 1500001}) {
    CallData data(Target{policy.get()}, n, n % 4 * 4);
    for (const Call &call : every_call())
      EXPECT_TRUE(succeeds(call.run(policy.get(), data))) << call.name << ", n = " << n;
  }
  EXPECT_EQ(stand_in_calls("nvrtc"), 0);
}

CHILD_TEST(Bundles, AreTakenBeforeCompiling) {
  const TemporaryFolder folder;
  make_bundle(folder.path() + "/bundle", "sm_80, sm_90", {call_named("scan")});
  const std::string bundle = read_file(folder.path() + "/bundle");
  const OnStream gpu;
  require(strake_kernels_load(bundle.data(), bundle.size()));
  CallData data(gpu.policy, kCount);
  EXPECT_TRUE(succeeds(scan(gpu.policy, data)));
  EXPECT_EQ(stand_in_calls("nvrtcCompile"), 0);
  EXPECT_STREQ(stand_in_last_image(), "cubin sm_90");
}

CHILD_TEST(Bundles, HaveAUsersRowGiveWayToTheShippedOne) {
  const TemporaryFolder folder;
  make_bundle(folder.path() + "/bundle", "sm_90", {call_named("scan")});
  write_file(folder.path() + "/tuning", "format 1\ndefault scan * * warps=1");
  const ScopedEnvironment named({"STRAKE_TUNING=" + folder.path() + "/tuning"});
  const OnStream gpu(false, "cuda:compile=never");
  CallData data(gpu.policy, kCount);
  EXPECT_TRUE(fails(scan(gpu.policy, data), STRAKE_ERROR_UNAVAILABLE, "cuda scan"));

  const std::string bundle = read_file(folder.path() + "/bundle");
  require(strake_kernels_load(bundle.data(), bundle.size()));
  EXPECT_TRUE(succeeds(scan(gpu.policy, data)));
  const Meter launches({"cuLaunchKernel"}), slow({"heap", "nvrtc", "cuLibrary"});
  EXPECT_TRUE(succeeds(scan(gpu.policy, data)));
  EXPECT_EQ(slow.count(), 0);
  EXPECT_EQ(launches.count(), 1);
}

CHILD_TEST(Bundles, ForAnotherSmAreNamedInTheError) {
  const TemporaryFolder folder;
  make_bundle(folder.path() + "/bundle", "sm_80", {call_named("scan")});
  const ScopedEnvironment named({"STRAKE_KERNELS=" + folder.path() + "/bundle"});
  const OnStream gpu(false, "cuda:compile=never");
  CallData data(gpu.policy, kCount);
  const Meter launches({"cuLaunchKernel"});
  EXPECT_TRUE(fails(scan(gpu.policy, data), STRAKE_ERROR_UNAVAILABLE, "sm_80"));
  EXPECT_EQ(launches.count(), 0);
}

CHILD_TEST(Bundles, NeedAnNvrtcThatKnowsTheirSm) {
  stand_in.nvrtc_newest_sm = 90;
  strake_policy *compiler = nullptr;
  EXPECT_TRUE(
      fails(strake_policy_compiler("sm_100", &compiler), STRAKE_ERROR_UNAVAILABLE, "sm_100"));
}

CHILD_TEST(Bundles, AreWhatAutoSuggestsWhenItTakesTheCpuForWantOfNvrtc) {
  stand_in.has_nvrtc = false;
  char *report = nullptr;
  require(strake_describe("auto", 0, &report));
  const std::vector<std::string> reasons = lines_with(report, "because");
  ASSERT_EQ(reasons.size(), 1U) << report;
  EXPECT_NE(reasons[0].find("NVRTC was not found"), std::string::npos);
  EXPECT_NE(reasons[0].find("compile=never"), std::string::npos);
  std::free(report);
}

}  // namespace
}  // namespace strake_test
