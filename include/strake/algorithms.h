/* The algorithms. n = 0 is valid with NULL data. Lists of views have no gaps. An output may be
 * an input with the same address, stride and item size, and fields may interleave; any other
 * overlap that would change the result is refused.
 *
 * `source` is C text: typedefs, constants and functions, with <stdint.h>, <stdbool.h>, <math.h>
 * and <strake/source.h> in scope. The other strings name functions in it. Its names are private and
 * win over libc's, CUDA's and the built-in operators' (`step`, `float2`, `max`). It is the C that
 * C++ also accepts, plus `(name){...}` literals, and it means what it means in C: sqrt takes a
 * double. The same text runs on every backend, compiled once and cached on disk.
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
enum { STRAKE_MAX_KEYS = 4, STRAKE_MAX_CONTEXT = 4 };

/* Limits, the same on every backend. A call past one is UNSUPPORTED. */
enum {
  STRAKE_MAX_RANK = 32,
  STRAKE_MAX_FILL_SIZE = 1 << 20,    /* bytes in one item of a fill */
  STRAKE_MAX_ACCUMULATOR_SIZE = 512, /* bytes in a scan's accumulator, `init` or `total` */
  STRAKE_MAX_KEPT_BYTES = 512,       /* one item of each output of a copy_if, unique or partition */
  STRAKE_MAX_KEY_BYTES = 512,        /* all the keys of one item in a run, or a key under `less` */
  STRAKE_MAX_VALUE_BYTES = 2048,     /* all the strake_value inputs of a call together */
  STRAKE_MAX_SOURCE_LENGTH = 1 << 20, /* bytes in `source`, or in one header */
  STRAKE_MAX_HEADERS = 256,           /* that one source reaches */
  STRAKE_MAX_INCLUDED_BYTES = 4 << 20 /* in the source and those headers together */
};

#define STRAKE_SOURCE(...) #__VA_ARGS__
/* Compiles the text into the program too, so that a struct is written once. */
#define STRAKE_SHARED_SOURCE(name, ...) __VA_ARGS__ static const char name[] = #__VA_ARGS__

/* Lets `source`, or another header, say #include "name", and a call name what it defines. The text
 * is copied, and is in the cache key of the kernels that include it. Errors name the header and its
 * own lines. Defining a name again replaces it for later calls. */
STRAKE_API strake_status strake_header_define(const char *name, const char *text);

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
  const char *equal;   /* with `keys`: bool equal(Key before, Key key), in place of equal bytes */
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
  /* With the built-in "min" or "max" and no `init`: for each total, the index of the first item
   * that gives it, which is the first NaN if there is one. It counts from the start of the row or
   * segment, and is 0 for an empty one. Its integer type holds n - 1, or row_length - 1. `out` is
   * then optional; with neither it nor `map`, `accumulator` defaults to the type of in[0]. */
  strake_view at;
} strake_reduce_args;

/* The least i where when(in...) holds, or else n. It stops early, but `when` may see items past i.
 */
typedef struct strake_find_args {
  size_t n;
  const char *source;
  const char *when; /* NULL: where the last input, of a built-in type, is != 0 */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view at; /* one item, of an integer type that holds n; it may be a strake_result */
  strake_view limit;
} strake_find_args;

/* One total for each run of equal keys, with the bits that an inclusive scan by key gives the run's
 * last item. With in[0] = a value of 1, it is a run-length encoding. It may run in place:
 * out_keys[j] may be keys[j], `out` may be any key, and any output may be one of `in`. */
typedef struct strake_reduce_by_key_args {
  size_t n;
  const char *source;
  const char *map; /* these two, `in`, `init` and `accumulator` are as in a reduction */
  const char *op;
  /* Neighbours are in one run if equal(the earlier's keys..., the later's...). With NULL, they are
   * if all their keys have the same bytes, but for the two zeros of a real type. */
  const char *equal;
  strake_view keys[STRAKE_MAX_KEYS]; /* in memory, or strake_index() */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view init;
  /* Optional, or strake_discard(): the keys of each run's first item, of the same types. */
  strake_view out_keys[STRAKE_MAX_KEYS];
  strake_view out;
  strake_view starts; /* optional, integers: the index of each run's first item */
  strake_type accumulator;
  strake_view count; /* optional, one integer: how many runs there are */
  size_t capacity;   /* these two are as in copy_if */
  bool has_capacity;
  strake_view limit;
} strake_reduce_by_key_args;

