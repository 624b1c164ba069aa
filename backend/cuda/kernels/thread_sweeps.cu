/* A thread's sweeps over its ITEMS adjacent accumulators in shared memory.
 *
 * It reads them in groups that fill whole 16-byte vectors, a chunk of groups at a time. The loop
 * over chunks stays rolled, which saves registers and compile time. To spread the lanes over the
 * banks, step s visits group s ^ swizzle. That only swaps the halves of some subtrees, so the
 * sweeps swap two operands there, and the order of combination stays as it is. */
constexpr unsigned VECTOR_ITEMS = 16 / widest_unit(sizeof(strake_acc));
constexpr bool GROUPS_ARE_VECTORS =
    !IS_LARGE && VECTOR_ITEMS <= ITEMS && VECTOR_ITEMS * sizeof(Acc) <= 128;
constexpr unsigned GROUP_ITEMS = GROUPS_ARE_VECTORS ? VECTOR_ITEMS : 1;
constexpr unsigned GROUPS = ITEMS / GROUP_ITEMS;
constexpr unsigned CHUNK_GROUPS = GROUP_ITEMS * sizeof(Acc) > 16
                                      ? 1
                                      : least(GROUPS,
                                              STRAKE_HAS_USER_OP ? least(4u, 16 / GROUP_ITEMS) : 4);
constexpr unsigned CHUNKS = GROUPS / CHUNK_GROUPS;
/* A group of 2, 4 or 8 vectors leaves too few places in a line, so its vectors are swizzled too. */
constexpr unsigned GROUP_SWIZZLES =
    !IS_LARGE && sizeof(Acc) >= 32 && 128 % sizeof(Acc) == 0 ? sizeof(Acc) / 16 : 1;
constexpr unsigned SWIZZLES = least(GROUPS, 8 / GROUP_SWIZZLES);

/* A balanced tree over LEAVES runs of LEAF_ITEMS items, where place i holds leaf i ^ swizzle.
 * breaks.any(first, count) says whether those of the thread's items include a break. */
template <unsigned LEAVES, unsigned LEAF_ITEMS, unsigned SWIZZLE_LIMIT>
struct LeafTree {
  unsigned origin; /* its first item */
  unsigned swizzle;
  Acc earlier_half[LEAVES]; /* of each subtree, under the place where its second half starts */

  /* The first item of the subtree that holds `leaves` places from `place`. */
  DEVICE unsigned first_item(unsigned place, unsigned leaves = 1) const {
    return origin + ((place ^ swizzle) & (LEAVES - leaves)) * LEAF_ITEMS;
  }

  DEVICE bool is_swapped(unsigned half) const { return half < SWIZZLE_LIMIT && (swizzle & half); }

  /* Overwrites `totals`. */
  template <class Breaks>
  DEVICE Acc up(Acc (&totals)[LEAVES], const Breaks &breaks) {
#pragma unroll
    for (unsigned half = 1; half < LEAVES; half *= 2) {
#pragma unroll
      for (unsigned first = 0; first < LEAVES; first += 2 * half) {
        const Acc a = totals[first], b = totals[first + half];
        earlier_half[first + half] = pick(is_swapped(half), b, a);
        totals[first] =
            join(earlier_half[first + half], pick(is_swapped(half), a, b),
                 breaks.any(first_item(first, 2 * half) + half * LEAF_ITEMS, half * LEAF_ITEMS));
      }
    }
    return totals[0];
  }

  /* ends[0] comes in as the whole tree's. */
  template <class Breaks>
  DEVICE void down(Ends (&ends)[LEAVES], const Breaks &breaks) const {
#pragma unroll
    for (unsigned half = LEAVES / 2; half; half /= 2) {
#pragma unroll
      for (unsigned first = 0; first < LEAVES; first += 2 * half) {
        const Acc middle = join(ends[first].before, earlier_half[first + half],
                                breaks.any(first_item(first, 2 * half), half * LEAF_ITEMS));
        const Ends low = {ends[first].before, middle}, high = {middle, ends[first].after};
        ends[first] = pick(is_swapped(half), high, low);
        ends[first + half] = pick(is_swapped(half), low, high);
      }
    }
  }
};

/* Moves each element down one place. Unlike an index, that keeps the array in registers. */
template <class T, unsigned COUNT>
DEVICE void advance(T (&queue)[COUNT]) {
#pragma unroll
  for (unsigned i = 1; i < COUNT; i++) queue[i - 1] = queue[i];
}

