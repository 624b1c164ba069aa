/* Scans of floats and doubles in the fixed order. A unit is as many vectors as a vector has lanes,
 * and each vector is one group. Going up, two vectors become one of their pairs' totals, until the
 * last holds the total of each group. Going down undoes each of those shuffles, so the order of the
 * lanes in between is free, and is the one that stays within 16-byte parts for longest. */
#include "backend/cpu/vector/vector.h"

#include "backend/cpu/kernels/pairs.h"

typedef struct real_kind {
  strake_operator op;
  size_t size;
} real_kind;

#define BY_WIDTH(kind, a, operation, b)                                 \
  ((kind).size == 4 ? (vector)((vector_f32)(a)operation(vector_f32)(b)) \
                    : (vector)((vector_f64)(a)operation(vector_f64)(b)))

/* Min and max as in numeric.h. */
STRAKE_INLINE vector combine_reals(real_kind kind, vector a, vector b) {
  if (kind.op == STRAKE_OP_ADD) return BY_WIDTH(kind, a, +, b);
  if (kind.op == STRAKE_OP_MULTIPLY) return BY_WIDTH(kind, a, *, b);
  const bool is_min = kind.op == STRAKE_OP_MIN;
  const vector a_wins = is_min ? BY_WIDTH(kind, a, <, b) : BY_WIDTH(kind, a, >, b);
  return choose(BY_WIDTH(kind, a, ==, b), is_min ? a | b : a & b,
                choose(a_wins | BY_WIDTH(kind, a, !=, a), a, b));
}

/* The words of the earlier (side 0) or later (side 1) item of each pair. The pairs are of lanes
 * within a part, or of whole parts. */
#define SPLIT_FLOATS(w, side) ((w) % 4 / 2 * WORDS + (w) / 4 * 4 + (w) % 2 * 2 + (side))
#define SPLIT_DOUBLES(w, side) ((w) % 4 / 2 * WORDS + (w) / 4 * 4 + (w) % 2 + 2 * (side))
#define SPLIT_PARTS(w, side) ((w) / 4 * 8 + (w) % 4 + 4 * (side))

/* The inverse: the words of the first or second vector that was split. */
#define JOIN_FLOATS(w, side) ((w) % 2 * WORDS + (w) / 4 * 4 + (w) % 4 / 2 + 2 * (side))
#define JOIN_DOUBLES(w, side) SPLIT_DOUBLES(w, side)
#define JOIN_PARTS(w, side) ((w) / 4 % 2 * WORDS + (w) / 8 * 4 + (w) % 4 + WORDS / 2 * (side))

#if defined(__AVX2__) && VECTOR_BYTES == 32
/* With two parts, a split and a join are the same. The one instruction that takes both upper
 * halves is microcoded on the first Zen, and this way costs other processors only a blend. */
STRAKE_INLINE vector shuffle_halves(vector a, vector b, int side) {
  if (side == 0) return SHUFFLE(vector_f32, a, b, SPLIT_PARTS, 0);
  vector_f32 upper;
  __asm__("vextractf128 $1, %1, %x0" : "=x"(upper) : "x"(a));
  return (vector)__builtin_ia32_blendps256((vector_f32)b, upper, 0x0F);
}
#define SHUFFLE_PARTS(WAY, a, b, side) shuffle_halves(a, b, side)
#else
#define SHUFFLE_PARTS(WAY, a, b, side) SHUFFLE(vector_f32, a, b, WAY##_PARTS, side)
#endif

