/* The call's own operator, for the tile tree and the sweeps. */

template <class T>
constexpr bool has_many_scalars() {
  if constexpr (sizeof(T) <= 64) /* never asked, and slow to compile */
    return false;
  else
    return strake_has_more_scalars<T, 32>();
}

/* A large accumulator travels as opaque vectors and is combined by a real call. Copied field by
 * field wherever it goes, it would take many seconds to compile. */
constexpr bool IS_LARGE = sizeof(strake_acc) > least<size_t>(16 * alignof(strake_acc), 64) &&
                          (sizeof(strake_acc) > 128 || alignof(strake_acc) < 4 ||
                           !__is_trivially_copyable(strake_acc) || has_many_scalars<strake_acc>());

struct alignas(most<size_t>(alignof(strake_acc), 16)) OpaqueAcc {
  static constexpr unsigned VECTORS = (sizeof(strake_acc) + 15) / 16;
  uint4 bits[VECTORS];
};

/* Where even the vectors would take seconds, each copy is a call too. That halves a scan's speed.
 */
constexpr bool IS_HUGE = sizeof(strake_acc) > 128 &&
                         (alignof(strake_acc) == 1 ||
                          most(sizeof(strake_acc),
                               most(sizeof(strake_inputs), sizeof(strake_outputs))) > 256);

struct HugeAcc : OpaqueAcc {
  HugeAcc() = default;
  DEVICE HugeAcc(const HugeAcc &from) { copy(from); }
  DEVICE HugeAcc &operator=(const HugeAcc &from) {
    copy(from);
    return *this;
  }

  __noinline__ __device__ void copy(const HugeAcc &from) {
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) bits[i] = from.bits[i];
  }
};

using LargeAcc = STRAKE_EITHER(IS_HUGE, HugeAcc, OpaqueAcc);
using Acc = STRAKE_EITHER(IS_LARGE, LargeAcc, strake_acc);

__noinline__ __device__ void copy_large(void *to, const void *from) {
  constexpr unsigned UNIT = widest_unit(sizeof(strake_acc));
#pragma unroll 4
  for (unsigned i = 0; i < sizeof(strake_acc) / UNIT; i++)
    ((Unit<UNIT> *)to)[i] = ((const Unit<UNIT> *)from)[i];
}

__noinline__ __device__ void combine_large(const Acc &earlier, Acc &later) {
  (strake_acc &)later = strake_combine((const strake_acc &)earlier, (const strake_acc &)later);
}

DEVICE void copy_item(void *to, const void *from) {
  if constexpr (IS_LARGE)
    copy_large(to, from);
  else
    *(Acc *)to = *(const Acc *)from;
}

DEVICE void combine_items(const Acc &earlier, Acc &later) {
  if constexpr (IS_LARGE)
    combine_large(earlier, later);
  else
    (strake_acc &)later = strake_combine((const strake_acc &)earlier, (const strake_acc &)later);
}

struct ScanOperator {
  using Value = Acc;
  static constexpr unsigned BYTES = sizeof(strake_acc);
  static constexpr bool HAS_BREAKS = STRAKE_HAS_USER_OP || FORM == BY_KEY || FORM == BY_OFFSET;
  static constexpr unsigned UNROLLED = IS_LARGE ? 1 : 32;
  static DEVICE void combine_into(const Acc &earlier, Acc &later) { combine_items(earlier, later); }
};

using Node = NodeOf<ScanOperator>;
using Ends = EndsOf<ScanOperator>;
constexpr bool NEEDS_AFTER = !STRAKE_EXCLUSIVE && !STRAKE_ANY_ORDER;

DEVICE Acc join(const Acc &earlier, const Acc &later, bool later_has_break) {
  return join_values<ScanOperator>(earlier, later, later_has_break);
}

DEVICE Acc from_lane(const Acc &value, unsigned lane) {
  return value_from_lane<ScanOperator>(value, lane);
}

/* Item i changes places with item i ^ swizzle, where the swizzle is below 8. */
template <class T, unsigned COUNT>
DEVICE void swap_registers(T (&items)[COUNT], unsigned swizzle) {
#pragma unroll
  for (unsigned bit = 1; bit < least(COUNT, 8u); bit *= 2)
#pragma unroll
    for (unsigned i = 0; i < COUNT; i++) {
      if (i & bit) continue;
      const T low = items[i], high = items[i + bit];
      items[i] = pick(swizzle & bit, high, low);
      items[i + bit] = pick(swizzle & bit, low, high);
    }
}
