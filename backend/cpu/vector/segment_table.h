/* The segmented loops of the built-in operators on items of 4 and 8 bytes. */
#include "backend/cpu/vector/headed_quads.h"
#include "backend/cpu/vector/row_quads.h"

#define DEFINE_SEGMENT_LOOPS(name, OP, size, is_real, is_signed)                                   \
  static const lane_kind name##_kind = {STRAKE_OP_##OP, size, is_real, is_signed};                 \
  static void name##_open(strake_cpu_headed_level level, const void *init, void *opened) {         \
    step_level(name##_kind, OPEN, level, init, opened);                                            \
  }                                                                                                \
  static void name##_up(strake_cpu_headed_level level, void *totals, uint8_t *heads) {             \
    step_level(name##_kind, UP, level, totals, totals);                                            \
    merge_quads_of_heads(level, heads);                                                            \
  }                                                                                                \
  static void name##_down(strake_cpu_headed_level level, const void *init, const void *above,      \
                          void *prefixes) {                                                        \
    (void)init;                                                                                    \
    step_level(name##_kind, DOWN, level, above, prefixes);                                         \
  }                                                                                                \
  static void name##_scan_rows(const void *items, size_t count, size_t length, const void *start,  \
                               void *out) {                                                        \
    scan_rows_in_lanes(name##_kind, items, count, length, start, out);                             \
  }                                                                                                \
  static void name##_reduce_rows(const void *items, size_t rows, size_t length, const void *start, \
                                 void *totals) {                                                   \
    reduce_rows_in_lanes(name##_kind, items, rows, length, start, totals);                         \
  }                                                                                                \
  static const strake_cpu_segment_loops name##_segments = {QUAD,                                   \
                                                           name##_open,                            \
                                                           name##_up,                              \
                                                           name##_down,                            \
                                                           VECTOR_BYTES / (size),                  \
                                                           name##_scan_rows,                       \
                                                           name##_reduce_rows};

#define DEFINE_SEGMENTS_OF_WIDTH(bits)                                      \
  DEFINE_SEGMENT_LOOPS(add_##bits, ADD, (bits) / 8, false, false)           \
  DEFINE_SEGMENT_LOOPS(multiply_##bits, MULTIPLY, (bits) / 8, false, false) \
  DEFINE_SEGMENT_LOOPS(min_i##bits, MIN, (bits) / 8, false, true)           \
  DEFINE_SEGMENT_LOOPS(min_u##bits, MIN, (bits) / 8, false, false)          \
  DEFINE_SEGMENT_LOOPS(max_i##bits, MAX, (bits) / 8, false, true)           \
  DEFINE_SEGMENT_LOOPS(max_u##bits, MAX, (bits) / 8, false, false)          \
  DEFINE_SEGMENT_LOOPS(and_##bits, AND, (bits) / 8, false, false)           \
  DEFINE_SEGMENT_LOOPS(or_##bits, OR, (bits) / 8, false, false)             \
  DEFINE_SEGMENT_LOOPS(xor_##bits, XOR, (bits) / 8, false, false)           \
  DEFINE_SEGMENT_LOOPS(add_f##bits, ADD, (bits) / 8, true, true)            \
  DEFINE_SEGMENT_LOOPS(multiply_f##bits, MULTIPLY, (bits) / 8, true, true)  \
  DEFINE_SEGMENT_LOOPS(min_f##bits, MIN, (bits) / 8, true, true)            \
  DEFINE_SEGMENT_LOOPS(max_f##bits, MAX, (bits) / 8, true, true)

DEFINE_SEGMENTS_OF_WIDTH(32)
DEFINE_SEGMENTS_OF_WIDTH(64)
