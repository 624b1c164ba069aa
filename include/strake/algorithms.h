/* The algorithms. n = 0 is valid with NULL data. Lists of views have no gaps. An output may be
 * an input with the same address, stride and item size, and fields may interleave; any other
 * overlap that would change the result is refused.
 *
 * `source` is C text: typedefs, constants and functions, with <stdint.h>, <stdbool.h> and
 * <math.h> in scope. The other strings name functions in it. Its names are private and win over
 * libc's, CUDA's and the built-in operators' (`step`, `float2`, `max`). It is the C that C++ also
 * accepts, plus `(name){...}` literals, and it means what it means in C: sqrt takes a double. The
 * same text runs on every backend, compiled once and cached on disk.
 *
 * The library converts values as C assignment does, except that float to integer saturates and
 * turns NaN into 0. Built-in integer operators wrap. Built-in min and max propagate NaN and put
 * -0.0 below +0.0. A struct's padding is unspecified.
 *
 * A `limit` is optional: one integer in the policy's memory, read when the work runs and clamped to
 * [0, n]. The call acts as if that were `n`: items past it are left alone, and no function sees
 * them. `n` still sizes the arrays. So one call's `count` feeds the next with no wait. It may be
 * the call's own `count`, but overlaps no other output. With rows or offsets it is INVALID.
 *
 * Argument structs are zero-initialised and grow only at the end, so the exported functions
 * take their size. That of any release is valid. Unknown, non-zero fields are UNSUPPORTED. */
#ifndef STRAKE_ALGORITHMS_H
#define STRAKE_ALGORITHMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strake/policy.h>
#include <strake/status.h>
#include <strake/view.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STRAKE_MAX_INPUTS = 8, STRAKE_MAX_OUTPUTS = 4, STRAKE_MAX_COLUMNS = 8 };

/* Limits, the same on every backend. A call past one is UNSUPPORTED. */
enum {
  STRAKE_MAX_RANK = 32,
  STRAKE_MAX_FILL_SIZE = 1 << 20,    /* bytes in one item of a fill */
  STRAKE_MAX_ACCUMULATOR_SIZE = 512, /* bytes in a scan's accumulator, `init` or `total` */
  STRAKE_MAX_KEPT_BYTES = 512,       /* one item of each output of a copy_if, together */
  STRAKE_MAX_VALUE_BYTES = 2048,     /* all the strake_value inputs of a call together */
  STRAKE_MAX_SOURCE_LENGTH = 1 << 20
};

#define STRAKE_SOURCE(...) #__VA_ARGS__
/* Compiles the text into the program too, so that a struct is written once. */
#define STRAKE_SHARED_SOURCE(name, ...) __VA_ARGS__ static const char name[] = #__VA_ARGS__

/* Stores the `size` bytes at host address `value` in every item, bit for bit. */
STRAKE_API strake_status strake_fill_n(strake_policy *policy, void *first, size_t n,
                                       const void *value, size_t size);
STRAKE_API strake_status strake_fill(strake_policy *policy, void *first, void *last,
                                     const void *value, size_t size);

/* The same over a strided array of 0 to 32 dimensions. Strides are in bytes, of any sign or
 * order. Gaps stay untouched. */
STRAKE_API strake_status strake_fill_nd(strake_policy *policy, void *first, size_t rank,
                                        const size_t *extents, const int64_t *strides,
                                        const void *value, size_t size);

typedef struct strake_transform_args {
  size_t n;
  const char *source;
  /* out = fn(in...). With several outputs, void fn(in..., &out...). With none, void fn(in...): a
   * parallel for. NULL converts in[0]. */
  const char *fn;
  const char *when; /* optional: items where when(in...) is false are left alone */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view out[STRAKE_MAX_OUTPUTS];
  strake_view limit;
  /* Optional rows or segments, as in a scan, for strake_segment() and strake_position(). Items in
   * no segment are left alone, and no function sees them. The work is shared out by item. Even with
   * wrong offsets, a segment's number is below `segments` and a position is at most i. */
  size_t row_length;
  strake_view offsets;
  size_t segments;
  int64_t offset_base;
} strake_transform_args;

typedef struct strake_scan_args {
  size_t n;
  const char *source;
  const char *map;   /* optional: the item scanned is map(in...), else in[0] */
  size_t map_inputs; /* how many leading inputs `map` takes; 0: all */
  /* op(earlier, later): associative, and nothing more is assumed. Built in: "+" (also NULL), "*",
   * "min", "max", "&", "|", "^". */
  const char *op;
  const char *finish; /* optional: out = finish(prefix, in...); void if there is no `out` */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view out; /* optional */
  /* Optional, one item. Where an empty prefix must be stored without it, a built-in op stores its
   * identity (never combined), and any other is INVALID. */
  strake_view init;
  /* Optional: init and all items combined, without `finish`. One item, which may be `init`; or one
   * for each row or `offsets` segment. INVALID with `keys`. */
  strake_view total;
  strake_type accumulator; /* 0: the type of `out`. Required with `finish`, or with no `out`. */
  bool exclusive;
  /* At most one way to restart the scan, from `init` each time: */
  size_t row_length; /* every row_length items; the last row may be short */
  strake_view keys;  /* where a key's bytes differ from the one before; apart from `out` */
  /* At each of `segments` + 1 integers that, less `offset_base`, never fall and lie in [0, n].
   * Items before the first and from the last on are left alone, and no function sees them. Any
   * other offsets give unspecified values, but no access outside the arrays. */
  strake_view offsets;
  size_t segments;
  strake_view limit;   /* it may be 0, so a `total` under a user's `op` then needs `init` */
  int64_t offset_base; /* the offset of item 0: 1 in Fortran */
} strake_scan_args;

