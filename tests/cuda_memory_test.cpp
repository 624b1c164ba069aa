// The pool and the caller's allocator beside real streams and graphs.
#include <deque>
#include <numeric>
#include <thread>

#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/cudart.h"
#include "support/host_operands.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 100003;

class CudaMemory : public CudaTest {};
RUN_ON(CudaMemory, specs_of("cuda"));

TEST_P(CudaMemory, AWarmAllocationAndFreeDoNotWaitForTheStream) {
  const Stream stream(policy());
  const Buffer out({stream.policy()}, poison(STRAKE_U32, kCount));
  for (const uint32_t patience : {0, 30}) {
    const Latch latch(stream.handle(), std::chrono::seconds(patience));
    void *memory = nullptr;
    ASSERT_TRUE(succeeds(strake_alloc_async(stream.policy(), 4 * kCount, &memory)));
    const uint32_t value = 0x01020300 + patience;
    require(strake_fill_n(stream.policy(), memory, kCount, &value, sizeof value));
    require(cudaMemcpyAsync(out.data(), memory, 4 * kCount, cudaMemcpyDefault, stream.handle()));
    ASSERT_TRUE(succeeds(strake_free_async(stream.policy(), memory)));
    if (patience) {
      EXPECT_EQ(cudaStreamQuery(stream.handle()), cudaErrorNotReady);
    }
  }
  EXPECT_TRUE(out.holds(items_of(Words(kCount, 0x01020300 + 30))));
}

// One handle names a different stream in each thread, so a block that one frees is still in use.
TEST_P(CudaMemory, ABlockFreedOnOnePerThreadStreamIsNotReusedEarlyOnAnother) {
  const OwnedPolicy shared = policy_on(policy(), cudaStreamPerThread);
  const auto filled_with = [&](uint32_t value) {
    void *memory = nullptr;
    EXPECT_TRUE(succeeds(strake_alloc_async(shared.get(), 4 * kCount, &memory)));
    EXPECT_TRUE(succeeds(strake_fill_n(shared.get(), memory, kCount, &value, sizeof value)));
    return memory;
  };
  require(strake_free_async(shared.get(), filled_with(0x01020304)));
  void *theirs = nullptr;
  {
    // The pool may make the other thread wait for this one, so the latch soon gives way.
    const Latch latch(cudaStreamPerThread, std::chrono::seconds(2));
    require(strake_free_async(shared.get(), filled_with(0x01020304)));
    std::thread([&] {
      theirs = filled_with(0x05060708);
      EXPECT_TRUE(succeeds(strake_sync(shared.get())));
    }).join();
  }
  Items seen(STRAKE_U32, kCount);
  require(strake_copy(shared.get(), seen.at(0), theirs, 4 * kCount));
  EXPECT_TRUE(same(seen, items_of(Words(kCount, 0x05060708))));
  require(strake_free_async(shared.get(), theirs));
}

TEST_P(CudaMemory, DeviceMemoryIsRefusedWhereTheHostsIsWanted) {
  const Buffer plain = output(STRAKE_U32, 10);
  expect_refused_as_host_memory(policy(), plain.data());
  EXPECT_TRUE(plain.is_poison());
  void *pooled = nullptr;
  require(strake_alloc_async(policy(), 40, &pooled));
  expect_refused_as_host_memory(policy(), pooled);
  require(strake_free_async(policy(), pooled));
}

TEST_P(CudaMemory, PinnedAndManagedMemoryServeAsTheHosts) {
  void *pinned = nullptr, *managed = nullptr;
  require(cudaMallocHost(&pinned, 8));
  require(cudaMallocManaged(&managed, 8));
  for (void *memory : {pinned, managed}) {
    auto *words = static_cast<uint32_t *>(memory);
    words[0] = 3;
    strake_reduce_args args{};
    args.n = kCount;
    args.in[0] = strake_value(STRAKE_U32, words);
    args.out = strake_result(STRAKE_U32, words + 1);
    EXPECT_TRUE(succeeds(run(args)));
    EXPECT_EQ(words[1], 3 * kCount);
  }
  require(cudaFreeHost(pinned));
  require(cudaFree(managed));
}

TEST_P(CudaMemory, MemoryMadeInsideACaptureCanBeScanned) {
  const Stream stream(policy());
  const Buffer items({stream.policy()}, poison(STRAKE_U32, kCount));
  Graph graph(stream.handle());
  void *memory = nullptr;
  require(cudaMallocAsync(&memory, 4 * kCount, stream.handle()));
  const strake_view made = strake_array(STRAKE_U32, memory);
  const strake_transform_args copy =
      transform_args(kCount, nullptr, nullptr, {items.view()}, {made});
  const strake_scan_args scan = scan_args(kCount, {made}, items.view());
  EXPECT_TRUE(succeeds(strake_transform(stream.policy(), &copy)));
  EXPECT_TRUE(succeeds(strake_scan(stream.policy(), &scan)));
  require(cudaFreeAsync(memory, stream.handle()));
  graph.end_capture();
  for (uint64_t replay = 0; replay < 3; replay++) {
    Words words = random_words(kCount, replay);
    items.write(items_of(words));
    graph.launch(stream.handle());
    std::partial_sum(words.begin(), words.end(), words.begin());
    EXPECT_TRUE(items.holds(items_of(words))) << replay;
  }
}

