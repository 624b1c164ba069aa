/* What a backend implements. The library checks and normalises a call's arguments into a job, and
 * hands the job to a slot of the policy's vtable. A job and all it points to on the host last
 * only until the slot returns.
 *
 * The vtable and the jobs grow only at the end. Work that an older backend would get wrong comes
 * through a new slot, or through a field that is zero unless the backend declares its feature. */
#ifndef STRAKE_BACKEND_H
#define STRAKE_BACKEND_H

#include <strake/strake.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a backend declares that it honours. */
enum {
  STRAKE_FEATURE_LIMIT = 1 << 0,        /* a job's `limit` */
  STRAKE_FEATURE_OFFSET_RANGE = 1 << 1, /* `offset_base`, and offsets that do not span 0 to n */
  STRAKE_FEATURE_SORT_FORMS = 1 << 2,   /* see strake_sort_job */
  STRAKE_FEATURE_EQUAL = 1 << 3,        /* `equal` in a scan by key */
  STRAKE_FEATURE_LARGE_K = 1 << 4,      /* see strake_top_k_job */
};

/* Fills runs of `run_bytes` adjacent bytes, each with whole repeats of the pattern. Run
 * (i[0], ..., i[rank - 1]) starts at first + the sum of i[d] * strides[d]; rank 0 is one run.
 * Never empty. Runs overlap only where they agree on the bytes. */
typedef struct strake_fill_job {
  void *first;         /* the lowest address */
  size_t span_bytes;   /* from `first` to the end of the last run */
  const void *pattern; /* on the host, outside the span */
  size_t pattern_size; /* the value's shortest repeating unit: 1 for a zero double */
  size_t run_bytes;
  size_t rank;
  size_t extents[STRAKE_MAX_RANK]; /* each at least 2 */
  size_t strides[STRAKE_MAX_RANK]; /* positive, smallest first */
} strake_fill_job;

/* In the jobs below, views have known types, are aligned, and do not overlap in any way that
 * matters. A view of adjacent items is always an ARRAY, and has its `stride` set. A VALUE points
 * to a private, aligned copy. Function names are identifiers. `source` is NULL exactly when the
 * job has only built-in types and operators. A `limit` is NONE, or an ARRAY of one integer that
 * overlaps no output; the backend reads it in stream order and clamps it to [0, n]. */

/* Never empty. */
typedef struct strake_transform_job {
  size_t n;
  const char *source;
  const char *fn; /* NULL: one output, converted from in[0] */
  const char *when;
  size_t inputs;
  size_t outputs;
  strake_view in[STRAKE_MAX_INPUTS];   /* ARRAY, STRIDED, VALUE, INDEX or POINTER */
  strake_view out[STRAKE_MAX_OUTPUTS]; /* ARRAY or STRIDED */
  strake_view limit;
} strake_transform_job;

/* Exactly one of row_length and offsets is set. The transform has no limit, and its inputs may also
 * be SEGMENT or POSITION. */
typedef struct strake_segmented_transform_job {
  size_t row_length;   /* at most n */
  strake_view offsets; /* ARRAY or STRIDED, of an integer type; its values are unchecked */
  size_t segments;     /* rows, or segments between offsets: at least 1 */
  int64_t offset_base;
  strake_transform_job transform;
} strake_segmented_transform_job;

typedef enum strake_operator {
  STRAKE_OP_USER,
  STRAKE_OP_ADD,
  STRAKE_OP_MULTIPLY,
  STRAKE_OP_MIN,
  STRAKE_OP_MAX,
  STRAKE_OP_AND,
  STRAKE_OP_OR,
  STRAKE_OP_XOR,
  STRAKE_OP_SUBTRACT /* never in a scan */
} strake_operator;

/* n is 0 only when there is a total to store; the job is then exclusive. With neither `out` nor
 * `finish` it is a reduction, and is otherwise inclusive. */