/* A scan that keeps only its total, with the same bits. */
typedef struct strake_reduce_args {
  size_t n;
  const char *source;
  const char *map;
  const char *op;
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view
      out; /* one item, or one for each row or segment; strake_result puts them on the host */
  strake_view init;
  strake_type accumulator; /* 0: the type of `out` */
  size_t row_length;
  strake_view offsets;
  size_t segments;
  strake_view limit;
  int64_t offset_base;
} strake_reduce_args;

/* A transform whose results are packed together, in order. It may run in place. */
typedef struct strake_copy_if_args {
  size_t n;
  const char *source;
  const char *when; /* keeps the items where when(in...) is true */
  const char *fn;   /* as in a transform, and called only for kept items. NULL converts in[0] */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view out[STRAKE_MAX_OUTPUTS]; /* optional. Items past the last kept one are left alone */
  size_t capacity;   /* items in each output; 0: n. Any more are counted, but not stored */
  strake_view count; /* optional, one item of an integer type: how many were kept */
  bool has_capacity; /* makes a capacity of 0 mean 0; set it when the capacity is computed */
  strake_view limit;
} strake_copy_if_args;

/* Stable, in either direction. Reals ascend as: NaNs with the sign bit, -infinity, ..., both zeros
 * as equals, ..., infinity, other NaNs. NaNs of one sign go by their bits, like large numbers. */
typedef struct strake_sort_args {
  size_t n;
  /* Of a built-in type. They may be a field of the values, which sorts structs: the key then moves
   * only with its struct, unless `sorted_keys` asks for a copy. */
  strake_view keys;
  /* Optional: of any type, moved with the keys as raw bytes. strake_index() gives the permutation,
   * in `sorted_values` of any integer type that holds n - 1. */
  strake_view values;
  strake_view sorted_keys;   /* optional: of the same type, or strake_discard(). Else in place */
  strake_view sorted_values; /* likewise */
  bool descending;
  strake_view limit;
  /* With bits > 0, integer keys go by those bits alone, as an unsigned number. */
  uint32_t low_bit, bits;
  bool nans_greatest; /* all NaNs are equal, and greater than infinity, as in NumPy */
} strake_sort_args;

/* Sorts the rows of a table, stably. Keys go as in strake_sort, and other columns are of any type.
 */
typedef struct strake_sort_columns_args {
  size_t n;
  strake_view in[STRAKE_MAX_COLUMNS]; /* the last may be strake_index(), after at least one other */
  /* One for each input: in place, apart, or strake_discard(). With none, all are in place. */
  strake_view out[STRAKE_MAX_COLUMNS];
  size_t key_inputs; /* how many leading inputs are keys, the most significant first; 0: 1 */
  bool descending[STRAKE_MAX_COLUMNS]; /* for each key */
  bool nans_greatest;
  strake_view limit;
} strake_sort_columns_args;

/* out[0] = in[0], and out[i] = op(in[i], in[i - 1]). Items first convert to the type of `out`. It
 * may run in place. That, or a conversion, takes a second pass and scratch for n items. */
typedef struct strake_adjacent_difference_args {
  size_t n;
  const char *source;
  const char *op; /* as in a scan, but it need not be associative, and NULL or "-" subtracts */
  strake_view in;
  strake_view out;
  strake_view limit;
} strake_adjacent_difference_args;

STRAKE_API strake_status strake_transform_sized(strake_policy *policy,
                                                const strake_transform_args *args, size_t size);
STRAKE_API strake_status strake_scan_sized(strake_policy *policy, const strake_scan_args *args,
                                           size_t size);

STRAKE_API strake_status strake_reduce_sized(strake_policy *policy, const strake_reduce_args *args,
                                             size_t size);
STRAKE_API strake_status strake_copy_if_sized(strake_policy *policy,
                                              const strake_copy_if_args *args, size_t size);
STRAKE_API strake_status strake_sort_sized(strake_policy *policy, const strake_sort_args *args,
                                           size_t size);
STRAKE_API strake_status strake_sort_columns_sized(strake_policy *policy,
                                                   const strake_sort_columns_args *args,
                                                   size_t size);
STRAKE_API strake_status strake_adjacent_difference_sized(
    strake_policy *policy, const strake_adjacent_difference_args *args, size_t size);

static inline strake_status strake_transform(strake_policy *policy,
                                             const strake_transform_args *args) {
  return strake_transform_sized(policy, args, sizeof *args);
}

static inline strake_status strake_scan(strake_policy *policy, const strake_scan_args *args) {
  return strake_scan_sized(policy, args, sizeof *args);
}

static inline strake_status strake_reduce(strake_policy *policy, const strake_reduce_args *args) {
  return strake_reduce_sized(policy, args, sizeof *args);
}

static inline strake_status strake_copy_if(strake_policy *policy, const strake_copy_if_args *args) {
  return strake_copy_if_sized(policy, args, sizeof *args);
}

static inline strake_status strake_sort(strake_policy *policy, const strake_sort_args *args) {
  return strake_sort_sized(policy, args, sizeof *args);
}

static inline strake_status strake_sort_columns(strake_policy *policy,
                                                const strake_sort_columns_args *args) {
  return strake_sort_columns_sized(policy, args, sizeof *args);
}

static inline strake_status strake_adjacent_difference(
    strake_policy *policy, const strake_adjacent_difference_args *args) {
  return strake_adjacent_difference_sized(policy, args, sizeof *args);
}

#ifdef __cplusplus
}
#endif
#endif
