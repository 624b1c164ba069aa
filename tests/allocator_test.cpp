// A policy whose memory comes from the caller.
#include "support/calls.h"
#include "support/counting_allocator.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 400009;

class Allocator : public PolicyTest {
 protected:
  static size_t most_kept() { return on_gpu() ? kMiB : 0; }
};
RUN_ON(Allocator, built_in_specs());

OwnedPolicy with_allocator(strake_policy *parent, const strake_allocator &allocator) {
  strake_policy *made = nullptr;
  require(strake_policy_with_allocator(parent, &allocator, &made));
  return OwnedPolicy(made);
}

TEST_P(Allocator, MayWrapThePoolOfAnotherPolicy) {
  const auto allocate = [](void *parent, size_t bytes, void *) {
    void *memory = nullptr;
    strake_alloc_async(static_cast<strake_policy *>(parent), bytes, &memory);
    return memory;
  };
  const auto release = [](void *parent, void *memory, size_t, void *) {
    EXPECT_TRUE(succeeds(strake_free_async(static_cast<strake_policy *>(parent), memory)));
  };
  const OwnedPolicy wrapper =
      with_allocator(policy(), {sizeof(strake_allocator), policy(), allocate, release});
  void *memory = nullptr;
  require(strake_alloc_async(wrapper.get(), kKiB, &memory));
  EXPECT_TRUE(succeeds(strake_free_async(wrapper.get(), memory)));
  EXPECT_TRUE(invalid(strake_free_async(policy(), memory), "memory"));
}

TEST_P(Allocator, AnArenaFromThePoolOutlastsItsFirstBlock) {
  for (const bool frees_the_block : {true, false}) {
    void *arena = nullptr, *block = nullptr;
    require(strake_alloc_async(policy(), kMiB, &arena));
    const OwnedPolicy bump =
        with_allocator(policy(), {sizeof(strake_allocator), arena,
                                  [](void *first, size_t, void *) { return first; },
                                  [](void *, void *, size_t, void *) {}});
    for (int reset = 0; reset < 2; reset++) require(strake_alloc_async(bump.get(), kKiB, &block));
    EXPECT_TRUE(!frees_the_block || succeeds(strake_free_async(bump.get(), block)));
    EXPECT_TRUE(succeeds(strake_free_async(policy(), arena)));
    EXPECT_TRUE(invalid(strake_free_async(bump.get(), block), "memory"));
  }
}

TEST_P(Allocator, ServesEveryCallAndGetsItsScratchBack) {
  CountingAllocator allocator(policy());
  const OwnedPolicy own = allocator.policy_like(policy());
  CallData data(policy(), kCount);
  for (const Call &call : every_call()) {
    SCOPED_TRACE(call.name);
    data.poison_outputs();
    ASSERT_TRUE(succeeds(call.run(own.get(), data)));
    EXPECT_LE(allocator.held, most_kept());
    EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 0)));
  }
  EXPECT_GT(allocator.most_held, kMiB);
  EXPECT_TRUE(succeeds(strake_policy_trim(own.get())));
  EXPECT_EQ(allocator.held, 0U);
}

TEST_P(Allocator, ACallThatIsRefusedAnyBlockWritesNothing) {
  CallData data(policy(), kCount);
  size_t refusals = 0;
  for (const Call &call : every_call())
    for (size_t request = 0; !HasFailure(); request++) {
      SCOPED_TRACE(call.name + ", request " + std::to_string(request));
      CountingAllocator allocator(policy());
      allocator.refused_request = request;
      const OwnedPolicy own = allocator.policy_like(policy());
      data.poison_outputs();
      const strake_status status = call.run(own.get(), data);
      if (allocator.requests <= request) {
        EXPECT_TRUE(succeeds(status));
        break;
      }
      refusals++;
      EXPECT_TRUE(fails(status, STRAKE_ERROR_MEMORY, "allocator"));
      EXPECT_EQ(allocator.requests, request + 1);
      EXPECT_LE(allocator.held, most_kept());
      EXPECT_TRUE(data.is_unwritten());
      EXPECT_TRUE(succeeds(call.run(own.get(), data)));
      EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 0)));
    }
  EXPECT_GT(refusals, 0U);
}