/* A transform whose results are packed together, in order. It may run in place. */
typedef struct strake_copy_if_args {
  size_t n;
  const char *source;
  const char *when; /* keeps the items where when(in...) is true. NULL: the last input is != 0 */
  const char *fn;   /* as in a transform, and only for kept items. NULL converts in[j] to out[j] */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view out[STRAKE_MAX_OUTPUTS]; /* optional. Items past the last kept one are left alone */
  size_t capacity;   /* items in each output; 0: n. Any more are counted, but not stored */
  strake_view count; /* optional, one item of an integer type: how many were kept */
  bool has_capacity; /* makes a capacity of 0 mean 0; set it when the capacity is computed */
  strake_view limit;
} strake_copy_if_args;

/* Keeps the first item of each run. Neighbours are in one run if all their keys have the same
 * bytes, or are zeros of a real type. With `equal`, they are if equal(the earlier's keys..., the
 * later's keys...). Items keep their type and bits, and only those that `equal` sees need a
 * `source`. */
typedef struct strake_unique_args {
  size_t n;
  const char *source;
  const char *equal;
  strake_view in[STRAKE_MAX_KEYS]; /* arrays, or strake_index() */
  /* Optional: out[j] gets in[j], and is in place, apart, or strake_discard(). Indices go to any
   * integer type that holds n - 1. Items past the last kept one are left alone. */
  strake_view out[STRAKE_MAX_OUTPUTS];
  size_t key_inputs; /* how many leading inputs are keys; 0: 1 */
  strake_view count; /* optional, one item of an integer type: how many runs there are */
  size_t capacity;   /* these two are as in a copy_if */
  bool has_capacity;
  strake_view limit;
} strake_unique_args;

/* Splits the items in two, and keeps the order within each part. Items move as in strake_unique. */
typedef struct strake_partition_args {
  size_t n;
  const char *source;
  const char *when; /* picks the items where when(in...) is true. NULL: the last input is != 0 */
  strake_view in[STRAKE_MAX_INPUTS];
  /* out[j] gets in[j] of the picked items, and has room for n. It may be in place. */
  strake_view out[STRAKE_MAX_OUTPUTS];
  /* Optional, one for each `out` and of its type: the other items, with room for n. Without it they
   * follow in `out`, which takes a second pass and scratch for n items. */
  strake_view rest[STRAKE_MAX_OUTPUTS];
  strake_view count; /* optional, one item of an integer type: how many were picked */
  strake_view limit;
} strake_partition_args;

/* Stable, in either direction. Reals ascend as: NaNs with the sign bit, -infinity, ..., both zeros
 * as equals, ..., infinity, other NaNs. NaNs of one sign go by their bits, like large numbers. */