template <class Breaks>
class ThreadSweeps {
 public:
  DEVICE ThreadSweeps(strake_acc *items, const Breaks &breaks)
      : items(items), breaks(breaks), swizzle(lane_id() % 8 * SWIZZLES / 8) {
    chunks.origin = 0;
    chunks.swizzle = swizzle / CHUNK_GROUPS;
  }

  DEVICE Node up() {
    Acc totals[CHUNKS];
#pragma unroll 1
    for (unsigned place = 0; place < CHUNKS; place++) {
      Chunk chunk;
      advance(totals);
      totals[CHUNKS - 1] = load(place, chunk);
    }
    return {chunks.up(totals, breaks), ScanOperator::HAS_BREAKS && breaks.any(0, ITEMS)};
  }

  /* Replaces each item by its prefix. */
  DEVICE void down(const Ends &thread) {
    Ends queue[CHUNKS];
    queue[0] = thread;
    chunks.down(queue, breaks);
#pragma unroll 1
    for (unsigned place = 0; place < CHUNKS; place++, advance(queue)) {
      Chunk chunk;
      load(place, chunk);
      Ends ends[CHUNK_GROUPS];
      ends[0] = queue[0];
      chunk.tree.down(ends, breaks);
#pragma unroll
      for (unsigned g = 0; g < CHUNK_GROUPS; g++) {
        spread<GROUP_ITEMS>(chunk.group[g].item, chunk.tree.first_item(g), ends[g].before,
                            ends[g].after);
        if constexpr (IS_LARGE)
          copy_item(visited(place, g), &chunk.group[g]);
        else
          store_group(visited(place, g), chunk.group[g]);
      }
    }
  }

 private:
  using Group = Pack<Acc, GROUP_ITEMS>;

  struct Chunk {
    Group group[CHUNK_GROUPS];
    LeafTree<CHUNK_GROUPS, GROUP_ITEMS, SWIZZLES> tree;
  };

  strake_acc *items;
  const Breaks breaks;
  const unsigned swizzle;
  LeafTree<CHUNKS, CHUNK_GROUPS * GROUP_ITEMS, SWIZZLES / CHUNK_GROUPS> chunks;

  DEVICE void *visited(unsigned place, unsigned g) const {
    return items + ((place * CHUNK_GROUPS + g) ^ swizzle) * GROUP_ITEMS;
  }

  static DEVICE unsigned vector_swizzle() {
    return lane_id() % 8 * SWIZZLES * GROUP_SWIZZLES / 8 % GROUP_SWIZZLES;
  }

  static DEVICE Group load_group(const void *from) {
    if constexpr (GROUP_SWIZZLES == 1) {
      return load_wide<Group>(from);
    } else {
      Bits<Group, 16> bits;
      uint4 vectors[GROUP_SWIZZLES];
#pragma unroll
      for (unsigned i = 0; i < GROUP_SWIZZLES; i++)
        vectors[i] = ((const uint4 *)from)[i ^ vector_swizzle()];
      swap_registers(vectors, vector_swizzle());
#pragma unroll
      for (unsigned i = 0; i < GROUP_SWIZZLES; i++) bits.unit[i] = vectors[i];
      return bits.value;
    }
  }

  static DEVICE void store_group(void *to, const Group &group) {
    if constexpr (GROUP_SWIZZLES == 1) {
      store_wide(to, group);
    } else {
      Bits<Group, 16> bits;
      bits.value = group;
      uint4 vectors[GROUP_SWIZZLES];
#pragma unroll
      for (unsigned i = 0; i < GROUP_SWIZZLES; i++) vectors[i] = bits.unit[i];
      swap_registers(vectors, vector_swizzle());
#pragma unroll
      for (unsigned i = 0; i < GROUP_SWIZZLES; i++)
        ((uint4 *)to)[i ^ vector_swizzle()] = vectors[i];
    }
  }

  /* Returns the chunk's total. */
  DEVICE Acc load(unsigned place, Chunk &chunk) const {
    chunk.tree.origin = chunks.first_item(place);
    chunk.tree.swizzle = swizzle % CHUNK_GROUPS;
    Acc totals[CHUNK_GROUPS];
#pragma unroll
    for (unsigned g = 0; g < CHUNK_GROUPS; g++) {
      if constexpr (IS_LARGE)
        copy_item(&chunk.group[g], visited(place, g));
      else
        chunk.group[g] = load_group(visited(place, g));
      totals[g] = total<GROUP_ITEMS>(chunk.group[g].item, chunk.tree.first_item(g));
    }
    return chunk.tree.up(totals, breaks);
  }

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
