// A caller's allocator that keeps books, and fails on request.
#ifndef STRAKE_TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define STRAKE_TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <algorithm>
#include <map>
#include <thread>

#include "support/fixture.h"

namespace strake_test {

// Its blocks come from `source`, whose stream the policies that queue work must share. It must
// outlive them, and only the thread that made it may be called back.
class CountingAllocator {
 public:
  explicit CountingAllocator(strake_policy *source) : source_(source) {}
  CountingAllocator(const CountingAllocator &) = delete;
  CountingAllocator &operator=(const CountingAllocator &) = delete;
  ~CountingAllocator() { EXPECT_EQ(held, 0U) << "bytes were never released"; }

  strake_allocator callbacks() { return {sizeof(strake_allocator), this, allocate, release}; }

  OwnedPolicy policy_like(const strake_policy *parent) {
    const strake_allocator allocator = callbacks();
    strake_policy *policy = nullptr;
    require(strake_policy_with_allocator(parent, &allocator, &policy));
    return OwnedPolicy(policy);
  }

  size_t refused_request = SIZE_MAX;  // counted from 0
  size_t misalignment = 0;

  size_t requests = 0;
  size_t held = 0;
  size_t most_held = 0;
  void *last_stream = nullptr;

 private:
  static CountingAllocator &enter(void *context, void *stream) {
    auto &self = *static_cast<CountingAllocator *>(context);
    EXPECT_EQ(std::this_thread::get_id(), self.thread_);
    self.last_stream = stream;
    return self;
  }

  static void *allocate(void *context, size_t bytes, void *stream) {
    CountingAllocator &self = enter(context, stream);
    if (self.requests++ == self.refused_request) return nullptr;
    void *block = nullptr;
    EXPECT_TRUE(succeeds(strake_alloc(self.source_, bytes + self.misalignment, &block)));
    if (!block) return nullptr;
    // Fresh memory is often zero, which would hide scratch that is read before it is written.
    const uint32_t dirt = 1;
    EXPECT_TRUE(succeeds(strake_fill_n(self.source_, block, bytes / 4, &dirt, sizeof dirt)));
    void *memory = static_cast<char *>(block) + self.misalignment;
    self.blocks_[memory] = {block, bytes};
    self.held += bytes;
    self.most_held = std::max(self.most_held, self.held);
    return memory;
  }

  static void release(void *context, void *memory, size_t bytes, void *stream) {
    CountingAllocator &self = enter(context, stream);
    const auto found = self.blocks_.find(memory);
    ASSERT_TRUE(found != self.blocks_.end()) << memory << " is not live";
    EXPECT_EQ(bytes, found->second.bytes);
    EXPECT_TRUE(succeeds(strake_free(self.source_, found->second.start)));
    self.held -= found->second.bytes;
    self.blocks_.erase(found);
  }

  struct Block {
    void *start;
    size_t bytes;
  };

  strake_policy *source_;
  std::map<void *, Block> blocks_;
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace strake_test

#endif
