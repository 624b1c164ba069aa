// Every algorithm on a real GPU in graphs and on busy streams, and the driver's behaviour that the
// stand-in in guest/ takes for granted.
#include <thread>

#include "support/calls.h"
#include "support/checks.h"
#include "support/cudart.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 100003;

class CudaGuest : public CudaTest {};
RUN_ON(CudaGuest, specs_of("cuda"));

// Nothing is warm when the capture starts, and the plain calls grow the policy's scratch.
TEST_P(CudaGuest, EveryAlgorithmReplaysOnChangedDataBetweenPlainCalls) {
  constexpr size_t kLong = 10 * kCount;
  for (const Call &call : every_call()) {
    if (call.returns_to_host) continue;
    SCOPED_TRACE(call.name);
    const Stream stream(policy());
    CallData data(stream.policy(), kCount), plain(stream.policy(), kLong);
    Graph graph(stream.handle());
    EXPECT_TRUE(succeeds(call.run(stream.policy(), data)));
    graph.end_capture();
    EXPECT_TRUE(data.is_unwritten());
    for (uint64_t replay = 1; replay <= 4; replay++) {
      data.reset(replay);
      graph.launch(stream.handle());
      if (replay % 2 == 0) require(call.run(stream.policy(), plain));
      EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, replay))) << replay;
    }
    EXPECT_TRUE(same(plain.outputs(), expected_outputs(call, kLong, 0)));
  }
}

// The first kernel lets the next one start, and writes only a millisecond later.
TEST_P(CudaGuest, ATransformWaitsForAKernelThatLetsItStartEarly) {
  const char *late = R"(
      int f(int x) {
      #if __CUDA_ARCH__ >= 900
        asm volatile("griddepcontrol.launch_dependents;");
      #endif
        for (const long long start = clock64(); clock64() - start < 2000000;) continue;
        return x + 1;
      })";
  for (const char *reader :
       {"int f(const int *p) { return *p; }", "int f(const int *restrict p) { return *p; }"}) {
    const Buffer counter = upload(numbers(STRAKE_I32, {0})), seen = output(STRAKE_I32, 3);
    const strake_transform_args count =
        transform_args(1, late, "f", {counter.view()}, {counter.view()});
    for (size_t i = 0; i < 3; i++) {
      const strake_transform_args read = transform_args(
          1, reader, "f", {strake_pointer(STRAKE_I32, counter.data())}, {seen.view(i)});
      require(strake_transform(policy(), &count));
      require(strake_transform(policy(), &read));
    }
    EXPECT_TRUE(seen.holds(numbers(STRAKE_I32, {1, 2, 3}))) << reader;
  }
}

TEST_P(CudaGuest, EveryHostResultIsRefusedWithoutSpoilingTheCapture) {
  const Stream stream(policy());
  CallData data(stream.policy(), kCount);
  Graph graph(stream.handle());
  for (const Call &call : every_call())
    if (call.returns_to_host) {
      EXPECT_EQ(call.run(stream.policy(), data), STRAKE_ERROR_INVALID) << call.name;
    }
  EXPECT_TRUE(succeeds(call_named("scan").run(stream.policy(), data)));
  graph.end_capture();
  graph.launch(stream.handle());
  EXPECT_TRUE(same(data.outputs(), expected_outputs(call_named("scan"), kCount, 0)));
}

