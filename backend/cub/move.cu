#include "move.h"
#include "words.h"

namespace strake_cub {
namespace {

__global__ void count_up_kernel(Indices indices, size_t n) {
  for (size_t i = first_of_thread(); i < n; i += grid_threads()) {
    if (indices.size == 4) {
      static_cast<uint32_t *>(indices.data)[i] = static_cast<uint32_t>(i);
    } else {
      static_cast<uint64_t *>(indices.data)[i] = i;
    }
  }
}

template <class Word>
__global__ void gather_kernel(Word *to, const Word *from, size_t item_words, Indices indices,
                              size_t words) {
  for (size_t i = first_of_thread(); i < words; i += grid_threads()) {
    const size_t item = i / item_words;
    const size_t source = indices.size == 4 ? static_cast<const uint32_t *>(indices.data)[item]
                                            : static_cast<const uint64_t *>(indices.data)[item];
    to[i] = from[source * item_words + i % item_words];
  }
}

// The last few bytes go one by one, so that an odd size does not narrow the word.
template <class Word>
__global__ void copy_kernel(Word *to, const Word *from, size_t bytes) {
  const size_t words = bytes / sizeof(Word);
  for (size_t i = first_of_thread(); i < words; i += grid_threads()) to[i] = from[i];
  const size_t byte = words * sizeof(Word) + first_of_thread();
  if (byte < bytes) reinterpret_cast<char *>(to)[byte] = reinterpret_cast<const char *>(from)[byte];
}

}  // namespace

cudaError_t count_up(Indices indices, size_t n, cudaStream_t stream) {
  count_up_kernel<<<blocks_for(n), block_threads, 0, stream>>>(indices, n);
  return cudaGetLastError();
}

cudaError_t gather(void *to, const void *from, size_t item_size, Indices indices, size_t n,
                   cudaStream_t stream) {
  return with_widest_word(address_of(to) | address_of(from) | item_size, [&](auto word) {
    using Word = decltype(word);
    const size_t item_words = item_size / sizeof word, words = n * item_words;
    gather_kernel<<<blocks_for(words), block_threads, 0, stream>>>(
        static_cast<Word *>(to), static_cast<const Word *>(from), item_words, indices, words);
    return cudaGetLastError();
  });
}

cudaError_t copy(void *to, const void *from, size_t bytes, cudaStream_t stream) {
  return with_widest_word(address_of(to) | address_of(from), [&](auto word) {
    using Word = decltype(word);
    copy_kernel<<<blocks_for(bytes / sizeof word + 1), block_threads, 0, stream>>>(
        static_cast<Word *>(to), static_cast<const Word *>(from), bytes);
    return cudaGetLastError();
  });
}

}  // namespace strake_cub
