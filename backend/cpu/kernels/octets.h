/* The wide steps of a user's operator, by groups of eight. No group depends on another, so the
 * processor overlaps them however long the operator takes. */
#if STRAKE_HAS_HEADS
static void strake_op_combine(void *result, const void *earlier, const void *later) {
  *(strake_acc *)result = strake_combine(*(const strake_acc *)earlier, *(const strake_acc *)later);
}

/* A scan by keys or offsets has loops of its own. */
static const strake_cpu_operator strake_operator = {.combine = strake_op_combine};
#elif STRAKE_HAS_USER_OP
/* A unit fills whole pieces of a stream, whatever an item's size, and whole vectors of lanes. */
enum { STRAKE_RADIX = 8, STRAKE_UNIT = sizeof(strake_acc) <= 32 ? 64 : 16 };

#ifdef STRAKE_HEAVY_OPERATOR
/* The two functions below, in loops that have few copies of the operator. */
STRAKE_INLINE strake_acc strake_total_of_octet(const strake_acc *x) {
  strake_acc nodes[7];
  STRAKE_KEEP_ROLLED
  for (size_t i = 0; i < 7; i++) {
    const strake_acc *pair = i < 4 ? x + 2 * i : nodes + 2 * (i - 4);
    nodes[i] = strake_combine(pair[0], pair[1]);
  }
  return nodes[6];
}

STRAKE_INLINE void strake_scan_octet(const strake_acc *x, strake_acc before, strake_acc *out) {
  strake_acc blocks[3], even[4];
  STRAKE_KEEP_ROLLED
  for (size_t i = 0; i < 3; i++) blocks[i] = strake_combine(x[2 * i], x[2 * i + 1]);
  blocks[1] = strake_combine(blocks[0], blocks[1]);
  even[0] = before;
  STRAKE_KEEP_ROLLED
  for (size_t i = 0; i < 3; i++) even[i + 1] = strake_combine(even[i & 2], blocks[i]);
  /* Backwards, since `out` may be one item past `x`. */
  STRAKE_KEEP_ROLLED
  for (size_t i = 4; i-- > 0;) {
    const strake_acc odd = strake_combine(even[i], x[2 * i]);
    out[2 * i] = odd;
    if (i < 3) out[2 * i + 1] = even[i + 1];
  }
}
#else
STRAKE_INLINE strake_acc strake_total_of_four(const strake_acc *x) {
  return strake_combine(strake_combine(x[0], x[1]), strake_combine(x[2], x[3]));
}

STRAKE_INLINE strake_acc strake_total_of_octet(const strake_acc *x) {
  return strake_combine(strake_total_of_four(x), strake_total_of_four(x + 4));
}

/* Stores the seven prefixes that lie within a group. `out` may overlap `x`. */
STRAKE_INLINE void strake_scan_octet(const strake_acc *x, strake_acc before, strake_acc *out) {
  const strake_acc x0 = x[0], x2 = x[2], x4 = x[4], x6 = x[6];
  const strake_acc x01 = strake_combine(x0, x[1]), x23 = strake_combine(x2, x[3]),
                   x45 = strake_combine(x4, x[5]);
  const strake_acc two = strake_combine(before, x01);
  const strake_acc four = strake_combine(before, strake_combine(x01, x23));
  const strake_acc six = strake_combine(four, x45);
  out[0] = strake_combine(before, x0);
  out[1] = two;
  out[2] = strake_combine(two, x2);
  out[3] = four;
  out[4] = strake_combine(four, x4);
  out[5] = six;
  out[6] = strake_combine(six, x6);
}
#endif

#if STRAKE_HAS_LANES
STRAKE_INLINE void strake_reduce_in_lanes(size_t field, const strake_acc *items, size_t count,
                                          strake_acc *totals) {
  const size_t step = sizeof(strake_lanes), lanes = step / field;
  for (size_t group = 0; group < count / 8; group += lanes) {
    strake_lanes vectors[8 * STRAKE_MAX_FIELDS];
    strake_to_lanes(field, items + 8 * group, vectors);
    STRAKE_INDEPENDENT STRAKE_KEEP_ROLLED for (size_t lane = 0; lane < lanes; lane++) {
      strake_acc x[8];
      strake_copy_fields(field, x, field, (char *)vectors + lane * field, step, 8);
      const strake_acc total = strake_total_of_octet(x);
      strake_copy_fields(field, totals + group + lane, field, &total, field, 1);
    }
  }
}

