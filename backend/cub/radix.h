// The radix sorts that are compiled in.
#pragma once

#include <cuda_runtime_api.h>
#include <strake/backend.h>

namespace strake_cub {

inline bool is_unsigned(strake_type type) { return type >= STRAKE_U8 && type <= STRAKE_U64; }
inline bool is_real(strake_type type) { return type >= STRAKE_F32 && type <= STRAKE_BF16; }

// A sort for any keys spends a few instructions on what only reals need.
enum class Keys { integers, any };

struct RadixSort {
  size_t n;
  strake_type key_type;
  bool descending;
  size_t key_size;
  size_t value_size;  // 0, 4 or 8, and the values are aligned to it
  void *keys, *other_keys;
  void *values, *other_values;
  bool may_overwrite;   // whether `keys` and `values` may be written
  bool ends_in_others;  // set by the sort; always true unless it may overwrite
  void *scratch;        // null: only sets scratch_bytes
  size_t scratch_bytes;
  cudaStream_t stream;
};

cudaError_t radix_sort(RadixSort &sort);

}  // namespace strake_cub
