/* Loops for adjacent differences. Those of built-in operators are compiled for each vector width.
 */
#ifndef STRAKE_HOST_DIFFERENCE_LOOPS_H
#define STRAKE_HOST_DIFFERENCE_LOOPS_H

#include <strake/backend.h>

#include "backend/jit/kernels/numeric.h"

/* For items from `first`, which is above 0, up to `end`. */
typedef void strake_difference_loop(strake_view in, strake_view out, size_t first, size_t end);

/* By built-in type and operator. */
typedef struct strake_difference_table {
  strake_difference_loop *loops[STRAKE_BF16 + 1][STRAKE_OP_SUBTRACT + 1];
} strake_difference_table;

#define STRAKE_REAL_DIFFERENCES(X, ...) \
  X(ADD, __VA_ARGS__)                   \
  X(SUBTRACT, __VA_ARGS__) X(MULTIPLY, __VA_ARGS__) X(MIN, __VA_ARGS__) X(MAX, __VA_ARGS__)
#define STRAKE_INTEGER_DIFFERENCES(X, ...) \
  STRAKE_REAL_DIFFERENCES(X, __VA_ARGS__) X(AND, __VA_ARGS__) X(OR, __VA_ARGS__) X(XOR, __VA_ARGS__)

/* X(OP, TYPE, its name, its operators' family, and how it is loaded and stored) */
// clang-format off
#define STRAKE_EVERY_DIFFERENCE(X)                                                \
  STRAKE_INTEGER_DIFFERENCES(X, I8, i8, INTEGER, , )                              \
  STRAKE_INTEGER_DIFFERENCES(X, U8, u8, INTEGER, , )                              \
  STRAKE_INTEGER_DIFFERENCES(X, I16, i16, INTEGER, , )                            \
  STRAKE_INTEGER_DIFFERENCES(X, U16, u16, INTEGER, , )                            \
  STRAKE_INTEGER_DIFFERENCES(X, I32, i32, INTEGER, , )                            \
  STRAKE_INTEGER_DIFFERENCES(X, U32, u32, INTEGER, , )                            \
  STRAKE_INTEGER_DIFFERENCES(X, I64, i64, INTEGER, , )                            \
  STRAKE_INTEGER_DIFFERENCES(X, U64, u64, INTEGER, , )                            \
  STRAKE_REAL_DIFFERENCES(X, F32, f32, F32, , )                                   \
  STRAKE_REAL_DIFFERENCES(X, F64, f64, F64, , )                                   \
  STRAKE_REAL_DIFFERENCES(X, F16, f16, F32, strake_widen_f16, strake_narrow_f16)  \
  STRAKE_REAL_DIFFERENCES(X, BF16, bf16, F32, strake_widen_bf16, strake_narrow_bf16)
// clang-format on

/* An X that defines OP_name_by, for any strides, and OP_name_of_arrays, a strake_difference_loop
 * of which the compiler makes a vector loop. */
// NOLINTBEGIN(bugprone-macro-parentheses): load and store are functions or nothing
#define STRAKE_DEFINE_DIFFERENCE(OP, TYPE, name, FAMILY, load, store)                              \
  static inline void OP##_##name##_by(const char *restrict in, int64_t in_stride,                  \
                                      char *restrict out, int64_t out_stride, int64_t first,       \
                                      int64_t end) {                                               \
    typedef strake_##name item;                                                                    \
    for (int64_t i = first; i < end; i++)                                                          \
      *(item *)(out + i * out_stride) =                                                            \
          store(STRAKE_##FAMILY##_##OP(item, load(*(const item *)(in + i * in_stride)),            \
                                       load(*(const item *)(in + (i - 1) * in_stride))));          \
  }                                                                                                \
  static void OP##_##name##_of_arrays(strake_view in, strake_view out, size_t first, size_t end) { \
    const int64_t size = sizeof(strake_##name);                                                    \
    OP##_##name##_by(in.data, size, out.data, size, (int64_t)first, (int64_t)end);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

/* An X that lists the latter in a strake_difference_table. */
#define STRAKE_DIFFERENCE_OF_ARRAYS(OP, TYPE, name, ...) \
  [STRAKE_##TYPE][STRAKE_OP_##OP] = OP##_##name##_of_arrays,

#endif
