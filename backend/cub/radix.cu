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

}  // namespace

cudaError_t radix_sort(RadixSort &sort) {
  const bool are_integers = !is_real(sort.key_type);
  switch (sort.key_size) {
    case 1: return sort_keys_of<uint8_t, Keys::integers, uint64_t>(sort);
    case 2: return sort_keys_of<uint16_t, Keys::any, uint64_t>(sort);
    case 4:
      // For this width CUB takes much larger tiles if the count is narrow.
      if (sort.n > INT32_MAX) return sort_keys_of<uint32_t, Keys::any, uint64_t>(sort);
      return are_integers ? sort_keys_of<uint32_t, Keys::integers, uint32_t>(sort)
                          : sort_keys_of<uint32_t, Keys::any, uint32_t>(sort);
    default:
      return are_integers ? sort_keys_of<uint64_t, Keys::integers, uint64_t>(sort)
                          : sort_keys_of<uint64_t, Keys::any, uint64_t>(sort);
  }
}

}  // namespace strake_cub
