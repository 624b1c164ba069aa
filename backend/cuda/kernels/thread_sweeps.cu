/* A thread's sweeps over its ITEMS adjacent accumulators in shared memory.
 *
 * It reads them in groups that fill whole 16-byte vectors. To spread the lanes over the banks, step
 * s visits group s ^ swizzle. That only swaps the halves of some subtrees, so the sweeps swap two
 * operands there, and the order of combination stays as it is. */
constexpr unsigned VECTOR_ITEMS = 16 / widest_unit(sizeof(Acc));
constexpr bool GROUPS_ARE_VECTORS = VECTOR_ITEMS <= ITEMS && VECTOR_ITEMS * sizeof(Acc) <= 128;
constexpr unsigned GROUP_ITEMS = GROUPS_ARE_VECTORS ? VECTOR_ITEMS : 1;
constexpr unsigned GROUPS = ITEMS / GROUP_ITEMS;
constexpr unsigned SWIZZLES = least(GROUPS, 8u);

/* Breaks::any(first, count) says whether those of the thread's items include a break. */
template <class Breaks>
class ThreadSweeps {
 public:
  DEVICE ThreadSweeps(Acc *items, const Breaks &breaks)
      : groups((Group *)items), breaks(breaks), swizzle(lane_id() % 8 * SWIZZLES / 8) {}

  DEVICE Node up() {
    Acc visited[GROUPS]; /* totals of finished subtrees, under their first steps */
#pragma unroll
    for (unsigned step = 0; step < GROUPS; step++) {
      visited[step] = total<GROUP_ITEMS>(load(step).item, first_item(step, 1));
#pragma unroll
      for (unsigned half = 1; step & half; half *= 2) {
        const unsigned second = step + 1 - half, first = second - half;
        earlier_half[second] = pick(is_swapped(half), visited[second], visited[first]);
        visited[first] =
            join(earlier_half[second], pick(is_swapped(half), visited[first], visited[second]),
                 breaks.any(first_item(first, 2 * half) + half * GROUP_ITEMS, half * GROUP_ITEMS));
      }
    }
    return {visited[0], HAS_BREAKS && breaks.any(0, ITEMS)};
  }

  /* Replaces each item by its prefix. */
  DEVICE void down(const Ends &thread) {
    Ends pending[GROUPS]; /* of subtrees still to visit, under their first steps */
    pending[0] = thread;
#pragma unroll
    for (unsigned step = 0; step < GROUPS; step++) {
      Ends ends = pending[step];
      Group group = load(step);
#pragma unroll
      for (unsigned half = GROUPS / 2; half; half /= 2) {
        if (step % (2 * half)) continue;
        /* Rereading single items frees half the registers. */
        const Acc earlier = half * GROUP_ITEMS == 1
                                ? pick(is_swapped(1), load(step + 1), group).item[0]
                                : earlier_half[step + half];
        const Acc middle =
            join(ends.before, earlier, breaks.any(first_item(step, 2 * half), half * GROUP_ITEMS));
        const Ends low = {ends.before, middle}, high = {middle, ends.after};
        ends = pick(is_swapped(half), high, low);
        pending[step + half] = pick(is_swapped(half), low, high);
      }
      spread<GROUP_ITEMS>(group.item, first_item(step, 1), ends.before, ends.after);
      store(step, group);
    }
  }

 private:
  using Group = Pack<Acc, GROUP_ITEMS>;
  Group *groups;
  const Breaks breaks;
  const unsigned swizzle;
  Acc earlier_half[GROUPS]; /* of each subtree, under the step at which its second visit starts */

  DEVICE Group load(unsigned step) const {
    if constexpr (IS_LARGE)
      return groups[step ^ swizzle];
    else
      return load_wide<Group>(&groups[step ^ swizzle]);
  }

  DEVICE void store(unsigned step, const Group &group) const {
    if constexpr (IS_LARGE)
      groups[step ^ swizzle] = group;
    else
      store_wide(&groups[step ^ swizzle], group);
  }

  /* The first item of the subtree that `steps` steps from `step` visit. */
  DEVICE unsigned first_item(unsigned step, unsigned steps) const {
    return ((step ^ swizzle) & -steps) * GROUP_ITEMS;
  }

  DEVICE bool is_swapped(unsigned half) const { return half < SWIZZLES && (swizzle & half); }

  template <unsigned COUNT>
  DEVICE Acc total(const Acc *item, unsigned first) const {
    constexpr unsigned HALF = COUNT / 2;
    if constexpr (COUNT == 1)
      return *item;
    else
      return join(total<HALF>(item, first), total<HALF>(item + HALF, first + HALF),
                  breaks.any(first + HALF, HALF));
  }

  template <unsigned COUNT>
  DEVICE void spread(Acc *item, unsigned first, Acc before, const Acc &after) const {
    constexpr unsigned HALF = COUNT / 2;
    if constexpr (STRAKE_ANY_ORDER) {
#pragma unroll
      for (unsigned i = 0; i < COUNT; i++) {
        const Acc next = join(before, item[i], breaks.any(first + i, 1));
        item[i] = STRAKE_EXCLUSIVE ? before : next;
        before = next;
      }
    } else if constexpr (COUNT == 1) {
      *item = pick(STRAKE_EXCLUSIVE, before, after);
    } else {
      const Acc middle = join(before, total<HALF>(item, first), breaks.any(first, HALF));
      spread<HALF>(item, first, before, middle);
      spread<HALF>(item + HALF, first + HALF, middle, after);
    }
  }
};