STRAKE_INLINE void strake_scan_in_lanes(size_t field, const strake_acc *items,
                                        const strake_acc *prefixes, strake_acc *out,
                                        bool inclusive) {
  const size_t step = sizeof(strake_lanes), lanes = step / field;
  STRAKE_KEEP_ROLLED
  for (size_t group = 0; group < STRAKE_UNIT / 8; group += lanes) {
    strake_lanes vectors[8 * STRAKE_MAX_FIELDS], results[9 * STRAKE_MAX_FIELDS];
    strake_to_lanes(field, items + 8 * group, vectors);
    STRAKE_INDEPENDENT STRAKE_KEEP_ROLLED for (size_t lane = 0; lane < lanes; lane++) {
      strake_acc x[8], y[9];
      strake_copy_fields(field, x, field, (char *)vectors + lane * field, step, 8);
      strake_copy_fields(field, y, field, prefixes + group + lane, field, 1);
      strake_copy_fields(field, y + 8, field, prefixes + group + lane + 1, field, 1);
      strake_scan_octet(x, y[0], y + 1);
      strake_copy_fields(field, (char *)results + lane * field, step, y, field, 9);
    }
    strake_from_lanes(field, results + inclusive * sizeof(strake_acc) / field, out + 8 * group);
  }
}
#endif

static void strake_reduce_octets(const void *items, size_t count, void *totals) {
#if STRAKE_HAS_LANES
  if (strake_field_size()) {
    strake_reduce_in_lanes(strake_field_size(), items, count, totals);
    return;
  }
#endif
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < count / STRAKE_UNIT * (STRAKE_UNIT / STRAKE_RADIX); i++)
    ((strake_acc *)totals)[i] = strake_total_of_octet((const strake_acc *)items + 8 * i);
}

STRAKE_INLINE void strake_scan_unit(const strake_acc *x, const strake_acc *prefix, strake_acc *out,
                                    bool inclusive) {
#if STRAKE_HAS_LANES
  if (strake_field_size()) {
    if (!STRAKE_EXCLUSIVE && inclusive)
      strake_scan_in_lanes(strake_field_size(), x, prefix, out, true);
    else
      strake_scan_in_lanes(strake_field_size(), x, prefix, out, false);
    return;
  }
#endif
  STRAKE_KEEP_ROLLED
  for (size_t i = 0; i < STRAKE_UNIT; i += STRAKE_RADIX, prefix++) {
    strake_scan_octet(x + i, *prefix, out + i + !inclusive);
    out[i + 7 * inclusive] = prefix[inclusive];
    STRAKE_KEEP_SCALAR; /* the compiler's own shuffles cost more than they save */
  }
}

static void strake_scan_octets(const strake_cpu_level *given) {
  const strake_cpu_level level = *given;
  for (size_t first = 0; first < level.count; first += STRAKE_UNIT) {
    strake_acc staged[STRAKE_UNIT], *place = (strake_acc *)level.out + first;
    strake_look_ahead(level.ahead, first * sizeof(strake_acc), sizeof staged);
    strake_scan_unit((const strake_acc *)level.items + first,
                     (const strake_acc *)level.prefixes + first / STRAKE_RADIX,
                     level.stream ? staged : place, !level.exclusive);
    if (level.stream) strake_stream(place, staged, sizeof staged);
  }
}

/* They see few items, so the compiler need not spend time on them. */
static __attribute__((cold)) void strake_op_reduce_pairs(const void *, size_t, void *);
static __attribute__((cold)) void strake_op_scan_pairs(const strake_cpu_level *);
STRAKE_DEFINE_PAIRS(strake_op, strake_acc, strake_combine)

static const strake_cpu_operator strake_operator = {
    strake_op_combine,
    {STRAKE_RADIX, STRAKE_UNIT, strake_reduce_octets, strake_scan_octets},
    {2, 2, strake_op_reduce_pairs, strake_op_scan_pairs}};
#endif
