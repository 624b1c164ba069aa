/* Defines LOOPS, a strake_cpu_loops named LOOPS_NAME, for vectors of VECTOR_BYTES. */
#include "backend/cpu/vector/bins.h"
#include "backend/cpu/vector/bytes.h"
#include "backend/cpu/vector/compress.h"
#include "backend/cpu/vector/contenders.h"
#include "backend/cpu/vector/conversions.h"
#include "backend/cpu/vector/extremes.h"
#include "backend/cpu/vector/heads.h"
#include "backend/cpu/vector/ranks.h"
#include "backend/cpu/vector/segment_table.h"

/* Only min and max care about the sign. */
#define DEFINE_INTEGER_OPERATORS(bits)                               \
  DEFINE_INTEGER_OPERATOR(add_##bits, strake_u##bits, ADD)           \
  DEFINE_INTEGER_OPERATOR(multiply_##bits, strake_u##bits, MULTIPLY) \
  DEFINE_INTEGER_OPERATOR(min_i##bits, strake_i##bits, MIN)          \
  DEFINE_INTEGER_OPERATOR(min_u##bits, strake_u##bits, MIN)          \
  DEFINE_INTEGER_OPERATOR(max_i##bits, strake_i##bits, MAX)          \
  DEFINE_INTEGER_OPERATOR(max_u##bits, strake_u##bits, MAX)          \
  DEFINE_INTEGER_OPERATOR(and_##bits, strake_u##bits, AND)           \
  DEFINE_INTEGER_OPERATOR(or_##bits, strake_u##bits, OR)             \
  DEFINE_INTEGER_OPERATOR(xor_##bits, strake_u##bits, XOR)

#define DEFINE_REAL_OPERATORS(bits)                                         \
  DEFINE_REAL_OPERATOR(add_f##bits, strake_f##bits, F##bits, ADD)           \
  DEFINE_REAL_OPERATOR(multiply_f##bits, strake_f##bits, F##bits, MULTIPLY) \
  DEFINE_REAL_OPERATOR(min_f##bits, strake_f##bits, F##bits, MIN)           \
  DEFINE_REAL_OPERATOR(max_f##bits, strake_f##bits, F##bits, MAX)

DEFINE_INTEGER_OPERATORS(8)
DEFINE_INTEGER_OPERATORS(16)
DEFINE_INTEGER_OPERATORS(32)
DEFINE_INTEGER_OPERATORS(64)
DEFINE_REAL_OPERATORS(32)
DEFINE_REAL_OPERATORS(64)

#if VECTOR_BYTES == 16
#define DIFFERENCES strake_baseline_differences
#else
STRAKE_EVERY_DIFFERENCE(STRAKE_DEFINE_DIFFERENCE)
static const strake_difference_table DIFFERENCES = {
    {STRAKE_EVERY_DIFFERENCE(STRAKE_DIFFERENCE_OF_ARRAYS)}};
#endif

/* In the order of strake_operator. */
#define INTEGER_ROW(sign, bits, end)                                                               \
  {                                                                                                \
    NULL, &add_##bits##end, &multiply_##bits##end, &min_##sign##bits##end, &max_##sign##bits##end, \
        &and_##bits##end, &or_##bits##end, &xor_##bits##end                                        \
  }
#define REAL_ROW(bits, end) \
  { NULL, &add_f##bits##end, &multiply_f##bits##end, &min_f##bits##end, &max_f##bits##end }
#define WIDE_ROWS(end)                                                            \
  [STRAKE_I32] = INTEGER_ROW(i, 32, end), [STRAKE_I64] = INTEGER_ROW(i, 64, end), \
  [STRAKE_U32] = INTEGER_ROW(u, 32, end), [STRAKE_U64] = INTEGER_ROW(u, 64, end), \
  [STRAKE_F32] = REAL_ROW(32, end), [STRAKE_F64] = REAL_ROW(64, end)

const strake_cpu_loops LOOPS = {
    .name = LOOPS_NAME,
    .repeat = repeat,
    .stream_copy = stream_copy,
    .count_marks = count_marks,
    .compress = compress,
    .convert = {CONVERSIONS(CONVERSION_ENTRY)},
    .operators = {[STRAKE_I8] = INTEGER_ROW(i, 8, ),
                  [STRAKE_I16] = INTEGER_ROW(i, 16, ),
                  [STRAKE_U8] = INTEGER_ROW(u, 8, ),
                  [STRAKE_U16] = INTEGER_ROW(u, 16, ),
                  WIDE_ROWS()},
    .sum_floats_in_doubles = sum_floats_in_doubles,
    .segment_loops = {WIDE_ROWS(_segments)},
    .mark_integer_heads = mark_integer_heads,
    .first_extreme = {EXTREME_TYPES(EXTREME_ENTRY)},
    .top_k = {TOP_K_ENTRY(8), TOP_K_ENTRY(16), TOP_K_ENTRY(32), TOP_K_ENTRY(64)},
    .bins = {bin_floats, bin_doubles, bin_words, bin_longs},
    .differences = &DIFFERENCES,
    .sort = {find_bounds, find_digits, find_buckets, find_descents, find_places}};
