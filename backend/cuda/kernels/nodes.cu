/* The totals of runs of items, and sweeps over those that a warp's lanes hold.
 *
 * A break is an item that does not combine with what precedes it: the first of a segment, one past
 * the end, or the first of all when there is no initial value. So a user's operator sees only
 * adjacent runs of real items. Built-in operators start from a neutral value and may see anything,
 * so only segments give them breaks. */
constexpr unsigned UNROLL_UNLESS_LARGE = IS_LARGE ? 1 : 32;

/* A large accumulator travels as opaque vectors and is combined by a real call. Copied field by
 * field wherever it goes, it would take many seconds to compile. */
#if IS_LARGE
struct alignas(most<size_t>(alignof(strake_acc), 16)) Acc {
  uint4 bits[(sizeof(strake_acc) + 15) / 16];
};

__noinline__ __device__ void copy_item(void *to, const void *from) {
  constexpr unsigned UNIT = widest_unit(sizeof(strake_acc));
#pragma unroll 4
  for (unsigned i = 0; i < sizeof(strake_acc) / UNIT; i++)
    ((Unit<UNIT> *)to)[i] = ((const Unit<UNIT> *)from)[i];
}

__noinline__ __device__ void combine_into(const Acc &earlier, Acc &later) {
  (strake_acc &)later = strake_combine((const strake_acc &)earlier, (const strake_acc &)later);
}
#else
using Acc = strake_acc;

DEVICE void copy_item(void *to, const void *from) { *(Acc *)to = *(const Acc *)from; }
DEVICE void combine_into(const Acc &earlier, Acc &later) { later = strake_combine(earlier, later); }
#endif

DEVICE Acc join(const Acc &earlier, Acc later, bool later_has_break) {
  if (!(HAS_BREAKS && later_has_break)) combine_into(earlier, later);
  return later;
}

struct Node {
  Acc value; /* from the run's last break, if it has one */
  bool has_break;
};

DEVICE Node join(const Node &earlier, const Node &later) {
  return {join(earlier.value, later.value, later.has_break),
          HAS_BREAKS && (earlier.has_break || later.has_break)};
}

DEVICE Acc join(const Acc &prefix, const Node &later) {
  return join(prefix, later.value, later.has_break);
}

DEVICE Acc from_lane(const Acc &value, unsigned lane) {
  Bits<Acc, 4> bits = {};
  bits.value = value;
#pragma unroll UNROLL_UNLESS_LARGE
  for (unsigned i = 0; i < bits.UNITS; i++)
    bits.unit[i] = __shfl_sync(ALL_LANES, bits.unit[i], lane);
  return bits.value;
}

DEVICE Node from_lane(const Node &node, unsigned lane) {
  return {from_lane(node.value, lane), HAS_BREAKS && __shfl_sync(ALL_LANES, node.has_break, lane)};
}

/* Within each group of LANES lanes, leaves in each the largest aligned block that ends there. */
template <unsigned LANES>
DEVICE Node sweep_up_lanes(Node node) {
#pragma unroll UNROLL_UNLESS_LARGE
  for (unsigned half = 1; half < LANES; half *= 2) {
    const Node earlier = from_lane(node, lane_id() - half);
    if ((lane_id() + 1) % (2 * half) == 0) node = join(earlier, node);
  }
  return node;
}

/* `prefix` followed by the first `count` of the group's LANES, as sweep_up_lanes left them. */
template <unsigned LANES>
DEVICE Acc extend_by_lanes(Acc prefix, const Node &swept, unsigned count) {
#pragma unroll UNROLL_UNLESS_LARGE
  for (unsigned size = LANES / 2; size; size /= 2) {
    const Node block = from_lane(swept, (lane_id() & -LANES) + (count & -size) - 1);
    if (count & size) prefix = join(prefix, block);
  }
  return prefix;
}

/* The prefixes at the two ends of a run. Rounding makes `after` differ from `before` joined with
 * the run's total, so it is taken from whatever follows the run. */
struct Ends {
  Acc before;
  Acc after;
};

constexpr bool NEEDS_AFTER = !STRAKE_EXCLUSIVE && !STRAKE_ANY_ORDER;
