#include "gpu/buffer.h"

namespace bench::gpu {

// Several times the largest L2.
constexpr size_t cold_bytes = 512 * MiB;

std::shared_ptr<char> allocate(size_t bytes) {
  void *memory = nullptr;
  check_cuda(cudaMalloc(&memory, bytes));
  return {static_cast<char *>(memory), cudaFree};
}

Buffer::Buffer(size_t slot_bytes, Cache cache)
    : slot_bytes_(slot_bytes),
      slots_(cache == Cache::warm ? 1 : (cold_bytes + slot_bytes - 1) / slot_bytes),
      memory_(allocate(bytes())) {}

}  // namespace bench::gpu
