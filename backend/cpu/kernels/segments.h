/* The segmented loops of a user's operator, in the fixed order. */
#if STRAKE_HAS_HEADS
/* Its operands are loaded before it chooses, so that the choice can be a blend. For a large struct,
 * or one of many scalars, gcc would spend many seconds on that. */
STRAKE_INLINE strake_acc strake_join(strake_acc earlier, strake_acc later, uint8_t head) {
  if (sizeof(strake_acc) > 32 || sizeof(strake_acc) > 8 * _Alignof(strake_acc)) STRAKE_KEEP_SCALAR;
  return head ? later : strake_combine(earlier, later);
}

static void strake_open_heads(strake_cpu_headed_level level, const void *init, void *opened) {
  const strake_acc *x = level.items, start = *(const strake_acc *)init;
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < level.count; i++)
    ((strake_acc *)opened)[i] = strake_join(start, x[i], !level.heads[i]);
}

static void strake_reduce_headed(strake_cpu_headed_level level, void *totals, uint8_t *heads) {
  const strake_acc *x = level.items;
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < level.count / 2; i++) {
    const uint8_t earlier = level.heads[2 * i], later = level.heads[2 * i + 1];
    ((strake_acc *)totals)[i] = strake_join(x[2 * i], x[2 * i + 1], later);
    heads[i] = earlier | later;
  }
}

static void strake_scan_headed(strake_cpu_headed_level level, const void *init, const void *above,
                               void *prefixes) {
  (void)init;
  const strake_acc *x = level.items, *before = above;
  strake_acc *out = prefixes;
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < (level.count + 1) / 2; i++) {
    const strake_acc prefix = before[i];
    const strake_acc between = strake_join(prefix, x[2 * i], level.heads[2 * i]);
    out[2 * i] = prefix;
    out[2 * i + 1] = between;
  }
  if (level.count % 2 == 0) out[level.count] = before[level.count / 2];
}
#endif

#if STRAKE_HAS_ROWS
/* The prefix after `block`, which starts at item `first` of a row whose outputs are at `out`. */
STRAKE_INLINE strake_acc strake_after(strake_acc block, size_t first, const strake_acc *out,
                                      const strake_acc *start) {
  const strake_acc *before = first ? out + first - 1 : start;
  return before ? strake_combine(*before, block) : block;
}

STRAKE_INLINE void strake_scan_row(const strake_acc *x, size_t count, const strake_acc *start,
                                   strake_acc *out) {
  strake_acc blocks[STRAKE_SHORT_ROW_LEVELS]; /* [k]: the last total of 4 << k items */
  for (size_t i = 0; i < count; i += 4) {
    out[i] = strake_after(x[i], i, out, start);
    if (i + 1 == count) break;
    strake_acc total = strake_combine(x[i], x[i + 1]);
    const strake_acc two = out[i + 1] = strake_after(total, i, out, start);
    if (i + 2 == count) break;
    out[i + 2] = strake_combine(two, x[i + 2]);
    if (i + 3 == count) break;
    total = strake_combine(total, strake_combine(x[i + 2], x[i + 3]));
    size_t k = 0;
    STRAKE_KEEP_ROLLED
    for (size_t bit = 4; i & bit; bit *= 2) total = strake_combine(blocks[k++], total);
    blocks[k] = total;
    out[i + 3] = strake_after(total, i & (i + 4), out, start);
  }
}

static void strake_scan_rows(const void *items, size_t count, size_t length, const void *start,
                             void *out) {
  for (size_t first = 0; first < count; first += length) {
    const size_t in_row = count - first < length ? count - first : length;
    strake_scan_row((const strake_acc *)items + first, in_row, start, (strake_acc *)out + first);
  }
}
#endif

#if STRAKE_HAS_HEADS || STRAKE_HAS_ROWS
static const strake_cpu_segment_loops strake_segment_loops = {
    .radix = 2,
    .row_lanes = 1,
#if STRAKE_HAS_HEADS
    .open = strake_open_heads,
    .reduce = strake_reduce_headed,
    .scan = strake_scan_headed,
#endif
#if STRAKE_HAS_ROWS
    .scan_rows = strake_scan_rows,
#endif
};
#endif
