/* A job's items as the leaves of a reduction. They are mapped and combined in registers.
 *   SUMS_NARROW_ITEMS  whether it adds up small inputs in 64-bit integers */
template <unsigned COUNT>
DEVICE Acc balanced_total(const Acc *items) {
  if constexpr (COUNT == 1)
    return items[0];
  else
    return strake_combine(balanced_total<COUNT / 2>(items),
                          balanced_total<COUNT / 2>(items + COUNT / 2));
}

constexpr unsigned ROW_ITEMS = 32 * PACK_ITEMS;

DEVICE Acc pack_total(const Views &views, size_t first, const InputPacks &packs) {
  Acc items[PACK_ITEMS];
  UNROLL_IF_SHORT
  for (unsigned j = 0; j < PACK_ITEMS; j++) items[j] = strake_map(packs.item(views, first, j));
  return balanced_total<PACK_ITEMS>(items);
}

/* Calls visit(accumulator, its index from the thread's first) on a thread's items, in order. */
template <class Visit>
DEVICE void visit_items(const Views &views, size_t first, const InputPacks (&packs)[UNROLL],
                        const Visit &visit) {
  UNROLL_IF_SHORT
  for (unsigned row = 0; row < UNROLL; row++) {
    UNROLL_IF_SHORT
    for (unsigned j = 0; j < PACK_ITEMS; j++)
      visit(strake_map(packs[row].item(views, first + ROW_ITEMS * row, j)), ROW_ITEMS * row + j);
  }
}

/* step_total is for all the lanes, each of which has its own `first`. */
#if STRAKE_HAS_AT
/* With lengths of 0, each `at` stays an index in the step, and says which run is the earlier. */
DEVICE Acc step_total(const Views &views, size_t first, const InputPacks (&packs)[UNROLL]) {
  Acc best;
  visit_items(views, first, packs, [&](const Acc &item, unsigned i) INLINED {
    const Acc placed = {item.value, i, 0};
    best = i ? strake_combine(best, placed) : placed;
  });
  best.at += lane_id() * PACK_ITEMS;
#pragma unroll
  for (unsigned mask = 1; mask < 32; mask *= 2) {
    Acc other = from_partner(best, mask);
    other.length = 0;
    const bool is_later = other.at < best.at;
    best = strake_combine(pick(is_later, other, best), pick(is_later, best, other));
  }
  best.length = ROW_ITEMS * UNROLL;
  return best;
}
#elif STRAKE_ANY_ORDER
DEVICE Acc step_total(const Views &views, size_t first, const InputPacks (&packs)[UNROLL]) {
  Acc total = strake_identity();
#if SUMS_NARROW_ITEMS
  /* Where the compiler can see that items are small, as a count's are, only `low` is left. */
  int32_t low = 0;
  visit_items(views, first, packs, [&](Acc item, unsigned) INLINED {
    const int32_t small = (int32_t)((uint32_t)item << 8) >> 8;
    low += small * (int32_t)gridDim.y; /* 1, unseen, or the sums would be narrowed and masked */
    total = strake_combine(total, (uint64_t)item - small);
  });
  total = strake_combine(total, low);
#else
  visit_items(views, first, packs,
              [&](Acc item, unsigned) INLINED { total = strake_combine(total, item); });
#endif
#pragma unroll
  for (unsigned mask = 1; mask < 32; mask *= 2)
    total = strake_combine(total, from_partner(total, mask));
  return total;
}
#else
DEVICE Acc step_total(const Views &views, size_t first, const InputPacks (&packs)[UNROLL]) {
  Pack<Acc, UNROLL> totals;
  UNROLL_IF_SHORT
  for (unsigned row = 0; row < UNROLL; row++)
    totals.item[row] = pack_total(views, first + ROW_ITEMS * row, packs[row]);
  return join_rows(totals);
}
#endif

struct ItemLeaves {
  static constexpr unsigned PACK = PACK_ITEMS, ROWS = UNROLL, STEP = ROW_ITEMS * ROWS;
  const Views &views;
  size_t n;

  DEVICE Acc step(size_t first) const {
    InputPacks packs[ROWS];
    const size_t own = first + lane_id() * PACK;
    /* A shifted pack is read with the bytes around it, which must be in the array too. */
    if (SHIFTED_INPUTS && PACK > 1 && (first == 0 || first + STEP + PACK > n)) {
#pragma unroll
      for (unsigned row = 0; row < ROWS; row++) packs[row].load(views, own + ROW_ITEMS * row, true);
    } else {
#pragma unroll
      for (unsigned row = 0; row < ROWS; row++) packs[row].load(views, own + ROW_ITEMS * row);
    }
    return step_total(views, own, packs);
  }

  DEVICE Acc pack(size_t first, bool is_wanted) const {
    if (!is_wanted) return {};
    InputPacks packs;
    packs.load(views, first, SHIFTED_INPUTS);
    return pack_total(views, first, packs);
  }

  DEVICE Acc leaf(size_t i, bool is_wanted) const {
    if (!is_wanted) return {};
    return strake_map(views.read(i));
  }
};