typedef struct strake_scan_job {
  size_t n;
  const char *source;
  const char *map;
  const char *user_op; /* set exactly when `op` is STRAKE_OP_USER */
  const char *finish;
  size_t inputs;
  size_t map_inputs; /* the leading inputs that make an item: 1 without `map` */
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view out;         /* NONE, ARRAY or STRIDED */
  strake_view init;        /* NONE, VALUE or ARRAY */
  strake_view total;       /* NONE, RESULT or ARRAY; may be `init` */
  strake_type accumulator; /* never F16 or BF16, and built in if `op` is */
  strake_operator op;
  bool exclusive;
  strake_view limit;   /* never with rows or offsets */
  int64_t offset_base; /* of the segmented job that ends in this one */
  const char *equal;   /* for that job's keys, whose types then matter */
} strake_scan_job;

/* Exactly one of row_length, keys and offsets is set. scan.total is NONE, or an ARRAY or STRIDED
 * view of `segments` items that overlaps nothing. scan.n is 0 only with offsets and a total. */
typedef struct strake_segmented_job {
  size_t row_length;   /* at most n */
  strake_view keys;    /* ARRAY or STRIDED; only its type's size and alignment matter */
  strake_view offsets; /* ARRAY or STRIDED, of an integer type; its values are unchecked */
  size_t segments;     /* rows, or segments between offsets: at least 1. 0 with keys */
  strake_scan_job scan;
} strake_segmented_job;

/* scan.total gets the runs' totals. The scan is inclusive, with no `out` or `finish`, and its n is
 * 0 only when there is a count to store. Outputs are NONE, or ARRAY or STRIDED views of `capacity`
 * items, in place as strake_reduce_by_key_args allows. A key's type needs `source` only with
 * `equal`. */
typedef struct strake_reduce_by_key_job {
  size_t key_count;
  strake_view keys[STRAKE_MAX_KEYS];     /* ARRAY, STRIDED or INDEX */
  strake_view out_keys[STRAKE_MAX_KEYS]; /* each of its key's type, or an integer for the INDEX */
  strake_view starts;
  size_t capacity;   /* at most n */
  strake_view count; /* NONE, RESULT or ARRAY, of an integer type that holds n */
  strake_scan_job scan;
} strake_reduce_by_key_job;

/* A reduction by MIN or MAX with no `init`, and the index of the first item that gives each total.
 * It is whole if `segments` is 0, and else by rows or offsets. scan.total may be NONE. */
typedef struct strake_locate_job {
  strake_view at; /* integers, with the kinds and count that a total may have; overlaps nothing */
  strake_segmented_job reduction;
} strake_locate_job;

/* `items` has no `fn` and no outputs, and its n may be 0. Without `when` it has one input, which is
 * of a built-in type and no POINTER, and is compared with 0. */
typedef struct strake_find_job {
  strake_view at; /* RESULT or ARRAY, of an integer type that holds n */
  strake_transform_job items;
} strake_find_job;

/* transform.when is set. transform.n is 0 only when there is a count to store. An output may be an
 * input with the same address, stride and item size. */
typedef struct strake_copy_if_job {
  size_t capacity;   /* at most n */
  strake_view count; /* NONE, RESULT or ARRAY, of an integer type that holds n */
  strake_transform_job transform;
} strake_copy_if_job;

/* A copy_if with more forms. Without items.when, it keeps the first item of each run of keys, or
 * with no keys the items whose last input, of a built-in type, is != 0. `source` may be NULL with
 * a user's type that no function sees. With keys, an output is in place only over its own input. */
typedef struct strake_select_job {
  size_t capacity; /* at most n, and n with `rest` */
  strake_view count;
  size_t keys;       /* leading inputs: ARRAY, STRIDED or INDEX */
  const char *equal; /* NULL: keys go by their bytes, but for the two zeros of a real type */
  /* In place of items.fn, output k is input from[k], converted only if their types differ. */
  bool moves;
  size_t from[STRAKE_MAX_OUTPUTS];
  /* NONE, or with `moves` one for each output and of its type, for the items that are not kept.
   * Then either of the two may have NULL data, if it is not wanted. */
  strake_view rest[STRAKE_MAX_OUTPUTS];
  bool appends_rest; /* `rest` is temporary, and is then copied to follow the kept items */
  strake_transform_job items;
} strake_select_job;

/* An order of keys. With `less` they go by less(a, b, context...), which may be no strict weak
 * order, and have at most STRAKE_MAX_KEY_BYTES. Without it they are of a built-in type and go as in
 * strake_sort_args. `source` is set exactly when `less` is. Jobs hold this, so it never grows. */
