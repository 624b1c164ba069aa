/* The wide steps of a user's operator, by groups of four. No group depends on another, so the
 * compiler can vectorise the loops for whatever the operator does. */
#if STRAKE_HAS_USER_OP
enum {
  STRAKE_UNIT = sizeof(strake_acc) <= 16 ? 64 : 16,
  STRAKE_UNIT_BYTES = STRAKE_UNIT * sizeof(strake_acc)
};

static void strake_reduce_quads(const void *items, size_t count, void *totals) {
  for (size_t first = 0; first < count; first += STRAKE_UNIT) {
    const strake_acc *x = (const strake_acc *)items + first;
    strake_acc *total = (strake_acc *)totals + first / 4;
    STRAKE_INDEPENDENT
    for (size_t i = 0; i < STRAKE_UNIT / 4; i++)
      total[i] = strake_combine(strake_combine(x[4 * i], x[4 * i + 1]),
                                strake_combine(x[4 * i + 2], x[4 * i + 3]));
  }
}

STRAKE_INLINE void strake_scan_unit(const strake_acc *x, const strake_acc *prefixes,
                                    strake_acc *out, bool exclusive) {
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < STRAKE_UNIT / 4; i++) {
    const strake_acc before = prefixes[i], edge = prefixes[i + !exclusive];
    const strake_acc one = strake_combine(before, x[4 * i]);
    const strake_acc two = strake_combine(before, strake_combine(x[4 * i], x[4 * i + 1]));
    const strake_acc three = strake_combine(two, x[4 * i + 2]);
    out[4 * i] = exclusive ? edge : one;
    out[4 * i + 1] = exclusive ? one : two;
    out[4 * i + 2] = exclusive ? two : three;
    out[4 * i + 3] = exclusive ? three : edge;
  }
}

static void strake_scan_quads(const strake_cpu_level *given) {
  const strake_cpu_level level = *given;
  for (size_t first = 0; first < level.count; first += STRAKE_UNIT) {
    const strake_acc *x = (const strake_acc *)level.items + first;
    const strake_acc *prefixes = (const strake_acc *)level.prefixes + first / 4;
    strake_acc staged[STRAKE_UNIT], *out = (strake_acc *)level.out + first;
    strake_look_ahead(level.ahead, first * sizeof(strake_acc), STRAKE_UNIT_BYTES);
    if (STRAKE_EXCLUSIVE || level.exclusive)
      strake_scan_unit(x, prefixes, level.stream ? staged : out, true);
    else
      strake_scan_unit(x, prefixes, level.stream ? staged : out, false);
    if (level.stream) strake_stream(out, staged, STRAKE_UNIT_BYTES);
  }
}

STRAKE_DEFINE_PAIRS(strake_op, strake_acc, strake_combine)

static const strake_cpu_operator strake_operator = {
    strake_op_combine,
    {4, STRAKE_UNIT, strake_reduce_quads, strake_scan_quads},
    {2, 2, strake_op_reduce_pairs, strake_op_scan_pairs}};
#endif
