#include "cpu/memory.h"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace bench::cpu {
namespace {

constexpr size_t page_size = 4 * KiB;

size_t whole_pages(size_t bytes) { return (bytes + page_size - 1) / page_size * page_size; }

// One large part a thread, so that libc can choose its non-temporal path.
template <class Work>
void for_each_part(size_t bytes, Work work) {
#pragma omp parallel
  {
    const size_t part = whole_pages(bytes / omp_get_num_threads() + 1);
    const size_t first = part * omp_get_thread_num();
    if (first < bytes) work(first, std::min(part, bytes - first));
  }
}

}  // namespace

void *allocate_pages(size_t bytes) {
  void *memory = std::aligned_alloc(page_size, whole_pages(bytes));
  if (!memory) throw Skipped("not enough memory");
  return memory;
}

void threaded_memset(void *to, int byte, size_t bytes) {
  for_each_part(bytes, [=](size_t first, size_t size) {
    std::memset(static_cast<char *>(to) + first, byte, size);
  });
}

void threaded_memcpy(void *to, const void *from, size_t bytes) {
  for_each_part(bytes, [=](size_t first, size_t size) {
    std::memcpy(static_cast<char *>(to) + first, static_cast<const char *>(from) + first, size);
  });
}

Limit memcpy_limit(void *to, const void *from, size_t bytes) {
  return {"memcpy", 2 * bytes, [=](size_t) { threaded_memcpy(to, from, bytes); },
          [=] { return std::memcmp(to, from, bytes) == 0; }};
}

Limit memset_limit(void *to, size_t bytes) {
  constexpr char byte = 0x5A;
  const char *first = static_cast<const char *>(to);
  return {"memset", bytes, [=](size_t) { threaded_memset(to, byte, bytes); },
          [=] { return *first == byte && std::memcmp(first, first + 1, bytes - 1) == 0; }};
}

}  // namespace bench::cpu
