/* Binds a job's types, views and functions to the fixed names that kernel files use:
 *
 *   strake_in0 ..., strake_out0 ...      each view's item, as it is stored
 *   STRAKE_INPUTS(X), STRAKE_OUTPUTS(X)  X(k, KIND) for each view; KIND is ARRAY, VALUE, ...
 *   strake_inputs, strake_outputs        one item of each view, in members STRAKE_ITEM(k)
 *
 *   STRAKE_HAS_<WHEN, FN, KEYS, ACCUMULATOR>, int strake_when(strake_inputs)
 *
 * With keys, the types strake_key0 ..., STRAKE_KEYS(X), strake_keys like strake_inputs, and
 *   int strake_equal(strake_keys earlier, strake_keys later)      whether they are in one run
 *
 * With an order, whose context is the inputs, the type strake_key, STRAKE_HAS_LESS and
 *   int strake_less(strake_key, strake_key, const strake_inputs *)   whether the first comes first
 * Without a user's `less`, keys also ascend by the integer strake_rank strake_rank_of(strake_key).
 *
 * With an `fn`, or with no accumulator, strake_outputs strake_apply(strake_inputs).
 * With a `bin`, strake_i64 strake_bin(strake_inputs) takes its place.
 *
 * With an accumulator, where `out` is output 0, STRAKE_EXCLUSIVE, STRAKE_HAS_<MAP, USER_OP, FINISH,
 * OUT, INIT, TOTAL>, STRAKE_INIT_KIND, STRAKE_ANY_ORDER (a built-in integer operator), the types
 * strake_acc, strake_init and strake_total, and
 *   strake_acc strake_map(strake_inputs)            reads only STRAKE_MAP_INPUTS(X)
 *   strake_acc strake_combine(strake_acc, strake_acc)
 *   strake_acc strake_identity(void)                zeros for a user operator
 *   strake_outputs strake_finish(strake_acc, strake_inputs)   reads inputs only with a `finish`
 *   strake_acc strake_from_init(strake_init), strake_total strake_to_total(strake_acc)
 * A reduction that has `at` also defines STRAKE_HAS_AT, and the type strake_place. */
#ifndef STRAKE_JIT_BINDING_H
#define STRAKE_JIT_BINDING_H

#include <stdio.h>
#include <strake/backend.h>

typedef struct strake_view_shape {
  strake_type type;
  uint32_t kind;
} strake_view_shape;

/* Compared as bytes, so it has no padding. */
typedef struct strake_binding_shape {
  strake_view_shape in[STRAKE_MAX_INPUTS];
  strake_view_shape out[STRAKE_MAX_OUTPUTS];
  strake_view_shape key[STRAKE_MAX_KEYS];
  strake_view_shape init;
  strake_type total;
  strake_type accumulator; /* 0 in a transform */
  strake_type place;       /* of indices, in a reduction that has `at`; else 0 */
  strake_type ordered;     /* the keys of an order; else 0 */
  uint16_t descending;
  uint16_t nans_greatest;
  uint32_t inputs;
  uint32_t outputs;
  uint32_t keys;
  uint32_t map_inputs;
  uint32_t op;
  uint32_t exclusive;
  uint32_t by_flag; /* without a `when`, the last input stands for it */
  uint32_t moves;   /* output k is input from[k] */
  uint8_t from[STRAKE_MAX_OUTPUTS];
  uint32_t is_bound; /* 0 for a kernel that needs no binding */
} strake_binding_shape;

typedef enum strake_role {
  STRAKE_ROLE_SOURCE,
  STRAKE_ROLE_FN,
  STRAKE_ROLE_WHEN,
  STRAKE_ROLE_MAP,
  STRAKE_ROLE_OP,
  STRAKE_ROLE_FINISH,
  STRAKE_ROLE_EQUAL,
  STRAKE_ROLE_BIN,
  STRAKE_ROLE_LESS,
  STRAKE_ROLE_COUNT
} strake_role;

/* All of a job that decides its kernel's text: no address, count or value. */
typedef struct strake_binding {
  strake_binding_shape shape;
  const char *strings[STRAKE_ROLE_COUNT];     /* NULL where absent */
  const struct strake_declarations *declared; /* the source's, and only while its text is written */
} strake_binding;

void strake_bind_transform(const strake_transform_job *job, strake_binding *binding);
void strake_bind_scan(const strake_scan_job *job, strake_binding *binding);
/* As a scan of `in` into `out`. */
void strake_bind_adjacent_difference(const strake_adjacent_difference_job *job,
                                     strake_binding *binding);
/* Output 0 is the job's `weights` or `item_bins`, if it has either. */
void strake_bind_histogram(const strake_histogram_job *job, strake_binding *binding);

void strake_bind_select(const strake_select_job *job, strake_binding *binding);

void strake_bind_order(const strake_order *order, strake_binding *binding);

/* Adds keys to a binding. Without `equal` they go by their bytes, but for a real's two zeros, and a
 * user's type among them is opaque. */
void strake_bind_keys(const strake_view *keys, size_t count, const char *equal,
                      strake_binding *binding);

/* Has room for the types of any binding. */
enum { STRAKE_MAX_BOUND_TYPES = 4 + STRAKE_MAX_INPUTS + STRAKE_MAX_OUTPUTS + STRAKE_MAX_KEYS };

/* Lists each type once, and returns how many there are. */
size_t strake_binding_types(const strake_binding *binding, strake_type *types);

/* The argument that has this role. */
const char *strake_role_name(strake_role role);

/* The text that follows the user's source. */
void strake_binding_write(const strake_binding *binding, FILE *text);

#endif
