// Loading, forking, exiting and unloading, and machines that lack something.
#include <dlfcn.h>

#include <filesystem>
#include <future>
#include <thread>

#include "guest/guest.h"

namespace strake_test {
namespace {

class Process : public Guest {};

size_t entries_in(const char *folder) {
  const std::filesystem::directory_iterator entries(folder);
  return size_t(std::distance(begin(entries), end(entries)));
}

// This program is linked to the library, so only a copy can be loaded and unloaded.
class LibraryCopy {
 public:
  LibraryCopy() {
    Dl_info linked{};
    dladdr(dlsym(RTLD_NEXT, "strake_fill_n"), &linked);
    std::filesystem::copy_file(linked.dli_fname, path());
  }
  std::string path() const { return folder_.path() + "/copy.so"; }
  void *open() const { return dlopen(path().c_str(), RTLD_NOW | RTLD_LOCAL); }

 private:
  TemporaryFolder folder_;
};

#define FUNCTION_IN(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

CHILD_TEST(Process, LoadingTheLibraryStartsNothingAndNorDoHostPolicies) {
  const LibraryCopy copy;
  const size_t threads = entries_in("/proc/self/task"), files = entries_in("/proc/self/fd");
  void *library = copy.open();
  ASSERT_NE(library, nullptr);
  for (const char *spec : {"seq", "cpu"}) open_policy(spec);
  EXPECT_EQ(entries_in("/proc/self/task"), threads);
  EXPECT_EQ(entries_in("/proc/self/fd"), files);
  EXPECT_EQ(stand_in_calls("dlopen") + stand_in_calls("cu") + stand_in_calls("nvrtc"), 0);
  EXPECT_EQ(dlclose(library), 0);
  EXPECT_EQ(dlopen(copy.path().c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr);
}

CHILD_TEST(Process, AGraphMayBeDestroyedAfterDlclose) {
  const LibraryCopy copy;
  void *library = copy.open();
  CUstream stream = stand_in_stream(stand_in_primary_context(0), false);
  CUgraph graph = nullptr;
  std::thread([&] {
    strake_policy *parent = nullptr;
    require(FUNCTION_IN(library, strake_policy_open)("cuda", &parent));
    const OwnedPolicy owned(parent), policy = policy_on(parent, stream);
    CallData data(parent, kCount);
    stand_in_begin_capture(stream);
    require(scan(policy.get(), data));
    graph = stand_in_end_capture(stream);
  }).join();
  stand_in.forbids_calls = true;
  EXPECT_EQ(dlclose(library), 0);
  stand_in_destroy_graph(graph);
  EXPECT_EQ(stand_in_driver_objects(), 0);
}

void expect_only_the_host_works(strake_policy *inherited, CallData &data) {
  stand_in.forbids_calls = true;
  for (const Call &call : every_call())
    EXPECT_TRUE(fails(call.run(inherited, data), STRAKE_ERROR_UNAVAILABLE, "forked")) << call.name;
  strake_policy *none = nullptr;
  void *memory = nullptr;
  EXPECT_EQ(strake_sync(inherited), STRAKE_ERROR_UNAVAILABLE);
  EXPECT_EQ(strake_alloc(inherited, 1, &memory), STRAKE_ERROR_UNAVAILABLE);
  EXPECT_EQ(strake_free(inherited, data.in().data), STRAKE_ERROR_UNAVAILABLE);
  EXPECT_EQ(strake_policy_on(inherited, nullptr, &none), STRAKE_ERROR_UNAVAILABLE);
  EXPECT_EQ(strake_policy_open("cuda", &none), STRAKE_ERROR_UNAVAILABLE);
  strake_policy_close(inherited);

  const OwnedPolicy chosen = open_policy("auto");
  EXPECT_STREQ(strake_policy_backend(chosen.get()), "cpu");
  CallData on_host(chosen.get(), 1000);
  require(scan(chosen.get(), on_host));
  EXPECT_TRUE(same(on_host.outputs(), expected_outputs(call_named("scan"), 1000, 0)));
}

CHILD_TEST(Process, AForkedChildLeavesTheDriverAloneEvenIfThePolicyWasLocked) {
  static std::promise<void> locked, may_finish;
  const OnStream on;
  CallData data(on.policy, kCount);
  for (const Call &call : every_call()) require(call.run(on.policy, data));
  // A scan holds the policy's lock while it launches.
  stand_in.while_launching = [] {
    locked.set_value();
    may_finish.get_future().wait();
  };
  std::thread scanning([&] { EXPECT_TRUE(succeeds(scan(on.policy, data))); });
  locked.get_future().wait();
  EXPECT_TRUE(passes_in_child([&] {
    expect_only_the_host_works(on.policy, data);
    _exit(::testing::Test::HasFailure());
  }));
  may_finish.set_value();
  scanning.join();
  stand_in.while_launching = nullptr;
  EXPECT_TRUE(succeeds(scan(on.policy, data)));
}

strake_policy *left_open;
void *left_allocated;

void open_and_use() {
  require(strake_policy_open("cuda", &left_open));
  require(strake_alloc(left_open, 4, &left_allocated));
  CallData data(left_open, kCount);
  for (const Call &call : every_call()) require(call.run(left_open, data));
}

void close_at_exit() {
  const uint32_t value = 1;
  if (strake_fill_n(left_open, left_allocated, 1, &value, 4) != STRAKE_ERROR_UNAVAILABLE ||
      strake_free(left_open, left_allocated) != STRAKE_OK)
    _exit(1);
  strake_policy_close(left_open);
}

CHILD_TEST(Process, ExitWithoutClosingLeavesTheDriverAlone) {
  open_and_use();
  stand_in.forbids_calls = true;
}

CHILD_TEST(Process, SoDoesAHandlerRegisteredBeforeTheOpen) {
  std::atexit(close_at_exit);
  open_and_use();
  stand_in.forbids_calls = true;
}

CHILD_TEST(Process, SoDoesAHandlerRegisteredAfterTheOpen) {
  open_and_use();
  std::atexit(close_at_exit);
  stand_in.forbids_calls = true;
}

CHILD_TEST(Process, SoDoesAnEarlyHandlerWhenAnotherThreadOpened) {
  std::atexit(close_at_exit);
  std::thread(open_and_use).join();
  stand_in.forbids_calls = true;
}

CHILD_TEST(Process, AfterADeviceResetOldPoliciesRefuseAndNewOnesWork) {
  cuCtxPushCurrent(stand_in_primary_context(1));
  open_and_use();
  stand_in_reset_device(1);
  EXPECT_TRUE(fails(strake_sync(left_open), STRAKE_ERROR_UNAVAILABLE, "reset"));

  const Meter pushes({"cuCtxPush"});
  const OwnedPolicy fresh = open_policy("cuda");
  const long to_open = pushes.count();
  CallData data(fresh.get(), kCount);
  EXPECT_TRUE(succeeds(scan(fresh.get(), data)));
  EXPECT_EQ(pushes.count(), to_open) << "the new policy is on another device";

  // The old addresses may be somebody else's by now.
  const Meter frees({"Free"});
  EXPECT_TRUE(fails(strake_sync(left_open), STRAKE_ERROR_UNAVAILABLE, "reset"));
  strake_policy_close(left_open);
  EXPECT_EQ(frees.count(), 0);
}

class Machine : public Guest {};

// Also once the cause is gone.
void expect_unavailable(void (*spoil)(), const char *words) {
  EXPECT_TRUE(passes_in_child([&] {
    const stand_in_setup sound = stand_in;
    spoil();
    strake_policy *none = nullptr;
    EXPECT_TRUE(fails(strake_policy_open("cuda", &none), STRAKE_ERROR_UNAVAILABLE, words));
    EXPECT_EQ(none, nullptr);
    EXPECT_STREQ(strake_policy_backend(open_policy("auto").get()), "cpu");
    stand_in = sound;
    EXPECT_STREQ(strake_policy_backend(open_policy("auto").get()), "cuda");
  })) << words;
}

TEST_F(Machine, WhatIsMissingIsNamed) {
  expect_unavailable([] { stand_in.has_driver = false; }, "no NVIDIA driver");
  expect_unavailable([] { stand_in.driver_version = 11080; }, "too old, for CUDA 11.8");
  expect_unavailable([] { stand_in.init_result = CUDA_ERROR_NO_DEVICE; }, "cuInit");
  expect_unavailable([] { stand_in.sm = 70; }, "sm_75 or later");
  expect_unavailable([] { stand_in.has_nvrtc = false; }, "install libnvrtc.so.13");
  expect_unavailable([] { stand_in.nvrtc_version = 11080; }, "install NVRTC 13");
  expect_unavailable([] { stand_in.nvrtc_version = 14000; }, "install NVRTC 13");
}

void expect_image(int sm, int driver_version, const char *image) {
  EXPECT_TRUE(passes_in_child([&] {
    stand_in.sm = sm;
    stand_in.driver_version = driver_version;
    stand_in.nvrtc_version = 12020;
    stand_in.nvrtc_newest_sm = 90;
    strake_policy *opened = nullptr;
    const strake_status status = strake_policy_open("cuda", &opened);
    const OwnedPolicy policy(opened);
    if (!image) {
      EXPECT_TRUE(fails(status, STRAKE_ERROR_UNAVAILABLE, "cannot compile for sm_100"));
      return;
    }
    require(status);
    CallData data(opened, kCount);
    for (const Call &call : every_call())
      EXPECT_TRUE(succeeds(call.run(opened, data))) << call.name;
    EXPECT_STREQ(stand_in_last_image(), image);
  })) << "sm_"
      << sm;
}

TEST_F(Machine, AGpuThatNvrtcDoesNotKnowGetsTheNearestCodeThatItRuns) {
  expect_image(90, 12000, "cubin sm_90");
  expect_image(87, 12000, "cubin sm_86");
  expect_image(100, 13000, "ptx compute_90");
  expect_image(130, 13000, "ptx compute_90");
  expect_image(100, 12000, nullptr);
}

CHILD_TEST(Machine, ADriverThatCannotFinishPtxIsUnavailable) {
  stand_in.load_result = CUDA_ERROR_JIT_COMPILATION_DISABLED;
  const OnStream on;
  CallData data(on.policy, kCount);
  EXPECT_TRUE(fails(scan(on.policy, data), STRAKE_ERROR_UNAVAILABLE, "cuLibraryLoadData"));
}

}  // namespace
}  // namespace strake_test
