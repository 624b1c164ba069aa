// What the pool and the policies hold, and what they give back when the device runs out.
#include "guest/guest.h"
#include "support/counting_allocator.h"
#include "support/host_operands.h"

namespace strake_test {
namespace {

class Pool : public Guest {};

CHILD_TEST(Pool, AnAllocationAndAFreeDoNotWait) {
  const OnStream on;
  const Meter slow({"Synchronize", "cuMemAlloc_v2", "cuMemFree_v2", "Trim"});
  const Meter pooled({"cuMemAllocFromPoolAsync", "cuMemFreeAsync"});
  void *memory = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(on.policy, 1000, &memory)));
  EXPECT_TRUE(succeeds(strake_free_async(on.policy, memory)));
  EXPECT_EQ(slow.count(), 0);
  EXPECT_EQ(pooled.count(), 2);
}

CHILD_TEST(Pool, WithoutOneAFreeWaits) {
  stand_in.has_memory_pools = false;
  const OnStream on;
  void *memory = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(on.policy, 1000, &memory)));
  const Meter waits({"Synchronize"});
  EXPECT_TRUE(succeeds(strake_free_async(on.policy, memory)));
  EXPECT_EQ(waits.count(), 1);
  EXPECT_EQ(stand_in_device_bytes(), 0U);
}

CHILD_TEST(Pool, DoesNotHoard) {
  stand_in.device_bytes = 100 * kKiB;
  const OnStream on;
  void *memory = nullptr, *refused = nullptr;
  for (const size_t share : {40, 45, 50, 55}) {
    ASSERT_TRUE(succeeds(strake_alloc_async(on.policy, share * kKiB, &memory))) << share;
    require(strake_free_async(on.policy, memory));
  }
  ASSERT_TRUE(succeeds(strake_alloc(on.policy, 60 * kKiB, &memory)));
  const Meter attempts({"cuMemAlloc"});
  EXPECT_EQ(strake_alloc_async(on.policy, 60 * kKiB, &refused), STRAKE_ERROR_MEMORY);
  EXPECT_EQ(attempts.count(), 2);
  require(strake_free(on.policy, memory));
}

CHILD_TEST(Pool, OnAFullDeviceEveryCallQueuesNothingUntilThePoolHasRoomToGiveBack) {
  constexpr size_t kRoom = 8 * kMiB;
  size_t refusals = 0;
  for (const Call &call : every_call()) {
    SCOPED_TRACE(call.name);
    stand_in.device_bytes = 0;
    const OnStream on;
    CallData data(on.policy, kCount);
    void *hog = nullptr;
    require(strake_policy_trim(on.policy));
    require(strake_alloc_async(on.policy, kRoom, &hog));
    stand_in.device_bytes = stand_in_device_bytes();

    const Meter work({"Launch", "Memset"});
    const strake_status status = call.run(on.policy, data);
    if (status != STRAKE_OK) {
      refusals++;
      EXPECT_EQ(status, STRAKE_ERROR_MEMORY);
      EXPECT_EQ(work.count(), 0);
      EXPECT_TRUE(data.is_unwritten());
    }
    require(strake_free_async(on.policy, hog));
    EXPECT_TRUE(succeeds(call.run(on.policy, data)));
    EXPECT_GT(work.count(), 0);
  }
  EXPECT_GT(refusals, 10U);
}

CHILD_TEST(Pool, IdleTemporariesMakeRoom) {
  const OnStream on;
  CallData data(on.policy, kCount);
  const size_t before = stand_in_device_bytes();
  require(call_named("sort").run(on.policy, data));
  stand_in.device_bytes = stand_in_device_bytes();
  ASSERT_GT(stand_in.device_bytes, before);
  void *memory = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(on.policy, 1000, &memory)));
  require(strake_free_async(on.policy, memory));
}

CHILD_TEST(Pool, ATrimGivesBackAllScratch) {
  const OnStream on;
  CallData data(on.policy, kCount);
  const size_t before = stand_in_device_bytes();
  for (const Call &call : every_call()) require(call.run(on.policy, data));
  stand_in_begin_capture(on.stream);
  require(scan(on.policy, data));
  stand_in_destroy_graph(stand_in_end_capture(on.stream));
  EXPECT_GT(stand_in_device_bytes(), before);
  EXPECT_TRUE(succeeds(strake_policy_trim(on.policy)));
  EXPECT_EQ(stand_in_device_bytes(), before);
}

