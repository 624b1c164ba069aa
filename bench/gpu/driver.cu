#include "gpu/driver.h"

#include <cuda.h>

#include "gpu/loops.cuh"
#include "gpu/symbols.h"

namespace bench::gpu {
namespace {

constexpr char driver_library[] = "libcuda.so.1";

void check_driver(CUresult result) {
  if (result != CUDA_SUCCESS) throw std::runtime_error("driver error " + std::to_string(result));
}

void memset_words(const Device &device, void *first, uint32_t word, size_t words) {
  static const auto call = FIND_SYMBOL(driver_library, cuMemsetD32Async);
  check_driver(call(reinterpret_cast<CUdeviceptr>(first), word, words, device.stream()));
}

}  // namespace

Limit copy_limit(const Device &device, const Buffer &to, const Buffer &from, size_t bytes) {
  const auto call = [=, &device](size_t turn) {
    check_cuda(cudaMemcpyAsync(to.slot(turn), from.slot(turn), bytes, cudaMemcpyDeviceToDevice,
                               device.stream()));
  };
  const char *copy = to.slot(0), *original = from.slot(0);
  const auto is_copied = [=] __device__(size_t i) { return copy[i] == original[i]; };
  return {"copy", 2 * bytes, call, [=, &device] { return all_indices(device, bytes, is_copied); }};
}

Limit memset_limit(const Device &device, const Buffer &to, size_t bytes) {
  const uint32_t word = 0x01234567;
  const size_t words = bytes / sizeof word;
  const auto *stored = reinterpret_cast<const uint32_t *>(to.slot(0));
  const auto is_set = [=] __device__(size_t i) { return stored[i] == word; };
  return {"cuMemsetD32", words * sizeof word,
          [=, &device](size_t turn) { memset_words(device, to.slot(turn), word, words); },
          [=, &device] { return all_indices(device, words, is_set); }};
}

void memset_rows(const Device &device, void *first, size_t pitch, uint32_t word,
                 size_t words_per_row, size_t rows) {
  static const auto call = FIND_SYMBOL(driver_library, cuMemsetD2D32Async);
  check_driver(call(reinterpret_cast<CUdeviceptr>(first), pitch, word, words_per_row, rows,
                    device.stream()));
}

}  // namespace bench::gpu
