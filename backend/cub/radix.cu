// Every radix sort costs seconds to compile, so each of these has to earn its place.
#include <cub/device/device_radix_sort.cuh>

#include "key_order.cuh"
#include "narrow_keys.cuh"

namespace strake_cub {
namespace {

template <class Bits, Keys Kind, class Count, class Value>
cudaError_t sort_pairs_of(RadixSort &sort) {
  using Radix = cub::DeviceRadixSort;
  using K = Key<Bits, Kind>;
  const KeyOrder<Bits, Kind> order(sort.key_type, sort.descending);
  const auto n = static_cast<Count>(sort.n);
  cub::DoubleBuffer<K> keys(static_cast<K *>(sort.keys), static_cast<K *>(sort.other_keys));
  cub::DoubleBuffer<Value> values(static_cast<Value *>(sort.values),
                                  static_cast<Value *>(sort.other_values));
  // With CUB's NullType for values, these are the kernels of SortKeys.
  const cudaError_t error =
      sort.may_overwrite
          ? Radix::SortPairs(sort.scratch, sort.scratch_bytes, keys, values, n, order, sort.stream)
          : Radix::SortPairs(sort.scratch, sort.scratch_bytes, keys.Current(), keys.Alternate(),
                             values.Current(), values.Alternate(), n, order, sort.stream);
  sort.ends_in_others = !sort.may_overwrite || keys.Current() != sort.keys;
  return error;
}

template <class Bits, Keys Kind, class Count>
cudaError_t sort_keys_of(RadixSort &sort) {
  switch (sort.value_size) {
    case 0: return sort_pairs_of<Bits, Kind, Count, cub::NullType>(sort);
    case 4: return sort_pairs_of<Bits, Kind, Count, uint32_t>(sort);
    default: return sort_pairs_of<Bits, Kind, Count, uint64_t>(sort);
  }
}

// CUB has a tuning for float keys alone, which fits a third block on an SM. It has the same order.
cudaError_t sort_floats(RadixSort &sort) {
  using Radix = cub::DeviceRadixSort;
  const auto n = static_cast<uint32_t>(sort.n);
  cub::DoubleBuffer<float> keys(static_cast<float *>(sort.keys),
                                static_cast<float *>(sort.other_keys));
  const auto run = [&](auto &&...arrays) {
    return sort.descending ? Radix::SortKeysDescending(sort.scratch, sort.scratch_bytes, arrays...,
                                                       n, 0, 32, sort.stream)
                           : Radix::SortKeys(sort.scratch, sort.scratch_bytes, arrays..., n, 0, 32,
                                             sort.stream);
  };
  const cudaError_t error = sort.may_overwrite ? run(keys) : run(keys.Current(), keys.Alternate());
  sort.ends_in_others = !sort.may_overwrite || keys.Current() != sort.keys;
  return error;
}

}  // namespace

cudaError_t radix_sort(RadixSort &sort) {
  const bool are_integers = !is_real(sort.key_type);
  const bool is_count_narrow = sort.n <= INT32_MAX;
  switch (sort.key_size) {
    case 1:
      // With a wide count this one needs so many registers that only half the threads fit.
      if (is_count_narrow && sort.value_size == 0)
        return sort_pairs_of<uint8_t, Keys::integers, uint32_t, cub::NullType>(sort);
      return sort_keys_of<uint8_t, Keys::integers, uint64_t>(sort);
    case 2: return sort_keys_of<uint16_t, Keys::any, uint64_t>(sort);
    case 4:
      // For this width CUB takes much larger tiles if the count is narrow.
      if (!is_count_narrow) return sort_keys_of<uint32_t, Keys::any, uint64_t>(sort);
      if (!are_integers && sort.value_size == 0) return sort_floats(sort);
      return are_integers ? sort_keys_of<uint32_t, Keys::integers, uint32_t>(sort)
                          : sort_keys_of<uint32_t, Keys::any, uint32_t>(sort);
    default:
      return are_integers ? sort_keys_of<uint64_t, Keys::integers, uint64_t>(sort)
                          : sort_keys_of<uint64_t, Keys::any, uint64_t>(sort);
  }
}

}  // namespace strake_cub
