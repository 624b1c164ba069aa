/* The totals of runs of items, and sweeps over those that a warp's lanes hold.
 *
 * A break is an item that does not combine with what precedes it: the first of a segment, one past
 * the end, or the first of all when there is no initial value. So a user's operator sees only
 * adjacent runs of real items. Built-in operators start from a neutral value and may see anything,
 * so only segments give them breaks.
 *
 * An operator has the members that this one has. */
struct CountOperator {
  using Value = uint64_t;
  static constexpr unsigned BYTES = sizeof(Value); /* of a Value, less its padding */
  static constexpr bool HAS_BREAKS = false;
  static constexpr unsigned UNROLLED = 32; /* 1 keeps the loops over a large Value rolled */
  static DEVICE void combine_into(const Value &earlier, Value &later) { later += earlier; }
};

template <class Op>
struct NodeOf {
  typename Op::Value value; /* from the run's last break, if it has one */
  bool has_break;
};

template <class Op>
DEVICE typename Op::Value join_values(const typename Op::Value &earlier, typename Op::Value later,
                                      bool later_has_break) {
  if (!(Op::HAS_BREAKS && later_has_break)) Op::combine_into(earlier, later);
  return later;
}

template <class Op>
DEVICE NodeOf<Op> join(const NodeOf<Op> &earlier, const NodeOf<Op> &later) {
  return {join_values<Op>(earlier.value, later.value, later.has_break),
          Op::HAS_BREAKS && (earlier.has_break || later.has_break)};
}

template <class Op>
DEVICE typename Op::Value join(const typename Op::Value &prefix, const NodeOf<Op> &later) {
  return join_values<Op>(prefix, later.value, later.has_break);
}

template <unsigned COUNT>
__noinline__ __device__ void shuffle_vectors(uint4 *to, const uint4 *from, unsigned lane) {
#pragma unroll 8
  for (unsigned i = 0; i < COUNT; i++) {
    const uint4 own = from[i];
    to[i] = {__shfl_sync(ALL_LANES, own.x, lane), __shfl_sync(ALL_LANES, own.y, lane),
             __shfl_sync(ALL_LANES, own.z, lane), __shfl_sync(ALL_LANES, own.w, lane)};
  }
}

/* Such a Value stays in memory, and is of whole vectors. */
template <class Op>
constexpr bool IS_COPIED_BY_CALL =
    Op::UNROLLED == 1 && !__is_trivially_copyable(typename Op::Value);

template <class Op>
requires IS_COPIED_BY_CALL<Op> DEVICE typename Op::Value value_from_lane(
    const typename Op::Value &value, unsigned lane) {
  typename Op::Value moved;
  shuffle_vectors<sizeof moved / 16>((uint4 *)&moved, (const uint4 *)&value, lane);
  return moved;
}

template <class Op>
requires(!IS_COPIED_BY_CALL<Op>) DEVICE typename Op::Value
    value_from_lane(const typename Op::Value &value, unsigned lane) {
  Bits<typename Op::Value, 4> bits = {};
  bits.value = value;
#pragma unroll(Op::UNROLLED)
  for (unsigned i = 0; i < bits.UNITS; i++)
    bits.unit[i] = __shfl_sync(ALL_LANES, bits.unit[i], lane);
  return bits.value;
}

template <class Op>
DEVICE NodeOf<Op> from_lane(const NodeOf<Op> &node, unsigned lane) {
  return {value_from_lane<Op>(node.value, lane),
          Op::HAS_BREAKS && __shfl_sync(ALL_LANES, node.has_break, lane)};
}

/* Within each group of LANES lanes, leaves in each the largest aligned block that ends there. */
template <unsigned LANES, class Op>
DEVICE NodeOf<Op> sweep_up_lanes(NodeOf<Op> node) {
#pragma unroll(Op::UNROLLED)
  for (unsigned half = 1; half < LANES; half *= 2) {
    const NodeOf<Op> earlier = from_lane(node, lane_id() - half);
    if ((lane_id() + 1) % (2 * half) == 0) node = join(earlier, node);
  }
  return node;
}

/* `prefix` followed by the first `count` of the group's LANES, as sweep_up_lanes left them. */
template <unsigned LANES, class Op>
DEVICE typename Op::Value extend_by_lanes(typename Op::Value prefix, const NodeOf<Op> &swept,
                                          unsigned count) {
#pragma unroll(Op::UNROLLED)
  for (unsigned size = LANES / 2; size; size /= 2) {
    const NodeOf<Op> block = from_lane(swept, (lane_id() & -LANES) + (count & -size) - 1);
    if (count & size) prefix = join(prefix, block);
  }
  return prefix;
}

/* The prefixes at the two ends of a run. Rounding makes `after` differ from `before` joined with
 * the run's total, so it is taken from whatever follows the run. */
template <class Op>
struct EndsOf {
  typename Op::Value before;
  typename Op::Value after;
};
