/* Checks that the algorithms share. Each failure names the argument at fault. */
#ifndef STRAKE_ALGORITHMS_ARGUMENTS_H
#define STRAKE_ALGORITHMS_ARGUMENTS_H

#include <stdalign.h>
#include <strake/backend.h>

#include "policy/names.h"

#define STRAKE_KIND(kind) (1u << STRAKE_VIEW_##kind)
#define STRAKE_IN_MEMORY (STRAKE_KIND(ARRAY) | STRAKE_KIND(STRIDED))
#define STRAKE_INPUT_KINDS \
  (STRAKE_IN_MEMORY | STRAKE_KIND(VALUE) | STRAKE_KIND(INDEX) | STRAKE_KIND(POINTER))

/* Private copies of a call's VALUE views, since an output may cover the caller's. Only `policy`
 * and `used` need initialising. */
typedef struct strake_value_store {
  strake_policy *policy;
  size_t used;
  alignas(STRAKE_MAX_TYPE_ALIGN) char bytes[STRAKE_MAX_VALUE_BYTES + STRAKE_MAX_ACCUMULATOR_SIZE +
                                            (STRAKE_MAX_INPUTS + 1) * STRAKE_MAX_TYPE_ALIGN];
} strake_value_store;

/* Checks a view of n items whose kind must be in the mask `kinds`, and normalises it. */
strake_status strake_check_given_view(const char *name, unsigned kinds, size_t n,
                                      strake_view *view);

/* The same for a view that may be unset, as most of a call's are. */
static inline strake_status strake_check_view(const char *name, unsigned kinds, size_t n,
                                              strake_view *view) {
  if (!view->kind && !view->type && !view->data) return STRAKE_OK;
  return strake_check_given_view(name, kinds, n, view);
}

/* Checks and normalises a list without gaps, and counts it. */
strake_status strake_check_views(const char *const *names, unsigned kinds, size_t n,
                                 strake_view *views, size_t capacity, size_t *count);

/* strake_check_views for `in`, which also moves the values into `store`. */
strake_status strake_check_inputs(size_t n, strake_view *in, size_t *count,
                                  strake_value_store *store);

/* The same, for inputs that may be of other `kinds` than STRAKE_INPUT_KINDS. */
strake_status strake_check_inputs_of(unsigned kinds, size_t n, strake_view *in, size_t *count,
                                     strake_value_store *store);

strake_status strake_keep_value(const char *name, strake_view *view, strake_value_store *store);

/* The same for each VALUE in a list, which together must be within the limit. */
strake_status strake_keep_values(const char *const *names, strake_view *views, size_t count,
                                 strake_value_store *store);

/* Refuses a VALUE or RESULT that the backend knows the host could not use. */
strake_status strake_check_host(strake_policy *policy, const char *name, strake_view view);

/* Refuses an output that overlaps itself, or an input of n items other than in place. */
strake_status strake_check_output_overlap(const char *name, strake_view out, size_t out_count,
                                          const strake_view *in, size_t inputs, size_t n);

/* Refuses a known type that is not an integer with room for the number n. */
strake_status strake_check_holds_count(const char *name, strake_type type, size_t n);

/* The same for the index of any of n items. */
strake_status strake_check_holds_index(const char *name, strake_type type, size_t n);

/* The same for `most`, which messages call `what`. */
strake_status strake_check_holds(const char *name, strake_type type, const char *what, size_t most);

/* Refuses any overlap between two views. Either may be absent or outside the policy's memory. */
strake_status strake_check_apart(const char *a_name, strake_view a, size_t a_count,
                                 const char *b_name, strake_view b, size_t b_count);

/* Whether both views have their items at the same bytes. */
bool strake_same_items(strake_view a, strake_view b, size_t n);

/* Whether each of the n items of `part` lies inside that of `whole`. */
bool strake_is_field(strake_view part, strake_view whole, size_t n);

/* Refuses a conversion, with no function in between, that no source could make valid. */
strake_status strake_check_conversion(const char *from_name, strake_view from, const char *to_name,
                                      strake_type to);

/* False if no spliced line, pasted token or header could give the source that name. */
bool strake_source_may_define(const char *source, const char *name);

/* Checks that `function`, if any, could be in `source`. Compiling settles the rest. */
strake_status strake_check_function(const char *argument, const char *function, const char *source);

/* Checks the length of *source, and makes it NULL exactly when it is not `needed`. */
strake_status strake_check_source(const char **source, bool needed);

bool strake_any_user_type(const strake_view *views, size_t count);

#endif
