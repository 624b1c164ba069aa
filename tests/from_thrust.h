/* The rows of docs/from-thrust.md, compiled from the page itself. */
#ifndef STRAKE_TESTS_FROM_THRUST_H
#define STRAKE_TESTS_FROM_THRUST_H

#include <strake/strake.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The names that the page's calls use. */
typedef struct thrust_scope {
  strake_policy *policy;
  size_t n;
  strake_view x, y, keys, order, out, out2, result;
} thrust_scope;

typedef struct thrust_row {
  const char *name; /* NULL past the last row */
  const char *effect;
  strake_status status; /* of the first call that failed */
} thrust_row;

thrust_row run_thrust_row(const thrust_scope *scope, size_t number);

#ifdef __cplusplus
}
#endif
#endif
