/* Scans with the built-in integer operators, which may take any order. The prefix at an item is the
 * prefix one vector earlier, combined with the window of items between. Windows double in length
 * step by step, so the only chain from vector to vector is one operation long. */
#include "backend/cpu/vector/vector.h"

typedef struct integer_kind {
  strake_operator op;
  size_t size;
  bool is_signed;
  uint64_t identity;
} integer_kind;

/* A single item is held in the low bytes of a word; the others are ignored. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "items are moved as the ends of words");

STRAKE_INLINE uint64_t load_integer(integer_kind kind, const void *from) {
  uint64_t item = 0;
  memcpy(&item, from, kind.size);
  return item;
}

STRAKE_INLINE uint64_t combine_integer(integer_kind kind, uint64_t a, uint64_t b) {
  const unsigned unused = 64 - 8 * (unsigned)kind.size;
  const bool a_is_less =
      kind.is_signed ? (int64_t)(a << unused) < (int64_t)(b << unused) : a << unused < b << unused;
  switch (kind.op) {
    case STRAKE_OP_ADD: return a + b;
    case STRAKE_OP_MULTIPLY: return a * b;
    case STRAKE_OP_MIN: return a_is_less ? a : b;
    case STRAKE_OP_MAX: return a_is_less ? b : a;
    case STRAKE_OP_AND: return a & b;
    case STRAKE_OP_OR: return a | b;
    default: return a ^ b;
  }
}

STRAKE_INLINE vector broadcast(integer_kind kind, uint64_t item) {
  const uint64_t mask = UINT64_MAX >> (64 - 8 * kind.size);
  return (vector){0} + (item & mask) * (UINT64_MAX / mask);
}

#define BY_SIZE(kind, sign, a, operation, b)                                            \
  ((kind).size == 1   ? (vector)((vector_##sign##8)(a)operation(vector_##sign##8)(b))   \
   : (kind).size == 2 ? (vector)((vector_##sign##16)(a)operation(vector_##sign##16)(b)) \
   : (kind).size == 4 ? (vector)((vector_##sign##32)(a)operation(vector_##sign##32)(b)) \
                      : (vector)((vector_##sign##64)(a)operation(vector_##sign##64)(b)))

STRAKE_INLINE vector is_less(integer_kind kind, vector a, vector b) {
  return kind.is_signed ? BY_SIZE(kind, i, a, <, b) : BY_SIZE(kind, u, a, <, b);
}

STRAKE_INLINE vector combine_integers(integer_kind kind, vector a, vector b) {
  switch (kind.op) {
    case STRAKE_OP_ADD: return BY_SIZE(kind, u, a, +, b);
    case STRAKE_OP_MULTIPLY: return BY_SIZE(kind, u, a, *, b);
    case STRAKE_OP_MIN: return choose(is_less(kind, a, b), a, b);
    case STRAKE_OP_MAX: return choose(is_less(kind, a, b), b, a);
    case STRAKE_OP_AND: return a & b;
    case STRAKE_OP_OR: return a | b;
    default: return a ^ b;
  }
}

#define SLID(w, words) (WORDS + (w) - (words) % WORDS)
#define MIDDLES(w, unused) ((w) % 4 / 2 * WORDS + 1 + (w) % 2)

/* `items` moved up by a power of two of bytes, less than a vector, with the end of `earlier` coming
 * in below. */
STRAKE_INLINE vector slide(vector earlier, vector items, size_t bytes) {
  if (bytes == 32) return SHUFFLE(vector_u32, earlier, items, SLID, 8);
  if (bytes == 16) return SHUFFLE(vector_u32, earlier, items, SLID, 4);
  const vector below = SHUFFLE(vector_u32, earlier, items, SLID, 2);
  if (bytes == 4 && VECTOR_BYTES == 16) return SHUFFLE(vector_f32, below, items, MIDDLES, 0);
  if (bytes == 4) return SHUFFLE(vector_u32, earlier, items, SLID, 1);
  /* SSE2 has no shuffle of single bytes, and AVX-512 none across a vector. */
  return bytes == 8 ? below : items << 8 * bytes | below >> (64 - 8 * bytes);
}

enum { WINDOW_STEPS = 6 };

typedef struct integer_scan {
  vector windows[WINDOW_STEPS]; /* at the vector before: [k] of those that are 2^k bytes long */
  vector prefixes;
} integer_scan;

/* `previous` is `items` slid by one item. */
STRAKE_INLINE vector scan_integer_vector(integer_kind kind, integer_scan *scan, vector previous,
                                         vector items, bool exclusive) {
  vector window = combine_integers(kind, previous, items);
#pragma GCC unroll 6
  for (size_t k = 0; k < WINDOW_STEPS; k++) {
    const size_t bytes = (size_t)1 << k;
    if (bytes <= kind.size || bytes >= VECTOR_BYTES) continue;
    const vector before = slide(scan->windows[k], window, bytes);
    scan->windows[k] = window;
    window = combine_integers(kind, before, window);
  }
  const vector earlier = scan->prefixes;
  scan->prefixes = combine_integers(kind, earlier, window);
  if (!exclusive) return scan->prefixes;
  if (kind.op == STRAKE_OP_ADD) return BY_SIZE(kind, u, scan->prefixes, -, items);
  return slide(earlier, scan->prefixes, kind.size);
}