typedef struct strake_order {
  strake_type key_type;
  bool descending;    /* swaps the two keys of every comparison */
  bool nans_greatest; /* only for real keys without `less` */
  const char *source;
  const char *less;
  size_t contexts;
  strake_view context[STRAKE_MAX_CONTEXT]; /* VALUE or POINTER */
} strake_order;

/* Never empty. Each pair of arrays is either the same or apart. The fields after `limit`, and a
 * NULL `sorted_keys`, come with STRAKE_FEATURE_SORT_FORMS. */
typedef struct strake_sort_job {
  size_t n;
  strake_type key_type;
  const void *keys;
  void *sorted_keys; /* may be NULL if there are values: the keys are then only read */
  size_t value_size; /* 0: no values */
  size_t value_align;
  const void *values;
  void *sorted_values;
  bool descending;
  strake_view limit;
  /* bits > 0: integer keys go by those bits alone, as unsigned. The whole key still moves. */
  uint32_t low_bit, bits;
  bool nans_greatest; /* all NaNs are equal, and greater than infinity; their bits are kept */
  /* `values` is NULL, and value i is i as an unsigned integer of value_size 4 or 8. */
  bool values_are_indices;
} strake_sort_job;

/* Sorts each row or segment alone. Never empty. Exactly one of row_length and offsets is set, and a
 * whole sort by `less` is one row. An output is its own input, or is apart from it. */
typedef struct strake_segmented_sort_job {
  size_t n;
  strake_order order;
  uint32_t low_bit, bits;    /* as in strake_sort_job */
  strake_view keys;          /* ARRAY or STRIDED */
  strake_view sorted_keys;   /* likewise, or NONE if there are values */
  strake_view values;        /* NONE, ARRAY, STRIDED, INDEX or POSITION */
  strake_view sorted_values; /* in memory exactly when there are values */
  /* Whether each item of that input lies inside the same item of either output. */
  bool overwrites_keys, overwrites_values;
  strake_view limit;   /* only with one row */
  size_t row_length;   /* at most n */
  strake_view offsets; /* ARRAY or STRIDED. If they fall or leave [0, n], nothing is written */
  size_t segments;     /* rows, or segments between offsets: at least 1 */
  int64_t offset_base;
} strake_segmented_sort_job;

/* to[i] = from[indices[i]], as raw bytes. */
typedef struct strake_gather_column {
  strake_view from;    /* ARRAY or STRIDED, of the type of `to`; or INDEX, if that is an integer */
  strake_view to;      /* ARRAY or STRIDED, and apart from all the job's other views */
  strake_view indices; /* NONE for i itself, or a temporary ARRAY of u32 or u64, each below n */
  const char *from_name, *to_name; /* for errors */
} strake_gather_column;

/* A step of other algorithms. Never empty. */
typedef struct strake_gather_job {
  size_t n;
  size_t columns;
  strake_gather_column column[STRAKE_MAX_COLUMNS];
  strake_view limit;
} strake_gather_job;

/* Never empty. `in` and `out` are ARRAY or STRIDED, of one type, and apart. */
typedef struct strake_adjacent_difference_job {
  size_t n;
  const char *source;
  const char *user_op; /* set exactly when `op` is STRAKE_OP_USER */
  strake_operator op;  /* f16 and bf16 items are its operands as floats */
  strake_view in;
  strake_view out;
  strake_view limit;
} strake_adjacent_difference_job;

/* Neither n nor bins is 0. An item's bin comes from `bin` if that is set, else from `edges` if they
 * are, else from the range if low < high, and else is in[0]. Without `bin` there is one input, of a
 * built-in type. Outputs are apart from all other views. */
typedef struct strake_histogram_job {
  size_t n;
  size_t bins;
  const char *source;
  const char *bin;
  size_t inputs;
  strake_view in[STRAKE_MAX_INPUTS];
  strake_view edges; /* NONE, ARRAY or STRIDED; their order is unchecked */
  double low, high;
  strake_view weights; /* NONE, ARRAY or STRIDED, of an integer type. Sums wrap */
  strake_view out;     /* ARRAY or STRIDED, of 4- or 8-byte integers */
  /* NONE, or in place of `weights` and `out` a temporary ARRAY of unsigned integers that hold
   * `bins`. It gets each item's bin, or `bins` for an item in none. */
  strake_view item_bins;
  strake_view limit;
} strake_histogram_job;

