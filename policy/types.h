/* What the library needs to know of types and views, beyond the public accessors. */
#ifndef STRAKE_POLICY_TYPES_H
#define STRAKE_POLICY_TYPES_H

#include <stdbool.h>
#include <strake/view.h>

enum { STRAKE_LARGE_TYPE_SIZE = 512 };

/* Whether the process has defined a type of more bytes than that. */
bool strake_has_large_type(void);

static inline bool strake_type_is_builtin(strake_type type) {
  return type >= STRAKE_I8 && type <= STRAKE_BF16;
}

static inline bool strake_type_is_integer(strake_type type) {
  return type >= STRAKE_I8 && type <= STRAKE_U64;
}

static inline bool strake_type_is_signed(strake_type type) {
  return type >= STRAKE_I8 && type <= STRAKE_I64;
}

/* Of an integer type. */
static inline uint64_t strake_type_most(strake_type type) {
  return UINT64_MAX >> (64 - 8 * strake_type_size(type) + strake_type_is_signed(type));
}

/* The type that functions and accumulators see. */
static inline strake_type strake_type_widened(strake_type type) {
  return type == STRAKE_F16 || type == STRAKE_BF16 ? (strake_type)STRAKE_F32 : type;
}

/* Of a real type. Any greater magnitude is a NaN. */
static inline uint64_t strake_infinity_bits(strake_type real) {
  return real == STRAKE_F64   ? 0x7FF0000000000000
         : real == STRAKE_F32 ? 0x7F800000
         : real == STRAKE_F16 ? 0x7C00
                              : 0x7F80;
}

/* Whether the view's items are in the policy's memory. */
static inline bool strake_view_in_memory(strake_view view) {
  return view.kind == STRAKE_VIEW_ARRAY || view.kind == STRAKE_VIEW_STRIDED;
}

/* Whether the view's items depend on the rows or segments of the call. */
static inline bool strake_view_follows_segments(strake_view view) {
  return view.kind == STRAKE_VIEW_SEGMENT || view.kind == STRAKE_VIEW_POSITION;
}

static inline bool strake_any_follows_segments(const strake_view *views, size_t count) {
  for (size_t k = 0; k < count; k++)
    if (strake_view_follows_segments(views[k])) return true;
  return false;
}

/* The address of item i. The view's stride must be set, as it is in a job. */
static inline char *strake_view_item(strake_view view, size_t i) {
  return (char *)view.data + (int64_t)i * view.stride;
}

#endif
