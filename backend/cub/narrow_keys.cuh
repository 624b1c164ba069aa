// Before sm_90, CUB sorts 1- and 2-byte keys with an older algorithm, whose kernels would double
// the module's build. This gives those GPUs the newer one, where CUB's tunings have a known shape.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

#include "key_order.cuh"

#if CUB_MAJOR_VERSION == 3 && CUB_MINOR_VERSION == 0
CUB_NAMESPACE_BEGIN
namespace detail::radix {

template <class Bits, class Value, class Count>
struct narrow_key_hub {
  static constexpr size_t value_size = std::is_same_v<Value, NullType> ? 0 : sizeof(Value);

  template <class Tuning>
  using Onesweep =
      typename policy_hub<Bits, Value, Count>::template OnesweepSmallKeyTunedPolicy<Tuning>;

  struct UpToHopper : ChainedPolicy<500, UpToHopper, UpToHopper>,
                      Onesweep<sm90_small_key_tuning<sizeof(Bits), value_size, sizeof(Count)>> {};
  struct Blackwell
      : ChainedPolicy<1000, Blackwell, UpToHopper>,
        Onesweep<sm100_small_key_tuning<Value, sizeof(Bits), value_size, sizeof(Count)>> {};
  using MaxPolicy = Blackwell;
};

template <strake_cub::Keys Kind, class Value, class Count>
struct policy_hub<strake_cub::Key<uint8_t, Kind>, Value, Count>
    : narrow_key_hub<uint8_t, Value, Count> {};

template <strake_cub::Keys Kind, class Value, class Count>
struct policy_hub<strake_cub::Key<uint16_t, Kind>, Value, Count>
    : narrow_key_hub<uint16_t, Value, Count> {};

}  // namespace detail::radix
CUB_NAMESPACE_END
#endif
