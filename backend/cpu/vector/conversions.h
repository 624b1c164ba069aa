/* Conversions between arrays. Five types convert to every type, and each of the others widens
 * exactly to one of the five. */
#include "backend/cpu/vector/vector.h"

/* An in-place conversion reads and writes the same bytes as two types. */
#define DEFINE_CONVERSION(from, to, result)                                          \
  static void convert_##from##_##to(void *output, const void *input, size_t count) { \
    typedef strake_##from __attribute__((may_alias)) source;                         \
    typedef strake_##to __attribute__((may_alias)) target;                           \
    STRAKE_INDEPENDENT                                                               \
    for (size_t i = 0; i < count; i++) {                                             \
      const strake_##from x = ((const source *)input)[i];                            \
      ((target *)output)[i] = (strake_##to)(result);                                 \
    }                                                                                \
  }

#define ASSIGNED(to) STRAKE_CONVERT(strake_##to, x)
#define NARROWED(to) strake_narrow_##to(STRAKE_TO_ODD(x))
#define WIDENED_F16(to) strake_widen_f16(x)
#define WIDENED_BF16(to) strake_widen_bf16(x)

/* clang-format off */
#define TO_EVERY_TYPE(X, FROM, from)                                      \
  X(FROM, from, I8, i8, ASSIGNED)   X(FROM, from, U8, u8, ASSIGNED)       \
  X(FROM, from, I16, i16, ASSIGNED) X(FROM, from, U16, u16, ASSIGNED)     \
  X(FROM, from, I32, i32, ASSIGNED) X(FROM, from, U32, u32, ASSIGNED)     \
  X(FROM, from, I64, i64, ASSIGNED) X(FROM, from, U64, u64, ASSIGNED)     \
  X(FROM, from, F32, f32, ASSIGNED) X(FROM, from, F64, f64, ASSIGNED)     \
  X(FROM, from, F16, f16, NARROWED) X(FROM, from, BF16, bf16, NARROWED)

#define CONVERSIONS(X)                                                    \
  TO_EVERY_TYPE(X, I32, i32)        TO_EVERY_TYPE(X, I64, i64)            \
  TO_EVERY_TYPE(X, U64, u64)        TO_EVERY_TYPE(X, F32, f32)            \
  TO_EVERY_TYPE(X, F64, f64)        X(U32, u32, I64, i64, ASSIGNED)       \
  X(I8, i8, I32, i32, ASSIGNED)     X(U8, u8, I32, i32, ASSIGNED)         \
  X(I16, i16, I32, i32, ASSIGNED)   X(U16, u16, I32, i32, ASSIGNED)       \
  X(F16, f16, F32, f32, WIDENED_F16) X(BF16, bf16, F32, f32, WIDENED_BF16)
/* clang-format on */

#define CONVERSION_FUNCTION(FROM, from, TO, to, RULE) DEFINE_CONVERSION(from, to, RULE(to))
#define CONVERSION_ENTRY(FROM, from, TO, to, RULE) \
  [STRAKE_##FROM][STRAKE_##TO] = convert_##from##_##to,

CONVERSIONS(CONVERSION_FUNCTION)