TEST_P(Allocator, ServesAllocAsyncButNotAlloc) {
  CountingAllocator allocator(policy());
  const OwnedPolicy own = allocator.policy_like(policy());
  const Buffer plain({own.get()}, poison(STRAKE_U8, 100));
  EXPECT_EQ(allocator.requests, 0U);

  void *memory = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(own.get(), 1001, &memory)));
  EXPECT_TRUE(succeeds(strake_policy_trim(own.get())));
  EXPECT_EQ(allocator.held, 1001U);
  EXPECT_EQ(allocator.last_stream != nullptr, on_gpu());
  // A block goes back to where it came from, whichever policy frees it.
  EXPECT_TRUE(succeeds(strake_free_async(policy(), memory)));
  EXPECT_EQ(allocator.held, 0U);

  allocator.refused_request = allocator.requests;
  EXPECT_TRUE(fails(strake_alloc_async(own.get(), 1, &memory), STRAKE_ERROR_MEMORY, "allocator"));
  EXPECT_EQ(memory, nullptr);
}

TEST_P(Allocator, IsCopiedAndInheritedAndMayOutliveTheParent) {
  CountingAllocator allocator(policy());
  strake_allocator callbacks = allocator.callbacks();
  strake_policy *first = nullptr;
  require(strake_policy_with_allocator(open_policy(GetParam()).get(), &callbacks, &first));
  callbacks = {};
  const OwnedPolicy heir = policy_on(OwnedPolicy(first).get(), nullptr);

  const Call &sort = call_named("sort");
  CallData data(policy(), kCount);
  ASSERT_TRUE(succeeds(sort.run(heir.get(), data)));
  EXPECT_GT(allocator.requests, 0U);
  EXPECT_TRUE(same(data.outputs(), expected_outputs(sort, kCount, 0)));
}

TEST_P(Allocator, AMisalignedBlockIsReleasedAndRefused) {
  CountingAllocator allocator(policy());
  allocator.misalignment = 128;
  const OwnedPolicy own = allocator.policy_like(policy());
  CallData data(policy(), kCount);
  void *memory = nullptr;
  EXPECT_TRUE(invalid(strake_alloc_async(own.get(), 1000, &memory), "aligned"));
  EXPECT_TRUE(invalid(call_named("sort").run(own.get(), data), "aligned"));
  EXPECT_EQ(allocator.held, 0U);
  EXPECT_TRUE(data.is_unwritten());
}

TEST_P(Allocator, ItsArgumentsAreChecked) {
  const strake_allocator good = CountingAllocator(policy()).callbacks();
  strake_policy *made = policy();
  EXPECT_TRUE(invalid(strake_policy_with_allocator(nullptr, &good, &made), "parent"));
  EXPECT_EQ(made, nullptr);
  EXPECT_TRUE(invalid(strake_policy_with_allocator(policy(), nullptr, &made), "allocator"));
  EXPECT_TRUE(invalid(strake_policy_with_allocator(policy(), &good, nullptr), "policy"));
  const std::pair<strake_allocator, const char *> bad[] = {
      {{0, nullptr, good.allocate, good.release}, "allocator"},
      {{good.size, nullptr, nullptr, good.release}, "allocate"},
      {{good.size, nullptr, good.allocate, nullptr}, "release"}};
  for (const auto &[allocator, word] : bad)
    EXPECT_TRUE(invalid(strake_policy_with_allocator(policy(), &allocator, &made), word));

  struct {
    strake_allocator known;
    uint64_t unknown;
  } newer = {good, 1};
  newer.known.size = sizeof newer;
  EXPECT_TRUE(
      unsupported(strake_policy_with_allocator(policy(), &newer.known, &made), "allocator"));
  newer.unknown = 0;
  EXPECT_TRUE(succeeds(strake_policy_with_allocator(policy(), &newer.known, &made)));
  strake_policy_close(made);
}

}  // namespace
}  // namespace strake_test