TEST_F(Pool, SoDoesOneOnTheCpu) {
  if (stand_in_calls("heap") == 0) GTEST_SKIP() << "a sanitizer has the heap";
  EXPECT_TRUE(passes_in_child([] {
    const OwnedPolicy policy = open_policy("cpu:threads=1");
    CallData data(policy.get(), kCount);
    const Call &sort = call_named("sort");
    const long before = stand_in_heap_blocks();
    require(sort.run(policy.get(), data));
    EXPECT_GT(stand_in_heap_blocks(), before);
    require(strake_policy_trim(policy.get()));
    EXPECT_EQ(stand_in_heap_blocks(), before);
  }));
}

CHILD_TEST(Pool, AnAllocatorReplacesItAndKeepsAtMostAMiB) {
  const OnStream on;
  CountingAllocator allocator(on.policy);
  const OwnedPolicy own = allocator.policy_like(on.policy);
  CallData data(on.policy, kCount);
  for (const Call &call : every_call()) {
    EXPECT_TRUE(succeeds(call.run(own.get(), data))) << call.name;
    EXPECT_LE(allocator.held, kMiB) << call.name;
  }
  allocator.most_held = 0;
  const strake_scan_args many = scan_of_indices(size_t{1} << 31, STRAKE_U64, data.totals());
  EXPECT_TRUE(succeeds(strake_scan(own.get(), &many)));
  EXPECT_GT(allocator.most_held, 2 * kMiB);
  EXPECT_LE(allocator.held, kMiB);
  EXPECT_EQ(allocator.last_stream, on.stream);
  EXPECT_EQ(stand_in_calls("Pool"), 0);
}

CHILD_TEST(Pool, ACallThatItsAllocatorRefusesLaunchesNothing) {
  const OnStream on;
  CallData data(on.policy, kCount);
  size_t refusals = 0;
  for (const Call &call : every_call())
    for (size_t request = 0;; request++) {
      CountingAllocator allocator(on.policy);
      allocator.refused_request = request;
      const OwnedPolicy own = allocator.policy_like(on.policy);
      const Meter launches({"Launch"});
      const strake_status status = call.run(own.get(), data);
      if (allocator.requests <= request) break;
      refusals++;
      EXPECT_TRUE(fails(status, STRAKE_ERROR_MEMORY, "allocator")) << call.name;
      EXPECT_EQ(allocator.requests, request + 1) << call.name;
      // A composed call's early steps write only temporaries.
      EXPECT_TRUE(launches.count() == 0 || call.is_composed) << call.name;
    }
  EXPECT_GT(refusals, 10U);
}

CHILD_TEST(Pool, AnAllocatorsHostMemoryIsReleasedAndRefused) {
  const OnStream on;
  const OwnedPolicy host = open_policy("seq");
  CountingAllocator allocator(host.get());
  const OwnedPolicy own = allocator.policy_like(on.policy);
  CallData data(on.policy, kCount);
  EXPECT_TRUE(invalid(scan(own.get(), data), "allocator"));
  EXPECT_EQ(allocator.requests, 1U);
  EXPECT_EQ(allocator.held, 0U);
}

CHILD_TEST(Pool, ItsCallsAreRefusedInACapture) {
  const OnStream on;
  void *live = nullptr, *refused = nullptr;
  require(strake_alloc_async(on.policy, 100, &live));
  stand_in_begin_capture(on.stream);
  EXPECT_TRUE(invalid(strake_alloc_async(on.policy, 100, &refused), "strake_alloc_async"));
  EXPECT_TRUE(invalid(strake_free_async(on.policy, live), "strake_free_async"));
  EXPECT_TRUE(invalid(strake_policy_trim(on.policy), "strake_policy_trim"));
  stand_in_destroy_graph(stand_in_end_capture(on.stream));
  EXPECT_TRUE(succeeds(strake_free_async(on.policy, live)));
}

CHILD_TEST(Pool, DeviceMemoryIsRefusedWhereTheHostsIsWanted) {
  const OnStream on;
  // The stand-in's device memory shares its first and last pages with the heap.
  const Buffer memory({on.policy}, poison(STRAKE_U8, kMiB));
  expect_refused_as_host_memory(on.policy, memory.at(kMiB / 2));
  EXPECT_TRUE(memory.is_poison());
}

CHILD_TEST(Pool, AWarmCallDoesNotAskWhereAHostValueLies) {
  const OnStream on;
  const Buffer items({on.policy}, poison(STRAKE_U32, 10));
  const uint32_t value = 1;
  const auto questions = [&](strake_view in) {
    const strake_transform_args args = transform_args(10, nullptr, nullptr, {in}, {items.view()});
    const Meter meter({"cuPointerGetAttribute"});
    require(strake_transform(on.policy, &args));
    return meter.count();
  };
  const long without = questions(strake_index());
  EXPECT_GT(questions(strake_value(STRAKE_U32, &value)), without);
  EXPECT_EQ(questions(strake_value(STRAKE_U32, &value)), without);
}

}  // namespace
}  // namespace strake_test
