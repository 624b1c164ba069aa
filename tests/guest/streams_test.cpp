// What Strake asks of the driver: in warm calls, during captures, and from several threads.
#include <atomic>
#include <future>
#include <thread>

#include "guest/guest.h"

namespace strake_test {
namespace {

class Streams : public Guest {};

void expect_warm_calls_are_quiet(strake_policy *policy, bool is_gpu) {
  CallData data(policy, kCount);
  for (const Call &call : every_call()) {
    SCOPED_TRACE(call.name);
    const Meter launches({"Launch"});
    ASSERT_TRUE(succeeds(call.run(warm_up_policy(policy).get(), data)));
    EXPECT_EQ(launches.count(), 0);
    // The cpu plans by the limit's value, which a warm-up does not read.
    if (!is_gpu && call.has_limit) require(call.run(policy, data));
    // These are copied from a temporary array, between two waits.
    const long waits_each = &call == &call_named("reduce_segments_to_host") ? 2 : 1;

    const Meter work({"Launch", "Memset"}), waits({"Synchronize"});
    const Meter slow({"heap", "Alloc", "Free", "Create", "Library", "cuKernel", "nvrtc"});
    const strake_status statuses[] = {call.run(policy, data), call.run(policy, data)};
    EXPECT_EQ(slow.count(), 0);
    EXPECT_EQ(waits.count(), is_gpu && call.returns_to_host ? 2 * waits_each : 0);
    EXPECT_GE(work.count(), is_gpu ? 2 : 0);
    for (const strake_status status : statuses) EXPECT_TRUE(succeeds(status));
  }
}

CHILD_TEST(Streams, AfterAWarmUpNoCallAllocatesCompilesOrWaits) {
  expect_warm_calls_are_quiet(open_policy("cuda").get(), true);
  expect_warm_calls_are_quiet(OnStream().policy, true);
  expect_warm_calls_are_quiet(policy_on(open_policy("cuda").get(), CU_STREAM_PER_THREAD).get(),
                              true);
}

CHILD_TEST(Streams, NorOnTheCpu) {
  expect_warm_calls_are_quiet(open_policy("cpu:threads=3").get(), false);
}

CHILD_TEST(Streams, ScratchGrowsInStreamOrder) {
  const OnStream on;
  CallData data(on.policy, kCount);
  require(scan(on.policy, data));
  const Meter waits({"Synchronize", "cuMemAlloc_v2", "cuMemFree_v2"});
  const Meter allocations({"cuMemAllocFromPoolAsync"}), frees({"cuMemFreeAsync"});
  const strake_scan_args args = scan_of_indices(size_t{1} << 28, STRAKE_U32, data.totals());
  EXPECT_TRUE(succeeds(strake_scan(on.policy, &args)));
  EXPECT_EQ(allocations.count(), 1);
  EXPECT_EQ(frees.count(), 1);
  EXPECT_EQ(waits.count(), 0);
}

CHILD_TEST(Streams, ScratchIsClearedEachTimeTheEpochsRunOut) {
  const OnStream on(false, "cuda:epochs=5");
  CallData data(on.policy, kCount);
  const Meter clears({"Memset"});
  for (int launch = 0; launch < 16; launch++) {
    require(scan(on.policy, data));
    EXPECT_EQ(clears.count(), 1 + launch / 5);
  }
}

CHILD_TEST(Streams, TheCallersContextAndCaptureModeAreLeftAsFound) {
  for (CUcontext callers :
       {CUcontext{}, stand_in_primary_context(0), stand_in_primary_context(1)}) {
    if (callers) cuCtxPushCurrent(callers);
    {
      const OnStream on;
      CallData data(on.policy, kCount);
      for (const Call &call : every_call()) {
        EXPECT_TRUE(succeeds(call.run(on.policy, data))) << call.name;
        EXPECT_EQ(current_context(), callers) << call.name;
      }
    }
    EXPECT_EQ(current_context(), callers);
    EXPECT_EQ(capture_mode(), CU_STREAM_CAPTURE_MODE_GLOBAL);
  }
  EXPECT_EQ(stand_in_driver_objects(), 0);
}

class Captures : public Guest {};

// The stand-in aborts on any call that would spoil one.
CHILD_TEST(Captures, TakeEveryColdCallAndRefuseEveryWait) {
  const OnStream on;
  CallData data(on.policy, kCount);
  stand_in_begin_capture(on.stream);
  for (const Call &call : every_call()) {
    const Meter work({"Launch", "Memset"});
    if (call.returns_to_host) {
      EXPECT_EQ(call.run(on.policy, data), STRAKE_ERROR_INVALID) << call.name;
    } else {
      EXPECT_TRUE(succeeds(call.run(warm_up_policy(on.policy).get(), data))) << call.name;
    }
    EXPECT_EQ(work.count(), 0) << call.name;
    if (call.returns_to_host) continue;
    EXPECT_TRUE(succeeds(call.run(on.policy, data))) << call.name;
    EXPECT_GT(work.count(), 0) << call.name;
  }
  uint32_t item = 0;
  EXPECT_TRUE(invalid(strake_sync(on.policy), "strake_sync"));
  EXPECT_TRUE(invalid(strake_copy(on.policy, &item, data.in().data, 4), "strake_copy"));
  EXPECT_TRUE(invalid(strake_free(on.policy, data.in().data), "strake_free"));
  stand_in_destroy_graph(stand_in_end_capture(on.stream));
}

CHILD_TEST(Captures, AreNotSpoiledByAWholeLifeOfAnotherPolicy) {
  CUstream captured = stand_in_stream(stand_in_primary_context(0), true);
  stand_in_begin_capture(captured);
  {
    const OnStream on;
    CallData data(on.policy, kCount);
    for (const Call &call : every_call())
      EXPECT_TRUE(succeeds(call.run(on.policy, data))) << call.name;
  }
  EXPECT_EQ(stand_in_driver_objects(), 0);
}

CHILD_TEST(Captures, BarTheDefaultStreamButNotClosing) {
  const OnStream other;
  OnStream captured(true);
  OwnedPolicy legacy = open_policy("cuda");
  CallData data(other.policy, kCount);
  const long objects = stand_in_driver_objects();
  for (const Call &call : every_call())
    for (strake_policy *policy : {legacy.get(), captured.policy}) require(call.run(policy, data));

  stand_in_begin_capture(captured.stream);
  EXPECT_TRUE(invalid(scan(legacy.get(), data), "capture"));
  require(scan(captured.policy, data));
  legacy.reset();
  captured.owned.reset();
  EXPECT_EQ(stand_in_driver_objects(), objects);
  stand_in_destroy_graph(stand_in_end_capture(captured.stream));
}

CHILD_TEST(Captures, HaveMemoryOfTheirOwnUntilTheGraphIsDestroyed) {
  const OnStream on;
  CallData data(on.policy, kCount);
  const auto capture = [&] {
    stand_in_begin_capture(on.stream);
    for (const char *name : {"scan", "copy_if", "sort"})
      require(call_named(name).run(on.policy, data));
    return stand_in_end_capture(on.stream);
  };
  const Meter allocations({"cuMemAlloc"});
  CUgraph kept = capture();
  const long for_one = allocations.count();
  EXPECT_GE(for_one, 3);
  for (int i = 0; i < 20; i++) stand_in_destroy_graph(capture());
  EXPECT_EQ(allocations.count(), 2 * for_one);
  stand_in_destroy_graph(kept);
}

class Threads : public Guest {};

CHILD_TEST(Threads, ASlowCompileDoesNotHoldUpWarmCallsOrOtherCompiles) {
  static std::promise<void> started, may_finish;
  static std::atomic<bool> is_first = true;
  const OnStream on;
  CallData data(on.policy, kCount);
  require(scan(on.policy, data));
  stand_in.while_compiling = [] {
    if (!is_first.exchange(false)) return;
    started.set_value();
    may_finish.get_future().wait();
  };
  std::thread slow([&] { EXPECT_TRUE(succeeds(call_named("scan_to_host").run(on.policy, data))); });
  started.get_future().wait();
  EXPECT_TRUE(succeeds(scan(on.policy, data)));
  EXPECT_TRUE(succeeds(call_named("transform").run(on.policy, data)));
  may_finish.set_value();
  slow.join();
}

CHILD_TEST(Threads, RaceToLoadTheDriverAndThenShareAPolicy) {
  std::vector<std::future<OwnedPolicy>> opening;
  for (int i = 0; i < 8; i++)
    opening.push_back(std::async(std::launch::async, open_policy, "cuda:epochs=3"));
  OwnedPolicy shared;
  for (auto &each : opening) shared = each.get();
  EXPECT_EQ(stand_in_calls("cuInit"), 1);
  OwnedPolicy per_thread = policy_on(shared.get(), CU_STREAM_PER_THREAD);

  std::thread threads[8];
  for (size_t i = 0; i < 8; i++)
    threads[i] = std::thread([&, i] {
      CallData data(shared.get(), 20000 * (i + 1));
      for (strake_policy *policy : {shared.get(), per_thread.get()})
        for (const Call &call : every_call())
          EXPECT_TRUE(succeeds(call.run(policy, data))) << call.name;
      EXPECT_EQ(current_context(), nullptr);
    });
  for (std::thread &thread : threads) thread.join();
  shared.reset();
  per_thread.reset();
  EXPECT_EQ(stand_in_driver_objects(), 0);
}

}  // namespace
}  // namespace strake_test
