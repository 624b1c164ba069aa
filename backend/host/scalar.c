#include "backend/host/scalar.h"

#include <string.h>

#include "backend/jit/kernels/numeric.h"
#include "policy/types.h"

#define INTEGER_TYPES(X) \
  X(I8, i8) X(I16, i16) X(I32, i32) X(I64, i64) X(U8, u8) X(U16, u16) X(U32, u32) X(U64, u64)
#define REAL_TYPES(X) X(F32, f32) X(F64, f64)
#define STORAGE_TYPES(X) X(F16, f16) X(BF16, bf16)

#define DEFINE_ACCESS(TYPE, name)                             \
  static inline strake_##name load_##name(const void *from) { \
    strake_##name item;                                       \
    memcpy(&item, from, sizeof item);                         \
    return item;                                              \
  }                                                           \
  static inline void store_##name(void *to, strake_##name item) { memcpy(to, &item, sizeof item); }
INTEGER_TYPES(DEFINE_ACCESS)
REAL_TYPES(DEFINE_ACCESS)
STORAGE_TYPES(DEFINE_ACCESS)

/* Every built-in type widens exactly to one of these four. */
#define CONVERT_CASE(TYPE, name)                                       \
  case STRAKE_##TYPE:                                                  \
    store_##name(to, (strake_##name)STRAKE_CONVERT(strake_##name, x)); \
    break;
#define NARROW_CASE(TYPE, name)                               \
  case STRAKE_##TYPE:                                         \
    store_##name(to, strake_narrow_##name(STRAKE_TO_ODD(x))); \
    break;
#define DEFINE_CONVERT_FROM(name)                                           \
  static void convert_##name(strake_type type, void *to, strake_##name x) { \
    switch (type) {                                                         \
      INTEGER_TYPES(CONVERT_CASE)                                           \
      REAL_TYPES(CONVERT_CASE) STORAGE_TYPES(NARROW_CASE) default : break;  \
    }                                                                       \
  }
DEFINE_CONVERT_FROM(i64)
DEFINE_CONVERT_FROM(u64)
DEFINE_CONVERT_FROM(f32)
DEFINE_CONVERT_FROM(f64)

void strake_scalar_convert(strake_type to_type, void *to, strake_type from_type, const void *from) {
  switch (from_type) {
    case STRAKE_I8: convert_i64(to_type, to, load_i8(from)); break;
    case STRAKE_I16: convert_i64(to_type, to, load_i16(from)); break;
    case STRAKE_I32: convert_i64(to_type, to, load_i32(from)); break;
    case STRAKE_I64: convert_i64(to_type, to, load_i64(from)); break;
    case STRAKE_U8: convert_u64(to_type, to, load_u8(from)); break;
    case STRAKE_U16: convert_u64(to_type, to, load_u16(from)); break;
    case STRAKE_U32: convert_u64(to_type, to, load_u32(from)); break;
    case STRAKE_U64: convert_u64(to_type, to, load_u64(from)); break;
    case STRAKE_F32: convert_f32(to_type, to, load_f32(from)); break;
    case STRAKE_F64: convert_f64(to_type, to, load_f64(from)); break;
    case STRAKE_F16: convert_f32(to_type, to, strake_widen_f16(load_f16(from))); break;
    default: convert_f32(to_type, to, strake_widen_bf16(load_bf16(from))); break;
  }
}

void strake_scalar_read(strake_type type, void *to, strake_view view, size_t i) {
  if (view.kind == STRAKE_VIEW_INDEX)
    convert_u64(type, to, i);
  else
    strake_scalar_convert(type, to, view.type, strake_view_item(view, i));
}

#define ARITHMETIC(X, FAMILY, name) \
  X(FAMILY, name, ADD) X(FAMILY, name, MULTIPLY) X(FAMILY, name, MIN) X(FAMILY, name, MAX)
#define BITWISE(X, FAMILY, name) X(FAMILY, name, AND) X(FAMILY, name, OR) X(FAMILY, name, XOR)

#define COMBINE_IF(FAMILY, name, OP) \
  if (op == STRAKE_OP_##OP)          \
    store_##name(to,                 \
                 STRAKE_##FAMILY##_##OP(strake_##name, load_##name(earlier), load_##name(later)));
#define COMBINE_INTEGERS(TYPE, name) \
  case STRAKE_##TYPE:                \
    ARITHMETIC(COMBINE_IF, INTEGER, name) BITWISE(COMBINE_IF, INTEGER, name) break;
#define COMBINE_REALS(TYPE, name) \
  case STRAKE_##TYPE: ARITHMETIC(COMBINE_IF, TYPE, name) break;

void strake_scalar_combine(strake_operator op, strake_type type, void *to, const void *earlier,
                           const void *later) {
  switch (type) {
    INTEGER_TYPES(COMBINE_INTEGERS)
    REAL_TYPES(COMBINE_REALS)
    default: break;
  }
}

void strake_scalar_identity(strake_operator op, strake_type type, void *to) {
  if (op == STRAKE_OP_MIN || op == STRAKE_OP_MAX)
    convert_f32(type, to, op == STRAKE_OP_MIN ? STRAKE_INFINITY : -STRAKE_INFINITY);
  else
    convert_i64(type, to, op == STRAKE_OP_MULTIPLY ? 1 : op == STRAKE_OP_AND ? -1 : 0);
}
