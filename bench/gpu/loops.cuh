// Plain kernels that make and check data.
#pragma once

#include "gpu/buffer.h"

namespace bench::gpu {

template <class Work>
__global__ void for_each_kernel(size_t n, Work work) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step) work(i);
}

template <class Work>
void for_each_index(const Device &device, size_t n, Work work) {
  for_each_kernel<<<4096, 256, 0, device.stream()>>>(n, work);
  check_cuda(cudaGetLastError());
}

// Counts the passes, not the failures, so that a kernel that never ran cannot pass.
template <class Predicate>
__global__ void count_kernel(size_t n, Predicate predicate, unsigned long long *count) {
  const size_t step = size_t{gridDim.x} * blockDim.x;
  unsigned long long passes = 0;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step)
    passes += predicate(i);
  if (passes) atomicAdd(count, passes);
}

template <class Predicate>
bool all_indices(const Device &device, size_t n, Predicate predicate) {
  unsigned long long passes = 0;
  const std::shared_ptr<char> memory = allocate(sizeof passes);
  auto *count = reinterpret_cast<unsigned long long *>(memory.get());
  check_cuda(cudaMemsetAsync(count, 0, sizeof passes, device.stream()));
  count_kernel<<<1024, 256, 0, device.stream()>>>(n, predicate, count);
  check_cuda(cudaGetLastError());
  check_cuda(
      cudaMemcpyAsync(&passes, count, sizeof passes, cudaMemcpyDeviceToHost, device.stream()));
  device.sync();
  return passes == n;
}

}  // namespace bench::gpu
