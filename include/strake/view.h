/* Types and views: what an algorithm reads and writes. */
#ifndef STRAKE_VIEW_H
#define STRAKE_VIEW_H

#include <stddef.h>
#include <stdint.h>
#include <strake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t strake_type;
enum {
  STRAKE_I8 = 1,
  STRAKE_I16,
  STRAKE_I32,
  STRAKE_I64,
  STRAKE_U8,
  STRAKE_U16,
  STRAKE_U32,
  STRAKE_U64,
  STRAKE_F32,
  STRAKE_F64,
  STRAKE_F16, /* this and BF16 are storage types: functions and accumulators see float */
  STRAKE_BF16
};

enum { STRAKE_MAX_TYPE_SIZE = 4096, STRAKE_MAX_TYPE_ALIGN = 128 };

/* Names a typedef that `source` will define. The layout is checked when it compiles. The same
 * three arguments always give the same type, which lasts as long as the process. */
STRAKE_API strake_status strake_type_define(const char *name, size_t size, size_t align,
                                            strake_type *type);

/* NULL or 0 for an unknown type. The built-in types are named "i8" to "bf16". */
STRAKE_API const char *strake_type_name(strake_type type);
STRAKE_API size_t strake_type_size(strake_type type);
STRAKE_API size_t strake_type_align(strake_type type);

enum {
  STRAKE_VIEW_NONE,
  STRAKE_VIEW_ARRAY,
  STRAKE_VIEW_STRIDED,
  STRAKE_VIEW_VALUE,
  STRAKE_VIEW_RESULT,
  STRAKE_VIEW_INDEX,
  STRAKE_VIEW_POINTER,
  STRAKE_VIEW_DISCARD,
  STRAKE_VIEW_SEGMENT,
  STRAKE_VIEW_POSITION
};

/* Items need only their type's own alignment. */
typedef struct strake_view {
  void *data;
  int64_t stride;
  strake_type type;
  uint32_t kind;
} strake_view;

/* Item i is data[i]. */
STRAKE_API strake_view strake_array(strake_type type, const void *data);

/* Item i is `stride` bytes after item i - 1: a struct's field, a column, a reversal, or with 0
 * one item in the policy's memory. */
STRAKE_API strake_view strake_strided(strake_type type, const void *data, int64_t stride);

/* One host value, read during the call and never compiled in. */
STRAKE_API strake_view strake_value(strake_type type, const void *value);

/* Host memory to receive a count, or a total for each row or segment. The call waits for it. */
STRAKE_API strake_view strake_result(strake_type type, void *value);

/* Item i is i, a uint64_t. */
STRAKE_API strake_view strake_index(void);

/* Inputs of a transform: the number of the row or segment that holds item i, and i's distance from
 * its start, as uint64_t. With no rows or offsets they are 0 and i. strake_position() may also be
 * the `values` of a sort or a top-k. */
STRAKE_API strake_view strake_segment(void);
STRAKE_API strake_view strake_position(void);

/* Every item is the pointer itself, a T *, for functions that gather, scatter or look up. What
 * they do with it is unchecked. */
STRAKE_API strake_view strake_pointer(strake_type type, const void *data);

/* Stands for an unwanted output of items that are only moved, as by a sort or a partition. */
STRAKE_API strake_view strake_discard(void);

#ifdef __cplusplus
}
#endif
#endif
