// The cuda backend beside the CUDA runtime in one process: memory, streams, graphs and contexts.
#include <dlfcn.h>

#include <thread>

#include "support/checks.h"
#include "support/cudart.h"
#include "support/process.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 50001;
constexpr size_t kBytes = 4 * kCount;
static_assert(kCount % 3 == 0, "some fills have items of 3 and 12 bytes");

class Cuda : public CudaTest {
 protected:
  bool reaches_pageable_memory() const {
    int reaches = 0;
    require(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, device()));
    return reaches != 0;
  }

  // Queues a write that cannot start yet, then Strake's calls. Any of them that ran on the host or
  // on another stream would come first, and be overwritten.
  void expect_stream_order_in(void *memory) const {
    const Stream stream(policy());
    const Buffer earlier = output(STRAKE_U32, kCount);
    const strake_view items = strake_array(STRAKE_U32, memory);
    const strake_transform_args twice = transform_args(
        kCount, "uint32_t twice(uint32_t x) { return 2 * x; }", "twice", {items}, {items});
    const strake_scan_args scan = scan_args(kCount, {items}, items);
    const uint32_t ones[] = {1, 1, 1};
    // The first round compiles and loads, which may wait for the device.
    for (const bool held : {false, true}) {
      Latch latch(stream.handle(), std::chrono::seconds(held ? 2 : 0));
      require(cudaMemcpyAsync(memory, earlier.data(), kBytes, cudaMemcpyDefault, stream.handle()));
      ASSERT_TRUE(succeeds(strake_fill_n(stream.policy(), memory, kCount / 3, ones, sizeof ones)));
      ASSERT_TRUE(succeeds(strake_transform(stream.policy(), &twice)));
      ASSERT_TRUE(succeeds(strake_scan(stream.policy(), &scan)));
    }
    Items result(STRAKE_U32, kCount);
    require(cudaMemcpy(result.at(0), memory, kBytes, cudaMemcpyDefault));
    EXPECT_TRUE(same(result, tabulate(STRAKE_U32, kCount, [](size_t i) { return 2 * (i + 1); })));

    // No memset can store this one.
    ASSERT_TRUE(succeeds(strake_fill_n(stream.policy(), memory, kBytes / 3, pattern(3).data(), 3)));
    ASSERT_TRUE(succeeds(strake_copy(stream.policy(), result.at(0), memory, kBytes)));
    EXPECT_TRUE(same(result, Items(STRAKE_U8, kBytes, pattern(kBytes, 3).data())));
  }
};
RUN_ON(Cuda, specs_of("cuda"));

TEST_P(Cuda, AutoPrefersIt) {
  EXPECT_STREQ(strake_policy_backend(open_policy("auto").get()), "cuda");
}

TEST_P(Cuda, TakesADeviceNumber) {
  const OwnedPolicy numbered = open_policy("cuda:" + std::to_string(device()));
  EXPECT_TRUE(scans({numbered.get()}, sum(STRAKE_U32), kInclusive, {{kCount}}));
}

TEST_P(Cuda, WithNoNvrtcOnlyAutoFallsBack) {
  const TemporaryFolder empty;
  EXPECT_EQ(
      run_child({"backend", "cuda", "auto"}, {"STRAKE_NVRTC=" + empty.path() + "/absent"}).out,
      "STRAKE_ERROR_UNAVAILABLE\ncpu\n");
}

TEST_P(Cuda, RefusesBadSpecs) {
  strake_policy *none = nullptr;
  EXPECT_TRUE(invalid(strake_policy_open("cuda:colour=red", &none), "colour"));
  EXPECT_TRUE(invalid(strake_policy_open("cuda:word=12", &none), "word"));
  EXPECT_TRUE(invalid(strake_policy_open("cuda:fill=brush", &none), "fill"));
  EXPECT_EQ(strake_policy_open("cuda:sm=80,word=16", &none), STRAKE_ERROR_UNSUPPORTED);
  int devices = 0;
  require(cudaGetDeviceCount(&devices));
  EXPECT_EQ(strake_policy_open(("cuda:" + std::to_string(devices)).c_str(), &none),
            STRAKE_ERROR_UNAVAILABLE);
}

TEST_P(Cuda, DeviceMemory) {
  void *memory = nullptr;
  require(cudaMalloc(&memory, kBytes));
  expect_stream_order_in(memory);
  require(cudaFree(memory));
}

TEST_P(Cuda, PinnedMemory) {
  void *memory = nullptr;
  require(cudaMallocHost(&memory, kBytes));
  expect_stream_order_in(memory);
  require(cudaFreeHost(memory));
}

TEST_P(Cuda, ManagedMemory) {
  void *memory = nullptr;
  require(cudaMallocManaged(&memory, kBytes));
  expect_stream_order_in(memory);
  require(cudaFree(memory));
}

TEST_P(Cuda, PageableMemoryWorksOnlyIfTheDeviceReachesIt) {
  Items host = poison(STRAKE_U32, kCount);
  if (reaches_pageable_memory()) {
    expect_stream_order_in(host.at(0));
    return;
  }
  const Buffer device = output(STRAKE_U32, kCount);
  const strake_view near = device.view();
  const strake_view far = strake_array(STRAKE_U32, host.at(0));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), host.at(0), kCount, pattern(4).data(), 4), "first"));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), host.at(0), kCount, pattern(3).data(), 3), "first"));
  EXPECT_TRUE(invalid(run(transform_args(kCount, nullptr, nullptr, {far}, {near})), "in[0]"));
  EXPECT_TRUE(invalid(run(transform_args(kCount, nullptr, nullptr, {near}, {far})), "out[0]"));
  EXPECT_TRUE(invalid(run(scan_args(kCount, {far}, near)), "in[0]"));
  EXPECT_TRUE(invalid(run(scan_args(kCount, {near}, far)), "out"));
  strake_scan_args args = scan_args(kCount, {near}, near);
  args.init = far;
  EXPECT_TRUE(invalid(run(args), "init"));
  std::swap(args.init, args.total);
  EXPECT_TRUE(invalid(run(args), "total"));
  EXPECT_TRUE(device.is_poison());
  EXPECT_TRUE(same(host, poison(STRAKE_U32, kCount)));
}

