// Bundles: making them, refusing them, and running from them with no compiler.
#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

#if defined(__x86_64__)
constexpr const char *kHostTarget = "x86-64";
#elif defined(__aarch64__)
constexpr const char *kHostTarget = "armv8-a";
#else
constexpr const char *kHostTarget = "power8";
#endif

// For the GPU, from strake-info's line "cuda:0  NAME, sm_90, ...".
std::string target_of(const std::string &spec) {
  if (backend_of(spec) != "cuda") return kHostTarget;
  char *report = nullptr;
  require(strake_describe("seq", 0, &report));
  const std::string line = lines_with(report, "cuda:0").at(0);
  std::free(report);
  const size_t first = line.find("sm_");
  return line.substr(first, line.find(',', first) - first);
}

class Bundle : public PolicyTest {
 protected:
  ChildResult play_from(const std::string &bundle, const char *scenario) const {
    const std::string path = folder_.path() + "/a bundle", absent = folder_.path() + "/a bundle/no";
    write_file(path, bundle);
    const bool has_options = GetParam().find(':') != std::string::npos;
    return run_child(
        {scenario, GetParam() + (has_options ? "," : ":") + "compile=never"},
        {"STRAKE_KERNELS=:" + path + ":" + path, "STRAKE_CC=" + absent, "STRAKE_NVRTC=" + absent,
         "HOME=" + absent, "STRAKE_CACHE_DIR", "XDG_CACHE_HOME"});
  }

 private:
  TemporaryFolder folder_;
};
RUN_ON(Bundle, built_in_specs());

TEST_P(Bundle, ServesItsCallsAtOtherSizesAndAlignments) {
  const OwnedPolicy compiler = compiler_policy(target_of(GetParam()).c_str());
  CallData data(compiler.get(), 2000);
  for (const Call &call : every_call())
    ASSERT_TRUE(succeeds(call.run(compiler.get(), data))) << call.name;
  const ChildResult child = play_from(saved_bundle(compiler.get()), "calls");
  EXPECT_TRUE(child.succeeded) << child.err;
}

TEST_P(Bundle, HasWhatAHeaderDefinesAndNamesACallThatItLacks) {
  const OwnedPolicy compiler = compiler_policy(target_of(GetParam()).c_str());
  last_of_scan_by_header(Target{compiler.get()});
  const std::string bundle = saved_bundle(compiler.get());
  const ChildResult served = play_from(bundle, "header");
  EXPECT_EQ(served.out, "-5\n") << served.err;
  const ChildResult refused = play_from(bundle, "scan");
  EXPECT_EQ(refused.err.rfind("STRAKE_ERROR_UNAVAILABLE", 0), 0U) << refused.err;
  EXPECT_NE(refused.err.find("scan, op join"), std::string::npos) << refused.err;
}

std::string small_bundle() {
  const OwnedPolicy compiler = compiler_policy(kHostTarget);
  // A call on no items stands for all sizes too.
  const strake_transform_args args =
      transform_args(0, "int f(int x) { return x + 4321; }", "f",
                     {strake_array(STRAKE_I32, nullptr)}, {strake_array(STRAKE_I32, nullptr)});
  require(strake_transform(compiler.get(), &args));
  return saved_bundle(compiler.get());
}

strake_status load(const std::string &bundle) {
  return strake_kernels_load(bundle.data(), bundle.size());
}

TEST(BundleFile, IsTheSameEachTimeAndServesOnceLoaded) {
  const std::string bundle = small_bundle();
  EXPECT_TRUE(bundle == small_bundle());
  const OwnedPolicy policy = open_policy("cpu:compile=never");
  const ScopedEnvironment no_cache({"STRAKE_CACHE_DIR=/dev/null/none"});
  const auto adds = [&] {
    return transforms({policy.get()}, "int f(int x) { return x + 4321; }", "f",
                      {numbers(STRAKE_I32, {1, 2})}, {numbers(STRAKE_I32, {4322, 4323})});
  };
  EXPECT_FALSE(adds());
  ASSERT_TRUE(succeeds(load(bundle)));
  EXPECT_TRUE(adds());
}

TEST(BundleFile, IsRefusedWithTheCause) {
  const std::string bundle = small_bundle();
  for (size_t at = 0; at < bundle.size(); at += at < 512 ? 1 : 997) {
    std::string flipped = bundle;
    flipped[at] ^= 4;
    EXPECT_TRUE(invalid(load(flipped), "bundle")) << at;
    EXPECT_TRUE(invalid(load(bundle.substr(0, at)), at < 8 ? "start" : "cut short")) << at;
  }
  EXPECT_TRUE(invalid(load(bundle + "\n"), "too long"));
  EXPECT_TRUE(invalid(strake_kernels_load(nullptr, 1), "bundle"));
  EXPECT_TRUE(
      unsupported(strake_kernels_load(bundle.data(), STRAKE_MAX_BUNDLE_BYTES + 1), "limit"));

  const TemporaryFolder folder;
  write_file(folder.path() + "/cut", bundle.substr(0, 999));
  for (const std::string name : {"/cut", "/absent", "/"}) {
    const ScopedEnvironment named({"STRAKE_KERNELS=" + folder.path() + name});
    strake_policy *policy = nullptr;
    EXPECT_TRUE(invalid(strake_policy_open("auto", &policy), "STRAKE_KERNELS")) << name;
  }
}

TEST(CompilerPolicy, ChecksItsArgumentsAndItsCalls) {
  strake_policy *policy = nullptr;
  for (const char *targets :
       {"", " , ", "sm_9", "sm_90a", "native", "x86-64,z80", static_cast<const char *>(nullptr)})
    EXPECT_TRUE(invalid(strake_policy_compiler(targets, &policy), "targets"));
  EXPECT_TRUE(invalid(strake_policy_open("seq:compile=rarely", &policy), "compile"));
  void *bundle = nullptr;
  size_t size = 0;
  EXPECT_TRUE(invalid(strake_kernels_save(open_policy("seq").get(), &bundle, &size), "compiler"));

  const OwnedPolicy compiler = policy_on(compiler_policy(kHostTarget).get(), nullptr);
  int items[] = {1, 2};
  const strake_view view = strake_array(STRAKE_I32, items);
  strake_transform_args args = transform_args(2, "int f(int x) { return y; }", "g", {view}, {view});
  EXPECT_TRUE(invalid(strake_transform(compiler.get(), &args), "fn"));
  args.fn = "f";
  EXPECT_TRUE(fails(strake_transform(compiler.get(), &args), STRAKE_ERROR_COMPILE, "line 1"));
  args.source = "int f(int x) { return 0; }";
  EXPECT_TRUE(succeeds(strake_transform(compiler.get(), &args)));
  EXPECT_EQ(items[1], 2);
}

}  // namespace
}  // namespace strake_test
