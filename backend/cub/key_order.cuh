// CUB compiles a radix sort for each key type and direction. Here they are a kernel argument, so
// that one sort serves all the keys of a width, in no more instructions than CUB's own.
#pragma once

#include <cub/block/radix_rank_sort_operations.cuh>
#include <cuda/std/tuple>
#include <type_traits>

#include "radix.h"

namespace strake_cub {

template <class Bits, Keys Kind>
struct Key {
  Bits bits;
};

// CUB hands this to each of its operations on keys, as their "decomposer".
template <class Bits, Keys Kind>
struct KeyOrder {
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1), all = static_cast<Bits>(~Bits{0});

  Bits flip;        // makes a folded key ascend as an unsigned number
  Bits magnitude;   // the bits to invert in a negative key: none, for an integer
  Bits minus_zero;  // the folded key that sorts as 0

  KeyOrder() = default;

  KeyOrder(strake_type type, bool descending)
      : flip((is_unsigned(type) ? 0 : sign) ^ (descending ? all : 0)),
        magnitude(is_real(type) ? all ^ sign : 0),
        minus_zero(is_real(type) ? all : 0) {}

  // Turns a real's sign and magnitude into two's complement order, and back again.
  __host__ __device__ Bits fold(Bits key) const {
    if constexpr (Kind == Keys::integers) {
      return key;
    } else {
      return key ^
             (magnitude & (static_cast<std::make_signed_t<Bits>>(key) >> (8 * sizeof key - 1)));
    }
  }

  __host__ __device__ cuda::std::tuple<Bits &> operator()(Key<Bits, Kind> &key) const {
    return {key.bits};
  }
};

template <class Bits, Keys Kind>
struct DigitOfKey {
  Bits minus_zero;
  uint32_t shift, flip, mask;

  __device__ uint32_t Digit(Bits folded) const {
    const bool is_minus_zero = Kind == Keys::any && folded == minus_zero;
    return ((is_minus_zero ? 0 : static_cast<uint32_t>(folded >> shift)) ^ flip) & mask;
  }
};

}  // namespace strake_cub

CUB_NAMESPACE_BEGIN
namespace detail::radix {

// A public decomposer can only pick out fields, so the order has to come in through these traits.
template <class Bits, strake_cub::Keys Kind>
struct traits_t<strake_cub::Key<Bits, Kind>, false> {
  using Order = strake_cub::KeyOrder<Bits, Kind>;
  using Digits = strake_cub::DigitOfKey<Bits, Kind>;

  using bit_ordered_type = Bits;

  struct bit_ordered_conversion_policy {
    static __host__ __device__ Bits to_bit_ordered(Order order, Bits key) {
      return order.fold(key);
    }
    static __host__ __device__ Bits from_bit_ordered(Order order, Bits key) {
      return order.fold(key);
    }
  };

  struct bit_ordered_inversion_policy {};  // CUB is only ever asked to ascend

  template <class, class>
  using digit_extractor_t = Digits;

  template <class>
  static __host__ __device__ Digits digit_extractor(int first_bit, int bits, Order order) {
    return {order.minus_zero, static_cast<uint32_t>(first_bit),
            static_cast<uint32_t>(order.flip >> first_bit), (1U << bits) - 1};
  }

  // The keys that sort first and last. CUB pads a short tile with the last.
  static __host__ __device__ Bits min_raw_binary_key(Order order) { return order.fold(order.flip); }
  static __host__ __device__ Bits max_raw_binary_key(Order order) {
    return order.fold(order.flip ^ Order::all);
  }

  static __host__ __device__ int default_end_bit(Order) { return 8 * sizeof(Bits); }
};

}  // namespace detail::radix
CUB_NAMESPACE_END
