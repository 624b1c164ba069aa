/* Loops for the vectoriser, on ranks of type RANK. ranks.h includes this once for each width. */

STRAKE_INLINE void OF_WIDTH(bounds)(strake_sort_order order, const char *keys, size_t count,
                                    strake_rank_bounds *bounds) {
  const RANK first = OF_WIDTH(strake_rank)(order, keys, 0);
  RANK low = first, high = first, differing = 0;
  for (size_t i = 0; i < count; i++) {
    const RANK rank = OF_WIDTH(strake_rank)(order, keys, i);
    low = rank < low ? rank : low;
    high = rank > high ? rank : high;
    differing |= rank ^ first;
  }
  *bounds = (strake_rank_bounds){low, high, differing};
}

STRAKE_INLINE void OF_WIDTH(digits)(strake_sort_order order, const char *keys, size_t count,
                                    strake_rank_window window, uint16_t mask,
                                    uint16_t *restrict digits) {
  for (size_t i = 0; i < count; i++)
    digits[i] = ((OF_WIDTH(strake_rank)(order, keys, i) - (RANK)window.low) >> window.shift) & mask;
}

STRAKE_INLINE void OF_WIDTH(clamp)(strake_sort_order order, const char *keys, size_t count,
                                   strake_rank_window window, uint32_t *restrict mapped) {
  const RANK low = (RANK)window.low, high = (RANK)window.high;
  for (size_t i = 0; i < count; i++) {
    RANK rank = OF_WIDTH(strake_rank)(order, keys, i);
    rank = rank > low ? rank : low;
    rank = rank < high ? rank : high;
    mapped[i] = (uint32_t)((rank - low) >> window.shift);
  }
}

STRAKE_INLINE void OF_WIDTH(descents)(strake_sort_order order, const char *keys, size_t count,
                                      uint8_t *restrict flags, bool *found) {
  uint8_t any = 0;
  for (size_t i = 0; i < count; i++) {
    flags[i] = OF_WIDTH(strake_rank)(order, keys, i + 1) < OF_WIDTH(strake_rank)(order, keys, i);
    any |= flags[i];
  }
  *found = any;
}

/* Each lane counts the keys that go before its own. */
STRAKE_INLINE void OF_WIDTH(places)(strake_sort_order order, const char *keys, size_t count,
                                    uint8_t *restrict places) {
  typedef RANK lanes __attribute__((vector_size(VECTOR_BYTES)));
  enum { LANES = sizeof(lanes) / sizeof(RANK) };
  RANK ranks[STRAKE_FEW_KEYS];
  for (size_t i = 0; i < count; i++) ranks[i] = OF_WIDTH(strake_rank)(order, keys, i);
  lanes number;
  for (size_t lane = 0; lane < LANES; lane++) number[lane] = (RANK)lane;
  for (size_t first = 0; first < count; first += LANES) {
    const size_t end = first + LANES < count ? first + LANES : count;
    lanes own = {0}, place = {0};
    for (size_t j = first; j < end; j++) own |= (lanes)(number == (RANK)(j - first)) & ranks[j];
    for (size_t j = 0; j < first; j++) place -= (lanes)(ranks[j] <= own);
    for (size_t j = first; j < end; j++)
      place -= (lanes)((ranks[j] < own) | ((ranks[j] == own) & (number > (RANK)(j - first))));
    for (size_t j = end; j < count; j++) place -= (lanes)(ranks[j] < own);
    for (size_t lane = 0; lane < LANES; lane++) places[first + lane] = (uint8_t)place[lane];
  }
}

#undef RANK
#undef OF_WIDTH