TEST_P(CudaMemory, ACaptureTakesNothingFromThePoolOrAllocatorAndOutlastsATrim) {
  const Stream stream(policy());
  CountingAllocator allocator(stream.policy());
  const OwnedPolicy own = allocator.policy_like(stream.policy());
  const Call &call = call_named("scan");
  CallData data(stream.policy(), kCount);
  void *live = nullptr, *refused = nullptr;
  require(strake_alloc_async(own.get(), 100, &live));
  EXPECT_EQ(allocator.last_stream, stream.handle());

  Graph graph(stream.handle());
  for (strake_policy *each : {stream.policy(), own.get()}) {
    EXPECT_TRUE(invalid(strake_alloc_async(each, 100, &refused), "strake_alloc_async"));
    EXPECT_TRUE(invalid(strake_free_async(each, live), "strake_free_async"));
    EXPECT_TRUE(invalid(strake_policy_trim(each), "strake_policy_trim"));
  }
  EXPECT_TRUE(succeeds(call.run(own.get(), data)));
  graph.end_capture();
  EXPECT_EQ(allocator.requests, 1U);
  EXPECT_TRUE(succeeds(strake_policy_trim(own.get())));
  graph.launch(stream.handle());
  EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 0)));
  EXPECT_TRUE(succeeds(strake_free_async(own.get(), live)));
}

TEST_P(CudaMemory, TileStateTooLargeToKeepGoesBackToTheAllocator) {
  CountingAllocator allocator(policy());
  const OwnedPolicy own = allocator.policy_like(policy());
  for (const uint64_t n : {uint64_t{1} << 20, uint64_t{1} << 31, uint64_t{1} << 21}) {
    uint64_t total = 0;
    const strake_scan_args args = scan_of_indices(n, STRAKE_U64, strake_result(STRAKE_U64, &total));
    ASSERT_TRUE(succeeds(strake_scan(own.get(), &args)));
    EXPECT_EQ(total, n / 2 * (n - 1));
    EXPECT_LE(allocator.held, kMiB);
  }
  EXPECT_GT(allocator.most_held, kMiB);
}

// These read or fill the whole device, so they need it to themselves.
class LargeCudaMemory : public CudaTest {
 protected:
  static int64_t unused_bytes() {
    size_t unused = 0, total = 0;
    require(cudaMemGetInfo(&unused, &total));
    return int64_t(unused);
  }
};
RUN_ON(LargeCudaMemory, specs_of("cuda"));

TEST_P(LargeCudaMemory, ThePoolDoesNotHoard) {
  require(strake_policy_trim(policy()));
  const size_t percent = size_t(unused_bytes()) / 100;
  void *memory = nullptr;
  for (const size_t share : {40, 45, 50, 55}) {
    ASSERT_TRUE(succeeds(strake_alloc_async(policy(), share * percent, &memory))) << share;
    require(strake_fill_n(policy(), memory, share * percent, &kPoisonByte, 1));
    require(strake_free_async(policy(), memory));
  }
  ASSERT_TRUE(succeeds(strake_alloc(policy(), 60 * percent, &memory)));
  require(strake_free(policy(), memory));
}

TEST_P(LargeCudaMemory, StreamsShareScratchAndATrimFreesIt) {
  constexpr int64_t kBytes = 256 * kMiB;
  const Buffer keys = upload(items_of(random_words(kBytes / 4, 1)));
  strake_sort_args args{};
  args.n = kBytes / 4;
  args.keys = keys.view();
  std::deque<Stream> streams;
  for (int i = 0; i < 8; i++) streams.emplace_back(policy());
  // Loading the kernels takes memory too.
  require(run(args));
  require(strake_policy_trim(policy()));

  const int64_t before = unused_bytes();
  for (const Stream &stream : streams) {
    ASSERT_TRUE(succeeds(strake_sort(stream.policy(), &args)));
    require(strake_sync(stream.policy()));
  }
  EXPECT_GT(before - unused_bytes(), kBytes / 2);
  EXPECT_LT(before - unused_bytes(), 3 * kBytes);
  for (const Stream &stream : streams) require(strake_policy_trim(stream.policy()));
  EXPECT_LT(before - unused_bytes(), kBytes / 4);
}

}  // namespace
}  // namespace strake_test