/* `bytes` is how much of a group each of the two items covers. */
#define SHUFFLE_PAIRS(WAY, kind, bytes, a, b, side)                   \
  ((bytes) >= 16      ? SHUFFLE_PARTS(WAY, a, b, side)                \
   : (kind).size == 4 ? SHUFFLE(vector_f32, a, b, WAY##_FLOATS, side) \
                      : SHUFFLE(vector_f32, a, b, WAY##_DOUBLES, side))

STRAKE_INLINE void join(real_kind kind, size_t bytes, vector earlier, vector later, vector *two) {
  two[0] = SHUFFLE_PAIRS(JOIN, kind, bytes, earlier, later, 0);
  two[1] = SHUFFLE_PAIRS(JOIN, kind, bytes, earlier, later, 1);
}

/* The unit is a heap: node 1 has the groups' totals, node i comes from nodes 2i and 2i + 1, and the
 * leaves are the items. */
STRAKE_INLINE size_t bytes_below(size_t node) {
  return (size_t)VECTOR_BYTES / 2 >> (63 - __builtin_clzll(node));
}

/* Sets earlier[node] to the earlier item of each pair that the node combines. Returns node 1. */
STRAKE_INLINE vector sweep_unit_up(real_kind kind, const char *items, vector earlier[WORDS]) {
  const size_t lanes = VECTOR_BYTES / kind.size;
  vector nodes[2 * WORDS];
#pragma GCC unroll 16
  for (size_t i = 0; i < lanes; i++) nodes[lanes + i] = load(items + i * VECTOR_BYTES);
#pragma GCC unroll 16
  for (size_t node = lanes - 1; node > 0; node--) {
    const vector a = nodes[2 * node], b = nodes[2 * node + 1];
    earlier[node] = SHUFFLE_PAIRS(SPLIT, kind, bytes_below(node), a, b, 0);
    nodes[node] =
        combine_reals(kind, earlier[node], SHUFFLE_PAIRS(SPLIT, kind, bytes_below(node), a, b, 1));
  }
  return nodes[1];
}

/* The prefix after a pair is not its two items on top of the one before, but comes from higher in
 * the tree. So an inclusive scan hands down both. */
STRAKE_INLINE void sweep_unit_down(real_kind kind, const vector earlier[WORDS],
                                   const char *prefixes, char *out, bool exclusive, bool stream) {
  const size_t lanes = VECTOR_BYTES / kind.size;
  vector before[2 * WORDS], after[2 * WORDS];
  before[1] = load(prefixes);
  after[1] = load(prefixes + kind.size);
#pragma GCC unroll 16
  for (size_t node = 1; node < lanes; node++) {
    const vector between = combine_reals(kind, before[node], earlier[node]);
    join(kind, bytes_below(node), before[node], between, &before[2 * node]);
    join(kind, bytes_below(node), between, after[node], &after[2 * node]);
  }
  const bool in_pieces = stream && (uintptr_t)out % VECTOR_BYTES != 0;
#pragma GCC unroll 16
  for (size_t i = 0; i < lanes; i++) {
    const vector results = exclusive ? before[lanes + i] : after[lanes + i];
    if (in_pieces)
      strake_stream(out + i * VECTOR_BYTES, &results, sizeof results);
    else
      store(out + i * VECTOR_BYTES, results, stream);
  }
}

STRAKE_INLINE void reduce_reals(real_kind kind, const char *items, size_t count, char *totals) {
  const size_t lanes = VECTOR_BYTES / kind.size;
  for (size_t at = 0; at < count * kind.size; at += lanes * VECTOR_BYTES) {
    vector earlier[WORDS];
    store(totals + at / lanes, sweep_unit_up(kind, items + at, earlier), false);
  }
}

static void sum_floats_in_doubles(const void *floats, size_t count, void *totals) {
  enum { LANES = VECTOR_BYTES / sizeof(double), AHEAD_BYTES = 4096 };
  for (size_t first = 0; first < count; first += (size_t)LANES * LANES) {
    prefetch_lines((const char *)floats + first * sizeof(float) + AHEAD_BYTES,
                   sizeof(float) * LANES * LANES);
    double unit[LANES * LANES];
    for (size_t i = 0; i < (size_t)LANES * LANES; i++) unit[i] = ((const float *)floats)[first + i];
    reduce_reals((real_kind){STRAKE_OP_ADD, sizeof(double)}, (const char *)unit,
                 (size_t)LANES * LANES, (char *)((double *)totals + first / LANES));
  }
}

/* Sweeping up again costs less than keeping each unit's tree in the cache. */
STRAKE_INLINE void scan_real_units(real_kind kind, strake_cpu_level level, bool exclusive,
                                   bool stream) {
  const size_t lanes = VECTOR_BYTES / kind.size, unit_bytes = lanes * VECTOR_BYTES;
  for (size_t at = 0; at < level.count * kind.size; at += unit_bytes) {
    vector earlier[WORDS];
    strake_look_ahead(level.ahead, at, unit_bytes);
    sweep_unit_up(kind, (const char *)level.items + at, earlier);
    sweep_unit_down(kind, earlier, (const char *)level.prefixes + at / lanes,
                    (char *)level.out + at, exclusive, stream);
  }
}

STRAKE_INLINE void scan_reals(real_kind kind, strake_cpu_level level) {
  if (level.exclusive)
    scan_real_units(kind, level, true, level.stream);
  else
    scan_real_units(kind, level, false, level.stream);
}

#define LANES_OF(T) (VECTOR_BYTES / sizeof(T))

#define DEFINE_REAL_OPERATOR(name, T, TYPE, OP)                                     \
  STRAKE_INLINE T name##_scalar(T a, T b) { return STRAKE_##TYPE##_##OP(T, a, b); } \
  STRAKE_DEFINE_PAIRS(name, T, name##_scalar)                                       \
  static void name##_reduce(const void *items, size_t count, void *totals) {        \
    reduce_reals((real_kind){STRAKE_OP_##OP, sizeof(T)}, items, count, totals);     \
  }                                                                                 \
  static void name##_scan(const strake_cpu_level *level) {                          \
    scan_reals((real_kind){STRAKE_OP_##OP, sizeof(T)}, *level);                     \
  }                                                                                 \
  static const strake_cpu_operator name = {                                         \
      name##_combine,                                                               \
      {LANES_OF(T), LANES_OF(T) * LANES_OF(T), name##_reduce, name##_scan},         \
      {2, 2, name##_reduce_pairs, name##_scan_pairs}};