// An instance outlives the graph that it was made from, and must keep its scratch.
TEST_P(CudaGuest, GraphsThatComeAndGoNeverShareScratch) {
  const Call &sort = call_named("sort");
  const Stream first(policy()), second(policy());
  CallData kept(second.policy(), kCount), passing(first.policy(), kCount);
  passing.reset(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  require(cudaStreamBeginCapture(first.handle(), cudaStreamCaptureModeGlobal));
  EXPECT_TRUE(succeeds(sort.run(first.policy(), kept)));
  require(cudaStreamEndCapture(first.handle(), &graph));
  require(cudaGraphInstantiateWithFlags(&instance, graph, 0));
  require(cudaGraphDestroy(graph));

  const Items expected[] = {expected_outputs(sort, kCount, 0), expected_outputs(sort, kCount, 1)};
  for (int round = 0; round < 20 && !HasFailure(); round++) {
    Graph brief(first.handle());
    EXPECT_TRUE(succeeds(sort.run(first.policy(), passing)));
    brief.end_capture();
    for (int i = 0; i < 10; i++) {
      require(cudaGraphLaunch(instance, second.handle()));
      brief.launch(first.handle());
    }
    EXPECT_TRUE(same(kept.outputs(), expected[0]));
    EXPECT_TRUE(same(passing.outputs(), expected[1]));
  }
  require(cudaGraphExecDestroy(instance));
}

TEST_P(CudaGuest, ClosingPoliciesDoesNotSpoilACapture) {
  cudaStream_t blocking = nullptr;
  require(cudaStreamCreate(&blocking));
  {
    OwnedPolicy legacy = open_policy(GetParam()), on_stream = policy_on(policy(), blocking);
    const OwnedPolicy kept = policy_on(policy(), blocking);
    CallData data(kept.get(), kCount);
    for (strake_policy *each : {legacy.get(), on_stream.get()})
      require(call_named("scan_to_host").run(each, data));
    data.reset(0);

    Graph graph(blocking);
    EXPECT_TRUE(invalid(call_named("scan").run(legacy.get(), data), "capture"));
    legacy.reset();
    on_stream.reset();
    EXPECT_TRUE(succeeds(call_named("scan").run(kept.get(), data)));
    graph.end_capture();
    graph.launch(blocking);
    EXPECT_TRUE(same(data.outputs(), expected_outputs(call_named("scan"), kCount, 0)));
  }
  require(cudaStreamDestroy(blocking));
}

TEST_P(CudaGuest, AfterAWarmUpNoCallWaitsForItsStream) {
  const Stream held(policy());
  CallData data(held.policy(), kCount);
  for (const Call &call : every_call())
    require(call.run(warm_up_policy(held.policy()).get(), data));

  const Latch latch(held.handle(), std::chrono::seconds(10));
  for (const Call &call : every_call()) {
    if (call.returns_to_host) continue;
    require(call.run(held.policy(), data));
    ASSERT_EQ(cudaStreamQuery(held.handle()), cudaErrorNotReady) << call.name;
  }
}

// Streams may share a hardware queue, so it is enough that one of several gets past.
TEST_P(CudaGuest, AHeldStreamDoesNotHoldUpOtherPolicies) {
  const Call &call = call_named("scan");
  const Stream held(policy());
  const Stream others[] = {Stream(policy()), Stream(policy()), Stream(policy())};
  CallData data(held.policy(), kCount), other_data(held.policy(), kCount);
  require(call.run(held.policy(), data));
  for (const Stream &other : others) {
    require(call.run(other.policy(), other_data));
    require(strake_sync(other.policy()));
  }

  const Latch latch(held.handle(), std::chrono::seconds(10));
  require(call.run(held.policy(), data));
  for (const Stream &other : others) require(call.run(other.policy(), other_data));
  for (size_t i = 0; cudaStreamQuery(others[i % 3].handle()) == cudaErrorNotReady;) i++;
  EXPECT_EQ(cudaStreamQuery(held.handle()), cudaErrorNotReady);
}

TEST_P(CudaGuest, ThreadsShareAPolicyOnThePerThreadStream) {
  const OwnedPolicy shared = policy_on(policy(), cudaStreamPerThread);
  std::thread threads[4];
  for (size_t i = 0; i < 4; i++)
    threads[i] = std::thread([&, n = (1 + 3 * i) * kCount] {
      CallData data(shared.get(), n);
      for (const char *name : {"scan", "sort"}) {
        const Call &call = call_named(name);
        data.reset(0);
        for (int round = 0; round < 50; round++)
          EXPECT_TRUE(succeeds(call.run(shared.get(), data)));
        EXPECT_TRUE(same(data.outputs(), expected_outputs(call, n, 0))) << name;
      }
    });
  for (std::thread &thread : threads) thread.join();
}

[[noreturn]] void use_across_a_reset(const std::string &spec, int device) {
  const auto scans_right = [](strake_policy *policy) {
    return scans({policy}, sum(STRAKE_U32), kExclusiveWithInitAndTotal, {{kCount}});
  };
  require(cudaSetDevice(device));
  OwnedPolicy old = open_policy(spec);
  EXPECT_TRUE(scans_right(old.get()));
  require(cudaDeviceReset());
  EXPECT_EQ(strake_sync(old.get()), STRAKE_ERROR_UNAVAILABLE) << strake_last_error();
  const OwnedPolicy fresh = open_policy(spec);
  EXPECT_TRUE(fails(strake_sync(old.get()), STRAKE_ERROR_UNAVAILABLE, "reset"));
  old.reset();
  EXPECT_TRUE(scans_right(fresh.get()));
  // A death test's child prints no failures of its own.
  const auto &result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); i++) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed() ? 1 : 0);
}

TEST_P(CudaGuest, AfterADeviceResetOldPoliciesRefuseAndNewOnesWork) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(use_across_a_reset(GetParam(), device()), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace strake_test
