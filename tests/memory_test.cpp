// Stream-ordered allocation, and trims.
#include "support/calls.h"
#include "support/words.h"

namespace strake_test {
namespace {

class Memory : public PolicyTest {
 protected:
  Items download(const void *memory, size_t bytes) const {
    Items items(STRAKE_U8, bytes);
    require(strake_copy(policy(), items.at(0), memory, bytes));
    return items;
  }
};
RUN_ON(Memory, built_in_specs());

TEST_P(Memory, LiveBlocksAreAlignedAndKeepTheirBytesWhileOthersComeAndGo) {
  struct Block {
    void *memory;
    size_t bytes;
    uint8_t value;
  } blocks[8] = {};
  const auto check_and_free = [&](const Block &block) {
    const Bytes expected(block.bytes, block.value);
    EXPECT_TRUE(download(block.memory, block.bytes).bytes() == expected) << block.bytes;
    EXPECT_TRUE(succeeds(strake_free_async(policy(), block.memory)));
  };
  Random random(1);
  for (uint8_t round = 1; round < 100; round++) {
    Block &block = blocks[random.below(std::size(blocks))];
    check_and_free(block);
    block = {nullptr, 1 + random.below(size_t{1} << random.below(23)), round};
    ASSERT_TRUE(succeeds(strake_alloc_async(policy(), block.bytes, &block.memory)));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block.memory) % 256, 0U);
    ASSERT_TRUE(succeeds(strake_fill_n(policy(), block.memory, block.bytes, &block.value, 1)));
    if (round % 25 == 0) require(strake_policy_trim(policy()));
  }
  for (const Block &block : blocks) check_and_free(block);
}

TEST_P(Memory, AFreeComesAfterTheWorkQueuedSoFar) {
  constexpr size_t kCount = 100003, kRounds = 20;
  const Buffer totals = output(STRAKE_U32, kRounds);
  Words expected;
  for (uint32_t round = 0; round < kRounds; round++) {
    void *memory = nullptr;
    ASSERT_TRUE(succeeds(strake_alloc_async(policy(), 4 * kCount, &memory)));
    require(strake_fill_n(policy(), memory, kCount, &round, sizeof round));
    strake_reduce_args args{};
    args.n = kCount;
    args.in[0] = strake_array(STRAKE_U32, memory);
    args.out = totals.view(round);
    require(run(args));
    ASSERT_TRUE(succeeds(strake_free_async(policy(), memory)));
    expected.push_back(round * kCount);
  }
  EXPECT_TRUE(totals.holds(items_of(expected)));
}

TEST_P(Memory, OutlivesItsPolicy) {
  const Items items = random_bits(STRAKE_U8, 1000, 1);
  void *memory = nullptr;
  {
    const OwnedPolicy brief = open_policy(GetParam());
    ASSERT_TRUE(succeeds(strake_alloc_async(brief.get(), items.count(), &memory)));
    require(strake_copy(brief.get(), memory, items.at(0), items.count()));
  }
  EXPECT_TRUE(same(download(memory, items.count()), items));
  EXPECT_TRUE(succeeds(strake_free_async(policy(), memory)));
}

TEST_P(Memory, ZeroBytesAndTooManyGiveNull) {
  void *memory = this;
  EXPECT_TRUE(succeeds(strake_alloc_async(policy(), 0, &memory)));
  EXPECT_EQ(memory, nullptr);
  for (const size_t bytes : {size_t{1} << 50, SIZE_MAX}) {
    memory = this;
    EXPECT_EQ(strake_alloc_async(policy(), bytes, &memory), STRAKE_ERROR_MEMORY) << bytes;
    EXPECT_EQ(memory, nullptr);
  }
  ASSERT_TRUE(succeeds(strake_alloc_async(policy(), 1, &memory)));
  EXPECT_TRUE(succeeds(strake_free_async(policy(), memory)));
}

TEST_P(Memory, IsFreedOnceAndByItsOwnPair) {
  const Buffer plain({policy(), 0}, poison(STRAKE_U8, 1000));
  void *pooled = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(policy(), 1000, &pooled)));
  EXPECT_TRUE(invalid(strake_free_async(policy(), plain.data()), "memory"));
  EXPECT_TRUE(invalid(strake_free(policy(), pooled), "strake_free_async"));
  EXPECT_TRUE(invalid(strake_free_async(policy(), static_cast<char *>(pooled) + 256), "memory"));
  if (on_gpu()) {
    EXPECT_TRUE(invalid(strake_free_async(open_policy("seq").get(), pooled), "memory"));
  }
  EXPECT_TRUE(succeeds(strake_free_async(policy(), pooled)));
  EXPECT_TRUE(invalid(strake_free_async(policy(), pooled), "memory"));
  EXPECT_TRUE(plain.is_poison());
}

TEST_P(Memory, NullArgumentsAreRefused) {
  void *memory = nullptr;
  EXPECT_TRUE(invalid(strake_alloc_async(policy(), 1, nullptr), "memory"));
  EXPECT_TRUE(invalid(strake_alloc_async(nullptr, 1, &memory), "policy"));
  EXPECT_TRUE(invalid(strake_free_async(nullptr, nullptr), "policy"));
  EXPECT_TRUE(invalid(strake_policy_trim(nullptr), "policy"));
}

TEST_P(Memory, EveryCallIsRightBetweenTrims) {
  constexpr size_t kCount = 100003;
  CallData data(policy(), kCount);
  for (const Call &call : every_call()) {
    data.poison_outputs();
    ASSERT_TRUE(succeeds(call.run(policy(), data))) << call.name;
    ASSERT_TRUE(succeeds(strake_policy_trim(policy()))) << call.name;
    EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 0))) << call.name;
  }
}

}  // namespace
}  // namespace strake_test