typedef struct strake_sort_args {
  size_t n;
  /* Of a built-in type, unless there is a `less`. They may be a field of the values, which sorts
   * structs: the key then moves only with its struct, unless `sorted_keys` asks for a copy. */
  strake_view keys;
  /* Optional: of any type, moved with the keys as raw bytes. strake_index() gives the permutation,
   * in `sorted_values` of any integer type that holds n - 1. strake_position() counts it from the
   * start of each row or segment. */
  strake_view values;
  strake_view sorted_keys;   /* optional: of the same type, or strake_discard(). Else in place */
  strake_view sorted_values; /* likewise */
  bool descending;
  strake_view limit;
  /* With bits > 0, integer keys go by those bits alone, as an unsigned number. */
  uint32_t low_bit, bits;
  bool nans_greatest; /* all NaNs are equal, and greater than infinity, as in NumPy */
  /* Optional: bool less(Key a, Key b, context...) orders keys of any type, and `descending` swaps
   * its arguments. If it is no strict weak order, the sort gives some permutation. */
  const char *source;
  const char *less;
  strake_view context[STRAKE_MAX_CONTEXT]; /* strake_value or strake_pointer */
  /* Optional rows or segments, as in a scan. Each is sorted alone, and items in none are left. */
  size_t row_length;
  strake_view offsets;
  size_t segments;
  int64_t offset_base;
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

/* The first k items of a stable descending sort, or ascending with `smallest`, so ties go to the
 * earlier item. Row or segment s goes to items s * k onward; where it has fewer than k, the rest
 * are left alone. */
typedef struct strake_top_k_args {
  size_t n;
  size_t k;
  strake_view keys;       /* of a built-in type */
  strake_view values;     /* optional, and as in a sort */
  strake_view top_keys;   /* k items for each row or segment, or strake_discard() */
  strake_view top_values; /* likewise */
  bool smallest;
  bool nans_greatest;
  bool unsorted; /* the same items, in input order */
  strake_view limit;
  size_t row_length; /* these four are as in a sort */
  strake_view offsets;
  size_t segments;
  int64_t offset_base;
} strake_top_k_args;

/* What a merge keeps. As in std::set_union, the j-th of equal keys in `a` is matched with the j-th
 * in `b`, and a pair that is kept gives the item of `a`. */
enum {
  STRAKE_MERGE_ALL,
  STRAKE_UNION,
  STRAKE_INTERSECTION,
  STRAKE_DIFFERENCE,
  STRAKE_SYMMETRIC_DIFFERENCE
};

/* Merges two sorted arrays. Of equal keys, those of `a` come first. Unsorted input gives
 * unspecified items, and no access outside the arrays. */
typedef struct strake_merge_args {
  size_t a_n, b_n;
  /* Values are optional, and an intersection or difference needs no `b_values`. */
  strake_view a_keys, a_values, b_keys, b_values;
  /* With room for the most that the operation can keep. Either may be strake_discard(). */
  strake_view keys, values;
  uint32_t keep;     /* from the enum above */
  strake_view count; /* optional, one integer: how many were kept */
  bool descending;   /* these five give the order, as in a sort */
  bool nans_greatest;
  const char *source;
  const char *less;
  strake_view context[STRAKE_MAX_CONTEXT];
} strake_merge_args;

/* For each of n needles: how many of `sorted` come before it, and how many do not come after it. */
typedef struct strake_search_args {
  size_t n;
  /* Of the type of `sorted`. Among integers they may be strake_index(), which is compared by value;
   * `lower` then turns sorted row numbers into CSR offsets. */
  strake_view needles;
  size_t sorted_n;
  strake_view sorted;
  strake_view sorted_limit; /* as `limit`, for sorted_n */
  strake_view lower, upper; /* of integer types that hold sorted_n; either is optional */
  strake_view limit;
  bool descending; /* these five give the order, as in a sort */
  bool nans_greatest;
  const char *source;
  const char *less;
  strake_view context[STRAKE_MAX_CONTEXT];
} strake_search_args;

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

/* out[b] = how many items are in bin b. At most one of these gives an item's bin:
 *   bin        int64_t bin(in...)
 *   edges      the b for which edges[b] <= in[0] < edges[b + 1]
 *   low, high  floor((in[0] - low) * bins / (high - low)) in double, for low <= in[0] < high, and
 *              at most bins - 1. INVALID unless high - low is finite and positive
 *   none       in[0] itself, an integer
 * Items in no bin from 0 to bins - 1, such as NaNs, are not counted. */
typedef struct strake_histogram_args {
  size_t n;
  size_t bins;
  const char *source;
  const char *bin;
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view edges; /* bins + 1 sorted items of in[0]'s type */
  double low, high;
  /* Optional: sums these in place of counting, in the type of `out`. Real sums have the bits of a
   * stable sort of the counted items by bin, and then a reduction by offsets. */
  strake_view weights;
  /* `bins` items, all overwritten, or a strake_result. Counts need an integer type that holds n. */
  strake_view out;
  strake_view limit;
} strake_histogram_args;

STRAKE_API strake_status strake_transform_sized(strake_policy *policy,
                                                const strake_transform_args *args, size_t size);
STRAKE_API strake_status strake_scan_sized(strake_policy *policy, const strake_scan_args *args,
                                           size_t size);

STRAKE_API strake_status strake_reduce_sized(strake_policy *policy, const strake_reduce_args *args,
                                             size_t size);
STRAKE_API strake_status strake_reduce_by_key_sized(strake_policy *policy,
                                                    const strake_reduce_by_key_args *args,
                                                    size_t size);
STRAKE_API strake_status strake_find_sized(strake_policy *policy, const strake_find_args *args,
                                           size_t size);
STRAKE_API strake_status strake_copy_if_sized(strake_policy *policy,
                                              const strake_copy_if_args *args, size_t size);
STRAKE_API strake_status strake_unique_sized(strake_policy *policy, const strake_unique_args *args,
                                             size_t size);
STRAKE_API strake_status strake_partition_sized(strake_policy *policy,
                                                const strake_partition_args *args, size_t size);
STRAKE_API strake_status strake_sort_sized(strake_policy *policy, const strake_sort_args *args,
                                           size_t size);
STRAKE_API strake_status strake_sort_columns_sized(strake_policy *policy,
                                                   const strake_sort_columns_args *args,
                                                   size_t size);
STRAKE_API strake_status strake_top_k_sized(strake_policy *policy, const strake_top_k_args *args,
                                            size_t size);
STRAKE_API strake_status strake_merge_sized(strake_policy *policy, const strake_merge_args *args,
                                            size_t size);
STRAKE_API strake_status strake_search_sized(strake_policy *policy, const strake_search_args *args,
                                             size_t size);
STRAKE_API strake_status strake_adjacent_difference_sized(
    strake_policy *policy, const strake_adjacent_difference_args *args, size_t size);
STRAKE_API strake_status strake_histogram_sized(strake_policy *policy,
                                                const strake_histogram_args *args, size_t size);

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

static inline strake_status strake_reduce_by_key(strake_policy *policy,
                                                 const strake_reduce_by_key_args *args) {
  return strake_reduce_by_key_sized(policy, args, sizeof *args);
}

static inline strake_status strake_find(strake_policy *policy, const strake_find_args *args) {
  return strake_find_sized(policy, args, sizeof *args);
}

static inline strake_status strake_copy_if(strake_policy *policy, const strake_copy_if_args *args) {
  return strake_copy_if_sized(policy, args, sizeof *args);
}

static inline strake_status strake_unique(strake_policy *policy, const strake_unique_args *args) {
  return strake_unique_sized(policy, args, sizeof *args);
}

static inline strake_status strake_partition(strake_policy *policy,
                                             const strake_partition_args *args) {
  return strake_partition_sized(policy, args, sizeof *args);
}

static inline strake_status strake_sort(strake_policy *policy, const strake_sort_args *args) {
  return strake_sort_sized(policy, args, sizeof *args);
}

static inline strake_status strake_sort_columns(strake_policy *policy,
                                                const strake_sort_columns_args *args) {
  return strake_sort_columns_sized(policy, args, sizeof *args);
}

static inline strake_status strake_top_k(strake_policy *policy, const strake_top_k_args *args) {
  return strake_top_k_sized(policy, args, sizeof *args);
}

static inline strake_status strake_merge(strake_policy *policy, const strake_merge_args *args) {
  return strake_merge_sized(policy, args, sizeof *args);
}

static inline strake_status strake_search(strake_policy *policy, const strake_search_args *args) {
  return strake_search_sized(policy, args, sizeof *args);
}

static inline strake_status strake_adjacent_difference(
    strake_policy *policy, const strake_adjacent_difference_args *args) {
  return strake_adjacent_difference_sized(policy, args, sizeof *args);
}

static inline strake_status strake_histogram(strake_policy *policy,
                                             const strake_histogram_args *args) {
  return strake_histogram_sized(policy, args, sizeof *args);
}

#ifdef __cplusplus
}
#endif
#endif
