// CUB has no fill of its own. The pattern travels in the kernel's arguments, a piece to a launch,
// so that it is read before the call returns, also in a capture.
#include <numeric>

#include "call.h"
#include "words.h"

namespace strake_cub {
namespace {

constexpr size_t piece_bytes = 2048;

// The same piece of every period of every run.
struct Pieces {
  char *first;
  size_t piece_words;
  size_t period;  // in bytes: whole patterns, and whole words
  size_t periods_in_run;
  size_t words;  // in all the pieces together
  size_t rank;
  size_t extents[STRAKE_MAX_RANK];
  size_t strides[STRAKE_MAX_RANK];
  alignas(16) char piece[piece_bytes];
};

__device__ size_t offset_of_period(const Pieces &pieces, size_t index) {
  if (pieces.rank == 0) return index * pieces.period;
  size_t offset = index % pieces.periods_in_run * pieces.period;
  index /= pieces.periods_in_run;
  for (size_t d = 0; d < pieces.rank; index /= pieces.extents[d++])
    offset += index % pieces.extents[d] * pieces.strides[d];
  return offset;
}

template <class Word>
__global__ void fill_kernel(const __grid_constant__ Pieces pieces) {
  for (size_t i = first_of_thread(); i < pieces.words; i += grid_threads()) {
    const size_t period = pieces.piece_words == 1 ? i : i / pieces.piece_words;
    const size_t word = i - period * pieces.piece_words;
    reinterpret_cast<Word *>(pieces.first + offset_of_period(pieces, period))[word] =
        reinterpret_cast<const Word *>(pieces.piece)[word];
  }
}

template <class Word>
cudaError_t fill_words(const strake_fill_job &job, cudaStream_t stream) {
  Pieces pieces = {};
  pieces.period = std::lcm(job.pattern_size, sizeof(Word));
  pieces.periods_in_run = job.run_bytes / pieces.period;
  pieces.rank = job.rank;
  size_t periods = pieces.periods_in_run;
  for (size_t d = 0; d < job.rank; d++) {
    periods *= pieces.extents[d] = job.extents[d];
    pieces.strides[d] = job.strides[d];
  }
  for (size_t start = 0; start < pieces.period; start += piece_bytes) {
    const size_t bytes = std::min(piece_bytes, pieces.period - start);
    for (size_t i = 0; i < bytes; i++)
      pieces.piece[i] = static_cast<const char *>(job.pattern)[(start + i) % job.pattern_size];
    pieces.first = static_cast<char *>(job.first) + start;
    pieces.piece_words = bytes / sizeof(Word);
    pieces.words = periods * pieces.piece_words;
    fill_kernel<Word><<<blocks_for(pieces.words), block_threads, 0, stream>>>(pieces);
    RETURN_IF_FAILED(cudaGetLastError());
  }
  return cudaSuccess;
}

}  // namespace

strake_status fill(Call &call, strake_fill_job job) {
  RETURN_IF_FAILED(call.reach("first", &job.first, job.span_bytes));
  uintptr_t bits = address_of(job.first) | job.run_bytes;
  for (size_t d = 0; d < job.rank; d++) bits |= job.strides[d];
  return status_of(with_widest_word(
      bits, [&](auto word) { return fill_words<decltype(word)>(job, call.stream()); }));
}

}  // namespace strake_cub
