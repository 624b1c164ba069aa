/* The body of a strake_search_loop. Many needles take the same steps at once, with no branches, so
 * their cache misses overlap. A block of needles that all lie between its first and the next
 * block's, as sorted needles do, searches only the keys between those two. */
#ifndef STRAKE_HOST_KERNELS_SEARCH_LOOP_H
#define STRAKE_HOST_KERNELS_SEARCH_LOOP_H

enum { STRAKE_BLOCK = 64, STRAKE_BLOCKS = STRAKE_SEARCH_BATCH / STRAKE_BLOCK };

/* The bounds of `count` needles, all of which lie among the run's. */
STRAKE_ORDER_INLINE void strake_find_bounds(strake_comparer comparer, strake_key_run sorted,
                                            const strake_held *needles, size_t count, bool is_upper,
                                            size_t *restrict bounds) {
  for (size_t j = 0; j < count; j++) bounds[j] = sorted.first;
  for (size_t length = sorted.end - sorted.first; length; length /= 2) {
    const size_t half = (length + 1) / 2;
    for (size_t j = 0; j < count; j++) {
      const strake_held key = STRAKE_KEY_AT(comparer, sorted, bounds[j] + half - 1);
      const bool counts = is_upper ? !strake_before(comparer, needles[j], key)
                                   : strake_before(comparer, key, needles[j]);
      bounds[j] += half & (0 - (size_t)counts);
    }
  }
}

STRAKE_ORDER_INLINE void strake_search_for(strake_comparer comparer, strake_key_run sorted,
                                           strake_key_run needles, bool is_upper, size_t *bounds) {
  const size_t count = needles.end - needles.first;
  const size_t blocks = (count + STRAKE_BLOCK - 1) / STRAKE_BLOCK;
  strake_held firsts[STRAKE_BLOCKS + 1], held[STRAKE_BLOCK];
  size_t first_bounds[STRAKE_BLOCKS + 1];
  for (size_t k = 0; k <= blocks; k++)
    firsts[k] =
        STRAKE_KEY_AT(comparer, needles, needles.first + strake_least(k * STRAKE_BLOCK, count - 1));
  strake_find_bounds(comparer, sorted, firsts, blocks + 1, is_upper, first_bounds);

  for (size_t k = 0; k < blocks; k++) {
    const size_t size = strake_least(STRAKE_BLOCK, count - k * STRAKE_BLOCK);
    const size_t falls = strake_before(comparer, firsts[k + 1], firsts[k]);
    const size_t smallest = k + falls, largest = k + 1 - falls;
    bool is_scattered = first_bounds[largest] < first_bounds[smallest];
    for (size_t j = 0; j < size; j++) {
      held[j] = STRAKE_KEY_AT(comparer, needles, needles.first + k * STRAKE_BLOCK + j);
      is_scattered |= strake_before(comparer, held[j], firsts[smallest]);
      is_scattered |= strake_before(comparer, firsts[largest], held[j]);
    }
    strake_key_run range = sorted;
    if (!is_scattered) range.first = first_bounds[smallest], range.end = first_bounds[largest];
    strake_find_bounds(comparer, range, held, size, is_upper, bounds + k * STRAKE_BLOCK);
  }
}

STRAKE_ORDER_INLINE void strake_search_keys(strake_comparer comparer, strake_key_run sorted,
                                            strake_key_run needles, size_t *lower, size_t *upper) {
  if (lower) strake_search_for(comparer, sorted, needles, false, lower);
  if (upper) strake_search_for(comparer, sorted, needles, true, upper);
}

#endif
