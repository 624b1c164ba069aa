// Fits a job to the radix sorts that are compiled in, and lays out its scratch.
#include "call.h"
#include "move.h"
#include "radix.h"
#include "words.h"

namespace strake_cub {
namespace {

// Hands out pieces of the scratch. Without one it only adds up their sizes.
class Arena {
 public:
  explicit Arena(void *memory) : memory_(static_cast<char *>(memory)) {}

  void *take(size_t bytes) {
    constexpr size_t alignment = 256;
    const size_t start = used_;
    used_ += (bytes + alignment - 1) / alignment * alignment;
    return memory_ ? memory_ + start : nullptr;
  }

  bool only_measures() const { return !memory_; }
  size_t used() const { return used_; }

 private:
  char *memory_;
  size_t used_ = 0;
};

class Sorter {
 public:
  Sorter(size_t key_size, cudaStream_t stream) : key_size_(key_size), stream_(stream) {}

  cudaError_t sort(const strake_sort_job &job, Arena &arena) const {
    const size_t size = job.value_size;
    const bool are_words = (size == 4 || size == 8) &&
                           (address_of(job.values) | address_of(job.sorted_values)) % size == 0;
    return size == 0 || are_words ? sort_words(job, arena) : sort_indices(job, arena);
  }

 private:
  // Other values stay where they are while their indices are sorted, and then move once.
  cudaError_t sort_indices(const strake_sort_job &job, Arena &arena) const {
    const size_t index_size = job.n > UINT32_MAX ? 8 : 4;
    const Indices indices = {arena.take(job.n * index_size), index_size};
    const bool in_place = job.values == job.sorted_values;
    Arena after_sorting = arena;
    void *originals = after_sorting.take(in_place ? job.n * job.value_size : 0);

    strake_sort_job indexed = job;
    indexed.values = indexed.sorted_values = indices.data;
    indexed.value_size = index_size;
    if (!arena.only_measures()) RETURN_IF_FAILED(count_up(indices, job.n, stream_));
    RETURN_IF_FAILED(sort_words(indexed, arena));
    if (after_sorting.used() > arena.used()) arena = after_sorting;
    if (arena.only_measures()) return cudaSuccess;

    if (in_place) RETURN_IF_FAILED(copy(originals, job.values, job.n * job.value_size, stream_));
    return gather(job.sorted_values, in_place ? originals : job.values, job.value_size, indices,
                  job.n, stream_);
  }

  cudaError_t sort_words(const strake_sort_job &job, Arena &arena) const {
    RadixSort radix = {};
    radix.n = job.n;
    radix.key_type = job.key_type;
    radix.descending = job.descending;
    radix.key_size = key_size_;
    radix.value_size = job.value_size;
    radix.stream = stream_;
    radix.may_overwrite =
        job.keys == job.sorted_keys || (job.value_size && job.values == job.sorted_values);
    if (radix.may_overwrite) return sort_in_outputs(job, radix, arena);
    radix.keys = const_cast<void *>(job.keys);
    radix.values = const_cast<void *>(job.values);
    radix.other_keys = job.sorted_keys;
    radix.other_values = job.sorted_values;
    return run(radix, arena);
  }

  // CUB sorts keys and values both in place or both not, and in place may end in either buffer.
  cudaError_t sort_in_outputs(const strake_sort_job &job, RadixSort &radix, Arena &arena) const {
    radix.keys = job.sorted_keys;
    radix.values = job.sorted_values;
    radix.other_keys = arena.take(job.n * key_size_);
    radix.other_values = arena.take(job.n * job.value_size);
    if (arena.only_measures()) return run(radix, arena);
    RETURN_IF_FAILED(copy_to_outputs(job, job.keys, job.values));
    RETURN_IF_FAILED(run(radix, arena));
    if (!radix.ends_in_others) return cudaSuccess;
    return copy_to_outputs(job, radix.other_keys, radix.other_values);
  }

  cudaError_t copy_to_outputs(const strake_sort_job &job, const void *keys,
                              const void *values) const {
    if (keys != job.sorted_keys)
      RETURN_IF_FAILED(copy(job.sorted_keys, keys, job.n * key_size_, stream_));
    if (job.value_size == 0 || values == job.sorted_values) return cudaSuccess;
    return copy(job.sorted_values, values, job.n * job.value_size, stream_);
  }

  static cudaError_t run(RadixSort &radix, Arena &arena) {
    RETURN_IF_FAILED(radix_sort(radix));
    radix.scratch = arena.take(radix.scratch_bytes);
    return arena.only_measures() ? cudaSuccess : radix_sort(radix);
  }

  size_t key_size_;
  cudaStream_t stream_;
};

}  // namespace

strake_status sort(Call &call, strake_sort_job job) {
  void *keys = const_cast<void *>(job.keys), *values = const_cast<void *>(job.values);
  const size_t key_size = host->type_size(job.key_type);
  RETURN_IF_FAILED(call.reach("keys", &keys, job.n * key_size));
  RETURN_IF_FAILED(call.reach("sorted_keys", &job.sorted_keys, job.n * key_size));
  if (job.value_size) {
    RETURN_IF_FAILED(call.reach("values", &values, job.n * job.value_size));
    RETURN_IF_FAILED(call.reach("sorted_values", &job.sorted_values, job.n * job.value_size));
  }
  job.keys = keys;
  job.values = values;

  cudaGetLastError();  // CUB would take an earlier error for its own
  const Sorter sorter(key_size, call.stream());
  Arena measure(nullptr);
  RETURN_IF_FAILED(status_of(sorter.sort(job, measure)));
  void *scratch = nullptr;
  RETURN_IF_FAILED(status_of(call.take_scratch(measure.used(), &scratch)));
  Arena arena(scratch);
  return status_of(sorter.sort(job, arena));
}

}  // namespace strake_cub
