#include "gpu/device.h"

namespace bench::gpu {
namespace {

// About 200 microseconds.
constexpr long long hold_cycles = 400'000;

// Keeps the stream busy while the host queues what is to be timed.
__global__ void hold_stream() {
  const long long start = clock64();
  while (clock64() - start < hold_cycles) {
  }
}

// The interface does not tell which GPU a policy chose, but its memory does.
int ordinal_of(strake_policy *policy) {
  void *memory = nullptr;
  check(strake_alloc(policy, 1, &memory));
  check(strake_sync(policy));
  cudaPointerAttributes attributes;
  check_cuda(cudaPointerGetAttributes(&attributes, memory));
  check(strake_free(policy, memory));
  check(strake_sync(policy));
  return attributes.device;
}

std::shared_ptr<CUstream_st> make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

std::shared_ptr<CUevent_st> make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

}  // namespace

void check_cuda(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed
  if (error == cudaErrorMemoryAllocation) throw Skipped("not enough GPU memory");
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

Device::Device(strake_policy *parent) : ordinal_(ordinal_of(parent)) {
  check_cuda(cudaSetDevice(ordinal_));
  stream_ = make_stream();
  start_ = make_event();
  stop_ = make_event();
  policy_ = policy_on(parent, stream());
}

cudaDeviceProp Device::properties() const {
  cudaDeviceProp properties;
  check_cuda(cudaGetDeviceProperties(&properties, ordinal_));
  return properties;
}

void Device::sync() const { check_cuda(cudaStreamSynchronize(stream())); }

Timing Device::device_timing() const {
  const auto seconds_for = [this](const std::function<void()> &call) {
    hold_stream<<<1, 1, 0, stream()>>>();
    check_cuda(cudaGetLastError());
    check_cuda(cudaEventRecord(start_.get(), stream()));
    call();
    check_cuda(cudaEventRecord(stop_.get(), stream()));
    sync();
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return milliseconds * 1e-3;
  };
  return {21, seconds_for};
}

Timing Device::wall_timing() const {
  const auto seconds_for = [this](const std::function<void()> &call) {
    return wall_seconds([&] {
      call();
      sync();
    });
  };
  return {1001, seconds_for};
}

}  // namespace bench::gpu
