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

  DEVICE Node up() { return {up<0, GROUPS>(), HAS_BREAKS && breaks.any(0, ITEMS)}; }

  /* Replaces each item by its prefix. */
  DEVICE void down(const Ends &ends) { down<0, GROUPS>(ends.before, ends.after); }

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

  template <unsigned STEP, unsigned STEPS>
  DEVICE Acc up() {
    constexpr unsigned HALF = STEPS / 2, HALF_ITEMS = HALF * GROUP_ITEMS;
    if constexpr (STEPS == 1) {
      return total<GROUP_ITEMS>(load(STEP).item, first_item(STEP, 1));
    } else {
      const Acc first = up<STEP, HALF>(), second = up<STEP + HALF, HALF>();
      earlier_half[STEP + HALF] = pick(is_swapped(HALF), second, first);
      return join(earlier_half[STEP + HALF], pick(is_swapped(HALF), first, second),
                  breaks.any(first_item(STEP, STEPS) + HALF_ITEMS, HALF_ITEMS));
    }
  }

  template <unsigned STEP, unsigned STEPS>
  DEVICE void down(const Acc &before, const Acc &after) {
    constexpr unsigned HALF = STEPS / 2;
    if constexpr (STEPS == 1) {
      Group group = load(STEP);
      spread<GROUP_ITEMS>(group.item, first_item(STEP, 1), before, after);
      store(STEP, group);
    } else {
      const bool swapped = is_swapped(HALF);
      const Acc middle = join(before, earlier_half[STEP + HALF],
                              breaks.any(first_item(STEP, STEPS), HALF * GROUP_ITEMS));
      down<STEP, HALF>(pick(swapped, middle, before), pick(swapped, after, middle));
      down<STEP + HALF, HALF>(pick(swapped, before, middle), pick(swapped, middle, after));
    }
  }
};