/* The greatest k that a backend selects by itself. With STRAKE_FEATURE_LARGE_K it is the second,
 * where segments are long. */
enum { STRAKE_MAX_SELECTED = 2048, STRAKE_MAX_LARGE_K = 32768 };

/* Never empty. A whole array is one segment. Outputs are apart from all other views. */
typedef struct strake_top_k_job {
  size_t n;
  size_t k;           /* at most n and any row_length; without `chosen`, limited as above */
  size_t pitch;       /* the caller's k: segment s goes to items s * pitch onward */
  size_t outputs;     /* items in each output */
  strake_view keys;   /* ARRAY or STRIDED */
  strake_view values; /* also INDEX or POSITION; NONE exactly when top_values is */
  strake_view top_keys, top_values; /* NONE, ARRAY or STRIDED */
  bool smallest, nans_greatest, unsorted;
  strake_view limit; /* only with one segment and no offsets */
  size_t row_length; /* below n; these four are otherwise as in a segmented transform */
  strake_view offsets;
  size_t segments;
  int64_t offset_base;
  /* NONE, or a temporary ARRAY of u32 or u64: the unchecked positions of the items to store. A
   * segment's start where its keys do, or at s * k if they are in rows. */
  strake_view chosen;
  bool chosen_are_in_rows;
} strake_top_k_job;

/* Keys and outputs are ARRAY or STRIDED, and outputs are apart from all other views. Whether the
 * inputs are sorted is unchecked. `capacity` is 0 only when there is a count to store. */
typedef struct strake_merge_job {
  size_t a_n, b_n;
  size_t capacity; /* the most that sorted input can keep; no more is stored, or counted */
  strake_view a_keys, b_keys;
  strake_view a_values, b_values; /* may be INDEX, if `values` are integers; NONE if not needed */
  strake_view keys, values;       /* either may be NONE */
  strake_view count; /* NONE, RESULT or ARRAY, of an integer type that holds capacity */
  uint32_t keep;
  strake_order order;
} strake_merge_job;

/* n is not 0. Views are ARRAY or STRIDED, and outputs are apart from all other views. */
typedef struct strake_search_job {
  size_t n, sorted_n;
  strake_view needles;      /* may be INDEX, among integer keys with no `less` */
  strake_view sorted;       /* its order is unchecked */
  strake_view lower, upper; /* of integer types that hold sorted_n; one may be NONE */
  strake_view limit, sorted_limit;
  strake_order order;
} strake_search_job;

/* One comma-separated part of a spec: "cuda:1,word=8" has {"", "1"} and {"word", "8"}. */
typedef struct strake_option {
  const char *key;
  const char *value;
} strake_option;

/* `size`, `name`, `open` and `close` are required. A call whose slot is NULL, or lies past `size`,
 * is UNSUPPORTED; without `sync`, the other slots must finish their work before they return. */