TEST_P(Cuda, WarmScansDoNotWaitForAnotherStream) {
  const Stream busy(policy());
  const Stream ours(policy());
  const Items input = random_bits(STRAKE_U32, kCount, 1);
  const Buffer in = upload(input);
  const Buffer out({ours.policy()}, poison(STRAKE_U32, kCount));
  const strake_scan_args args = scan_args(kCount, {in.view()}, out.view());
  ASSERT_TRUE(succeeds(strake_scan(ours.policy(), &args)));
  out.write(poison(STRAKE_U32, kCount));
  {
    Latch latch(busy.handle(), std::chrono::seconds(30));
    for (int i = 0; i < 100; i++) ASSERT_TRUE(succeeds(strake_scan(ours.policy(), &args)));
    EXPECT_EQ(cudaStreamQuery(busy.handle()), cudaErrorNotReady);
  }
  EXPECT_TRUE(out.holds(inclusive_scan(sum(STRAKE_U32), input)));
}

TEST_P(Cuda, TwoStreamsScanFarMoreTilesThanFitAtOnce) {
  constexpr size_t kLong = 8 * kMiB + 1;
  const Operator op = sum(STRAKE_F64);
  const Items input = op.make_input(op.type, kLong, 1);
  const Buffer in = upload(input);
  const Stream streams[] = {Stream(policy()), Stream(policy())};
  const Buffer outs[] = {{{streams[0].policy()}, poison(op.type, kLong)},
                         {{streams[1].policy()}, poison(op.type, kLong)}};
  for (size_t call = 0; call < 40; call++) {
    const strake_scan_args args = scan_args(kLong, {in.view()}, outs[call % 2].view());
    ASSERT_TRUE(succeeds(strake_scan(streams[call % 2].policy(), &args)));
  }
  const Items expected = inclusive_scan(op, input);
  for (const Buffer &out : outs) EXPECT_TRUE(out.holds(expected));
}

TEST_P(Cuda, AFloatSumHasTheSameBitsWhileAnotherStreamIsBusy) {
  const Operator op = sum(STRAKE_F32);
  const Items input = op.make_input(op.type, kMiB, 1);
  const Items expected = inclusive_scan(op, input);
  const Stream busy(policy());
  const Stream ours(policy());
  const Buffer other({busy.policy()}, poison(STRAKE_U32, 8 * kMiB));
  const Buffer in = upload(input);
  const Buffer out({ours.policy()}, poison(op.type, kMiB));
  const strake_scan_args other_work = scan_args(8 * kMiB, {other.view()}, other.view());
  const strake_scan_args args = scan_args(kMiB, {in.view()}, out.view());
  for (int round = 0; round < 100; round++) {
    require(strake_fill_n(ours.policy(), out.data(), 4 * kMiB, &kPoisonByte, 1));
    for (int i = 0; i < 4; i++) require(strake_scan(busy.policy(), &other_work));
    ASSERT_TRUE(succeeds(strake_scan(ours.policy(), &args)));
    ASSERT_TRUE(out.holds(expected)) << "round " << round;
  }
}

TEST_P(Cuda, AnotherCallersPendingErrorIsNeitherReportedNorCleared) {
  void *memory = nullptr;
  ASSERT_EQ(cudaMalloc(&memory, size_t{1} << 50), cudaErrorMemoryAllocation);
  EXPECT_TRUE(fills(target(), {{pattern(4), 0, {kCount}, {}}}));
  EXPECT_TRUE(scans(target(), sum(STRAKE_U32), kInclusive, {{kCount}}));
  EXPECT_EQ(cudaGetLastError(), cudaErrorMemoryAllocation);
}

// The runtime hides contexts, so these tests ask the driver that it has loaded.
template <typename... Arguments>
void call_driver(const char *name, Arguments... arguments) {
  void *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  ASSERT_NE(function, nullptr) << name;
  EXPECT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << name;
}

void *current_context() {
  void *context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

void expect_works_and_keeps_the_context(Target target) {
  const void *before = current_context();
  EXPECT_TRUE(fills(target, {{pattern(4), 0, {kCount}, {}}, {pattern(12), 0, {kCount}, {}}}));
  EXPECT_TRUE(scans(target, sum(STRAKE_F64), kExclusiveWithInitAndTotal, {{kCount}}));
  EXPECT_TRUE(succeeds(strake_sync(target.policy)));
  EXPECT_EQ(current_context(), before);
}

TEST_P(Cuda, WorksFromANewThreadWithNoContext) {
  std::thread([&] {
    EXPECT_EQ(current_context(), nullptr);
    expect_works_and_keeps_the_context(target());
    expect_works_and_keeps_the_context({open_policy(GetParam()).get()});
    EXPECT_EQ(current_context(), nullptr);
  }).join();
}

TEST_P(Cuda, WorksWhileAnotherContextIsCurrent) {
  std::thread([&] {
    void *context = nullptr;
    call_driver("cuCtxCreate_v2", &context, 0U, device());
    ASSERT_NE(context, nullptr);
    EXPECT_EQ(current_context(), context);
    expect_works_and_keeps_the_context(target());
    call_driver("cuCtxDestroy_v2", context);
  }).join();
}

}  // namespace
}  // namespace strake_test
