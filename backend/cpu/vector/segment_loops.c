/* The segmented loops of the built-in operators on integers. */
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
      .scan = scan_##type##_##OP, .scan_rows = scan_rows_##type##_##OP};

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
DEFINE_INTEGERS(32)
DEFINE_INTEGERS(64)

/* In the order of strake_operator. */
#define ENTRY(type, OP) (&segment_loops_##type##_##OP)
#define ARITHMETIC(any_sign, type) \
  NULL, ENTRY(any_sign, ADD), ENTRY(any_sign, MULTIPLY), ENTRY(type, MIN), ENTRY(type, MAX)
#define INTEGERS(any_sign, type) \
  ARITHMETIC(any_sign, type), ENTRY(any_sign, AND), ENTRY(any_sign, OR), ENTRY(any_sign, XOR)

const strake_cpu_segment_loops
    *const strake_cpu_integer_segment_loops[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_OPERATORS] = {
        [STRAKE_I8] = {INTEGERS(u8, i8)},    [STRAKE_U8] = {INTEGERS(u8, u8)},
        [STRAKE_I16] = {INTEGERS(u16, i16)}, [STRAKE_U16] = {INTEGERS(u16, u16)},
        [STRAKE_I32] = {INTEGERS(u32, i32)}, [STRAKE_U32] = {INTEGERS(u32, u32)},
        [STRAKE_I64] = {INTEGERS(u64, i64)}, [STRAKE_U64] = {INTEGERS(u64, u64)}};
