/* The segmented loops of the built-in operators on integers of 1 and 2 bytes. */
#include "backend/cpu/vector/loops.h"

/* Integers may take any order, so theirs is the plain one. */
#define DEFINE_INTEGER_LOOPS(type, OP)                                                         \
  static void scan_##type##_##OP(strake_cpu_headed_level level, const void *init,              \
                                 const void *above, void *prefixes) {                          \
    const strake_##type *x = level.items, start = *(const strake_##type *)init;                \
    strake_##type *out = prefixes, prefix = *(const strake_##type *)above;                     \
    for (size_t i = 0; i < level.count; i++) {                                                 \
      const strake_##type item = x[i];                                                         \
      out[i] = prefix;                                                                         \
      prefix = level.heads[i] ? start : prefix;                                                \
      prefix = STRAKE_INTEGER_##OP(strake_##type, prefix, item);                               \
    }                                                                                          \
    out[level.count] = prefix;                                                                 \
  }                                                                                            \
  static void scan_rows_##type##_##OP(const void *items, size_t count, size_t length,          \
                                      const void *start, void *out) {                          \
    const strake_##type *x = items;                                                            \
    for (size_t i = 0; i < count;) {                                                           \
      strake_##type prefix = *(const strake_##type *)start;                                    \
      for (const size_t end = count - i < length ? count : i + length; i < end; i++)           \
        ((strake_##type *)out)[i] = prefix = STRAKE_INTEGER_##OP(strake_##type, prefix, x[i]); \
    }                                                                                          \
  }                                                                                            \
  static const strake_cpu_segment_loops segment_loops_##type##_##OP = {                        \
      .scan = scan_##type##_##OP, .row_lanes = 1, .scan_rows = scan_rows_##type##_##OP};

/* Only min and max care about the sign. */
#define DEFINE_INTEGERS(bits)             \
  DEFINE_INTEGER_LOOPS(u##bits, ADD)      \
  DEFINE_INTEGER_LOOPS(u##bits, MULTIPLY) \
  DEFINE_INTEGER_LOOPS(i##bits, MIN)      \
  DEFINE_INTEGER_LOOPS(u##bits, MIN)      \
  DEFINE_INTEGER_LOOPS(i##bits, MAX)      \
  DEFINE_INTEGER_LOOPS(u##bits, MAX)      \
  DEFINE_INTEGER_LOOPS(u##bits, AND)      \
  DEFINE_INTEGER_LOOPS(u##bits, OR)       \
  DEFINE_INTEGER_LOOPS(u##bits, XOR)

DEFINE_INTEGERS(8)
DEFINE_INTEGERS(16)

/* In the order of strake_operator. */
#define ENTRY(type, OP) (&segment_loops_##type##_##OP)
#define ARITHMETIC(any_sign, type) \
  NULL, ENTRY(any_sign, ADD), ENTRY(any_sign, MULTIPLY), ENTRY(type, MIN), ENTRY(type, MAX)
#define INTEGERS(any_sign, type) \
  ARITHMETIC(any_sign, type), ENTRY(any_sign, AND), ENTRY(any_sign, OR), ENTRY(any_sign, XOR)

const strake_cpu_segment_loops
    *const strake_cpu_narrow_segment_loops[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_OPERATORS] = {
        [STRAKE_I8] = {INTEGERS(u8, i8)},
        [STRAKE_U8] = {INTEGERS(u8, u8)},
        [STRAKE_I16] = {INTEGERS(u16, i16)},
        [STRAKE_U16] = {INTEGERS(u16, u16)}};
