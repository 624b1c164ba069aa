// The kernels around a sort. None takes an empty range.
#pragma once

#include <cuda_runtime_api.h>

namespace strake_cub {

// Integers of `size` bytes, 4 or 8.
struct Indices {
  void *data;
  size_t size;
};

// Stores 0 to n - 1.
cudaError_t count_up(Indices indices, size_t n, cudaStream_t stream);

// to[i] = from[indices[i]]
cudaError_t gather(void *to, const void *from, size_t item_size, Indices indices, size_t n,
                   cudaStream_t stream);

// Unlike cudaMemcpyAsync, this does not wait when both ranges are in host memory.
cudaError_t copy(void *to, const void *from, size_t bytes, cudaStream_t stream);

}  // namespace strake_cub