typedef struct strake_backend {
  size_t size; /* sizeof(strake_backend) as the backend was compiled */
  const char *name;
  strake_status (*open)(const strake_option *options, size_t count, strake_policy **policy);
  void (*close)(strake_policy *policy);
  strake_status (*on)(const strake_policy *parent, void *stream, strake_policy **policy);
  strake_status (*sync)(strake_policy *policy);
  strake_status (*alloc)(strake_policy *policy, size_t bytes, void **memory);
  strake_status (*free)(strake_policy *policy, void *memory);
  strake_status (*copy)(strake_policy *policy, void *to, const void *from, size_t bytes);
  strake_status (*fill)(strake_policy *policy, const strake_fill_job *job);
  strake_status (*transform)(strake_policy *policy, const strake_transform_job *job);
  strake_status (*scan)(strake_policy *policy, const strake_scan_job *job);
  strake_status (*segmented_scan)(strake_policy *policy, const strake_segmented_job *job);
  strake_status (*copy_if)(strake_policy *policy, const strake_copy_if_job *job);
  strake_status (*sort)(strake_policy *policy, const strake_sort_job *job);
  /* A policy whose slots do all that `policy`'s would to get ready, and run and write nothing. */
  strake_status (*warm_up)(strake_policy *policy, strake_policy **warm_up);

  uint64_t features; /* STRAKE_FEATURE_* */
  /* Without these two, `alloc` and `free` serve. */
  strake_status (*alloc_async)(strake_policy *policy, size_t bytes, void **memory);
  strake_status (*free_async)(strake_policy *policy, void *memory);
  /* Temporaries for the steps of one call: in stream order, and legal in a capture. They go back in
   * the reverse order, before that call returns. Without these two, the two above serve. */
  strake_status (*borrow)(strake_policy *policy, size_t bytes, void **memory);
  void (*give_back)(strake_policy *policy, void *memory, size_t bytes);
  strake_status (*trim)(strake_policy *policy); /* without it, a trim only waits */
  strake_status (*with_allocator)(const strake_policy *parent, const strake_allocator *allocator,
                                  strake_policy **policy);
  /* Optional. INVALID, naming the argument, unless the host can read a VALUE, or a RESULT could be
   * delivered now. The slots check the RESULT views in their own jobs. */
  strake_status (*check_host)(strake_policy *policy, const char *name, strake_view view);
  strake_status (*adjacent_difference)(strake_policy *policy,
                                       const strake_adjacent_difference_job *job);
  strake_status (*gather)(strake_policy *policy, const strake_gather_job *job);
  strake_status (*select)(strake_policy *policy, const strake_select_job *job);
  strake_status (*reduce_by_key)(strake_policy *policy, const strake_reduce_by_key_job *job);
  strake_status (*locate)(strake_policy *policy, const strake_locate_job *job);
  strake_status (*find)(strake_policy *policy, const strake_find_job *job);
  strake_status (*histogram)(strake_policy *policy, const strake_histogram_job *job);
  strake_status (*segmented_transform)(strake_policy *policy,
                                       const strake_segmented_transform_job *job);
  strake_status (*segmented_sort)(strake_policy *policy, const strake_segmented_sort_job *job);
  strake_status (*top_k)(strake_policy *policy, const strake_top_k_job *job);
  strake_status (*merge)(strake_policy *policy, const strake_merge_job *job);
  strake_status (*search)(strake_policy *policy, const strake_search_job *job);
  /* Whether the backend's compiler finds a function or macro `name` in `source`, which decides
   * whether "min" and "max" are built in. Without it, the host's compiler is asked. */
  strake_status (*defines)(strake_policy *policy, const char *source, const char *name,
                           bool *defines);
  /* Only for a backend that queues its work on a CUDA stream. */
  strake_status (*stream)(strake_policy *policy, int *device, void **stream);
} strake_backend;

/* A backend's own policy struct has this as its first member. */
struct strake_policy {
  const strake_backend *backend;
};

/* Lets specs name `backend`, which must last as long as the process. */
STRAKE_API strake_status strake_backend_register(const strake_backend *backend);

/* Sets this thread's strake_last_error(), printf-style, and returns `status`. */
STRAKE_API strake_status strake_fail(strake_status status, const char *format, ...)
#if defined(__GNUC__)
    __attribute__((format(printf, 2, 3)))
#endif
    ;

/* A plugin is a shared object that defines strake_plugin_entry. A spec names it by a path with a
 * slash, or as NAME for libstrake_NAME.so. The version changes only when growing will not do. */
enum { STRAKE_PLUGIN_VERSION = 1 };

/* The functions of the library that loaded a plugin. Linking to Strake instead would reach a second
 * copy if the program has the static library. Grows only at the end. */
typedef struct strake_host {
  size_t size;
  strake_status (*fail)(strake_status status, const char *format, ...)
#if defined(__GNUC__)
      __attribute__((format(printf, 2, 3)))
#endif
      ;
  size_t (*type_size)(strake_type type);
  size_t (*type_align)(strake_type type);
  /* The features whose fields this library's jobs have. None, if this lies past `size`. */
  uint64_t features;
} strake_host;

typedef struct strake_plugin {
  uint32_t version; /* STRAKE_PLUGIN_VERSION */
  /* Not called again once it has succeeded. `host` may be kept, and the plugin stays loaded. */
  strake_status (*load)(const strake_host *host, const strake_backend **backend);
} strake_plugin;

STRAKE_API extern const strake_plugin strake_plugin_entry;

#ifdef __cplusplus
}
#endif
#endif
