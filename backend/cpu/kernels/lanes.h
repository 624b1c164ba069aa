/* Lays groups of eight accumulators side by side, one group to a lane and one field to a vector. A
 * loop over the lanes then needs no shuffles, so the compiler can vectorise the operator.
 *
 * Clang passes a small struct as a vector, and leaves a loop over those scalar. */
#define STRAKE_HAS_LANES (STRAKE_HAS_USER_OP && !STRAKE_HAS_HEADS && __GNUC__ >= 12 && !__clang__)
#if STRAKE_HAS_LANES

enum { STRAKE_MAX_FIELDS = 4, STRAKE_GROUP_BYTES = 8 * sizeof(strake_acc) };

/* C cannot list a struct's fields, but an initialiser reaches them, and this value does not fit a
 * short one. The flag 3 marks the lines as a system header's, which draw no warnings. */
enum { STRAKE_PROBE = 1 << 24 };
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wint-conversion"
/* clang-format off */
# 17 "backend/cpu/kernels/lanes.h" 3
static const strake_acc strake_probed = {STRAKE_PROBE, STRAKE_PROBE, STRAKE_PROBE, STRAKE_PROBE};
# 19 "backend/cpu/kernels/lanes.h"
/* clang-format on */
#pragma GCC diagnostic pop

typedef uint32_t strake_any_word __attribute__((may_alias, aligned(1)));
typedef float strake_any_float __attribute__((may_alias, aligned(1)));
typedef double strake_any_double __attribute__((may_alias, aligned(1)));

/* A memcmp here would be folded too late for the loops that depend on it. */
#define STRAKE_HOLDS(T, k) \
  ((k + 1) * sizeof(T) <= sizeof(strake_acc) && ((const T *)&strake_probed)[k] == STRAKE_PROBE)
#define STRAKE_IS_WORD(k) (STRAKE_HOLDS(strake_any_word, k) || STRAKE_HOLDS(strake_any_float, k))
#define STRAKE_IS_DOUBLE(k) STRAKE_HOLDS(strake_any_double, k)
#define STRAKE_CONSISTS_OF(IS, size) \
  (sizeof(strake_acc) == (size) * (IS(0) + IS(1) + IS(2) + IS(3)))

/* The size of each field, or 0 if they do not suit lanes. 64-bit integers do not, for want of
 * instructions. It folds to a constant, and only speed depends on it: fields move as bytes. */
STRAKE_INLINE size_t strake_field_size(void) {
  if (STRAKE_CONSISTS_OF(STRAKE_IS_WORD, 4)) return 4;
  return STRAKE_CONSISTS_OF(STRAKE_IS_DOUBLE, 8) ? 8 : 0;
}

/* Shuffles stay within 16-byte parts, and loads and stores move the parts. That makes 64-byte
 * vectors slower than 32. The first Zen splits even those in two. */
typedef float strake_part __attribute__((vector_size(16), aligned(1), may_alias));
#if defined(__AVX2__) && !defined(__znver1__)
typedef float strake_lanes __attribute__((vector_size(32), may_alias));
#define STRAKE_HIGH(w) (w) / 4 * 8 + (w) % 4
#define STRAKE_MIX(x, y, a, b, c, d)                                                            \
  __builtin_shufflevector(x, y, STRAKE_HIGH(a), STRAKE_HIGH(b), STRAKE_HIGH(c), STRAKE_HIGH(d), \
                          STRAKE_HIGH(a) + 4, STRAKE_HIGH(b) + 4, STRAKE_HIGH(c) + 4,           \
                          STRAKE_HIGH(d) + 4)

STRAKE_INLINE strake_lanes strake_load_parts(const char *from, size_t apart) {
  return __builtin_shufflevector(*(const strake_part *)from, *(const strake_part *)(from + apart),
                                 0, 1, 2, 3, 4, 5, 6, 7);
}

STRAKE_INLINE void strake_store_parts(char *to, size_t apart, strake_lanes parts) {
  *(strake_part *)to = __builtin_shufflevector(parts, parts, 0, 1, 2, 3);
  *(strake_part *)(to + apart) = __builtin_shufflevector(parts, parts, 4, 5, 6, 7);
}
#else
typedef float strake_lanes __attribute__((vector_size(16), may_alias));
#define STRAKE_MIX __builtin_shufflevector

STRAKE_INLINE strake_lanes strake_load_parts(const char *from, size_t apart) {
  return *(const strake_part *)from;
}

STRAKE_INLINE void strake_store_parts(char *to, size_t apart, strake_lanes parts) {
  *(strake_part *)to = parts;
}
#endif

/* Within each part, transposes a square of 4 narrow or 2 wide fields a side. */
STRAKE_INLINE void strake_transpose(size_t field, strake_lanes row[4]) {
  const strake_lanes low = STRAKE_MIX(row[0], row[1], 0, 1, 4, 5);
  const strake_lanes high = STRAKE_MIX(row[0], row[1], 2, 3, 6, 7);
  row[0] = low;
  row[1] = high;
  if (field == 8) return;
  const strake_lanes next_low = STRAKE_MIX(row[2], row[3], 0, 1, 4, 5);
  const strake_lanes next_high = STRAKE_MIX(row[2], row[3], 2, 3, 6, 7);
  row[0] = STRAKE_MIX(low, next_low, 0, 2, 4, 6);
  row[1] = STRAKE_MIX(low, next_low, 1, 3, 5, 7);
  row[2] = STRAKE_MIX(high, next_high, 0, 2, 4, 6);
  row[3] = STRAKE_MIX(high, next_high, 1, 3, 5, 7);
}

/* These two move as many groups as there are lanes. Vector k holds field k of each group, counting
 * on through its eight items. */
STRAKE_INLINE void strake_to_lanes(size_t field, const void *groups, strake_lanes *vectors) {
  const size_t side = 16 / field;
  STRAKE_UNROLL
  for (size_t at = 0; at < STRAKE_GROUP_BYTES; at += 16, vectors += side) {
    STRAKE_UNROLL
    for (size_t i = 0; i < side; i++)
      vectors[i] = strake_load_parts((const char *)groups + i * STRAKE_GROUP_BYTES + at,
                                     side * STRAKE_GROUP_BYTES);
    strake_transpose(field, vectors);
  }
}

STRAKE_INLINE void strake_from_lanes(size_t field, strake_lanes *vectors, void *groups) {
  const size_t side = 16 / field;
  STRAKE_UNROLL
  for (size_t at = 0; at < STRAKE_GROUP_BYTES; at += 16, vectors += side) {
    strake_transpose(field, vectors);
    STRAKE_UNROLL
    for (size_t i = 0; i < side; i++)
      strake_store_parts((char *)groups + i * STRAKE_GROUP_BYTES + at, side * STRAKE_GROUP_BYTES,
                         vectors[i]);
  }
}

/* Copies `count` items field by field, since the vectoriser gives up on a copy of a whole struct.
 * The steps are from one field to the next: a vector's size in a lane, else the field's. */
STRAKE_INLINE void strake_copy_fields(size_t field, void *to, size_t to_step, const void *from,
                                      size_t from_step, size_t count) {
  STRAKE_UNROLL
  for (size_t k = 0; k < count * sizeof(strake_acc) / field; k++)
    __builtin_memcpy((char *)to + k * to_step, (const char *)from + k * from_step, field);
}
#endif