/* These two scan bytes [at, end) of the level from `prefix`, and return the prefix after them. */
STRAKE_INLINE uint64_t scan_integer_items(integer_kind kind, strake_cpu_level level, size_t at,
                                          size_t end, uint64_t prefix) {
  STRAKE_KEEP_ROLLED
  for (; at < end; at += kind.size) {
    const uint64_t before = prefix;
    prefix = combine_integer(kind, before, load_integer(kind, (const char *)level.items + at));
    const uint64_t result = level.exclusive ? before : prefix;
    memcpy((char *)level.out + at, &result, kind.size);
  }
  return prefix;
}

STRAKE_INLINE uint64_t scan_integer_lines(integer_kind kind, strake_cpu_level level, size_t at,
                                          size_t end, uint64_t prefix, bool exclusive,
                                          bool stream) {
  const vector none = broadcast(kind, kind.identity);
  integer_scan scan = {{none, none, none, none, none, none}, broadcast(kind, prefix)};
  for (vector last = none; at < end; at += STRAKE_LINE) {
    const char *line = (const char *)level.items + at;
    vector items[LINE_VECTORS], previous[LINE_VECTORS];
    strake_look_ahead(level.ahead, at, STRAKE_LINE);
    /* A load slides for free, but in place only within the line that is not yet overwritten. */
#pragma GCC unroll 4
    for (size_t part = 0; part < LINE_VECTORS; part++) {
      items[part] = load(line + part * VECTOR_BYTES);
      previous[part] =
          part ? load(line + part * VECTOR_BYTES - kind.size) : slide(last, items[0], kind.size);
    }
    last = items[LINE_VECTORS - 1];
#pragma GCC unroll 4
    for (size_t part = 0; part < LINE_VECTORS; part++)
      store((char *)level.out + at + part * VECTOR_BYTES,
            scan_integer_vector(kind, &scan, previous[part], items[part], exclusive), stream);
  }
  return scan.prefixes[VECTOR_BYTES / 8 - 1] >> (64 - 8 * kind.size);
}

STRAKE_INLINE void scan_integers(integer_kind kind, strake_cpu_level level) {
  const size_t end = level.count * kind.size;
  const size_t head = strake_bytes_to_line(level.out) < end ? strake_bytes_to_line(level.out) : end;
  const size_t tail = end - (end - head) % STRAKE_LINE;
  uint64_t prefix = scan_integer_items(kind, level, 0, head, load_integer(kind, level.prefixes));
  /* Sums are common enough to deserve loops without the two tests. */
  if (kind.op != STRAKE_OP_ADD || level.stream)
    prefix = scan_integer_lines(kind, level, head, tail, prefix, level.exclusive, level.stream);
  else if (level.exclusive)
    prefix = scan_integer_lines(kind, level, head, tail, prefix, true, false);
  else
    prefix = scan_integer_lines(kind, level, head, tail, prefix, false, false);
  prefix = scan_integer_items(kind, level, tail, end, prefix);
  memcpy((char *)level.prefixes + kind.size, &prefix, kind.size);
}

STRAKE_INLINE void reduce_integers(integer_kind kind, const char *items, size_t count,
                                   void *total) {
  const size_t end = count * kind.size, tail = end - end % STRAKE_LINE;
  vector totals[LINE_VECTORS];
  for (size_t part = 0; part < LINE_VECTORS; part++) totals[part] = broadcast(kind, kind.identity);
  for (size_t at = 0; at < tail; at += STRAKE_LINE)
    for (size_t part = 0; part < LINE_VECTORS; part++)
      totals[part] = combine_integers(kind, totals[part], load(items + at + part * VECTOR_BYTES));
  vector all = totals[0];
  for (size_t part = 1; part < LINE_VECTORS; part++)
    all = combine_integers(kind, all, totals[part]);
#pragma GCC unroll 6
  for (size_t bytes = kind.size; bytes < VECTOR_BYTES; bytes *= 2)
    all = combine_integers(kind, all, slide(all, all, bytes));
  uint64_t result = all[0];
  STRAKE_KEEP_ROLLED
  for (size_t at = tail; at < end; at += kind.size) {
    result = combine_integer(kind, result, load_integer(kind, items + at));
    STRAKE_KEEP_SCALAR;
  }
  memcpy(total, &result, kind.size);
}

#define KIND_OF(T, OP) \
  ((integer_kind){STRAKE_OP_##OP, sizeof(T), (T)-1 < (T)1, (uint64_t)STRAKE_IDENTITY_##OP(T)})

#define DEFINE_INTEGER_OPERATOR(name, T, OP)                                         \
  static void name##_combine(void *result, const void *earlier, const void *later) { \
    *(T *)result = STRAKE_INTEGER_##OP(T, *(const T *)earlier, *(const T *)later);   \
  }                                                                                  \
  static void name##_reduce(const void *items, size_t count, void *total) {          \
    reduce_integers(KIND_OF(T, OP), items, count, total);                            \
  }                                                                                  \
  static void name##_scan(const strake_cpu_level *level) {                           \
    scan_integers(KIND_OF(T, OP), *level);                                           \
  }                                                                                  \
  static const strake_cpu_operator name = {.combine = name##_combine,                \
                                           .wide = {0, 1, name##_reduce, name##_scan}};
