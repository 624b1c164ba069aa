/* A scan's operator on single values. Each value has a number, and a combination is only noted
 * until strake_algebra_run works out all that are pending. A built-in operator runs on the host. A
 * user's runs on the policy, in one launch, so it gives the same bits and needs no other compiler.
 */
#ifndef STRAKE_MPI_ALGEBRA_H
#define STRAKE_MPI_ALGEBRA_H

#include "scratch.h"

typedef uint16_t strake_term;

/* A call loads at most 449 values and makes at most 1088 combinations, with 64-bit counts. */
enum { STRAKE_MAX_VALUES = 1600, STRAKE_NO_TERM = STRAKE_MAX_VALUES };

typedef struct strake_algebra {
  strake_policy *policy;
  strake_policy *host; /* seq, exactly when the operator is built in */
  const char *source;
  const char *op;
  strake_type type; /* the accumulator */
  size_t size;
  char *values; /* on the host */
  char *copy;   /* room for them and the steps, in the policy's memory */
  char *runner; /* `source` and the loop over the steps, or NULL if the policy cannot run that */
  strake_term count, pending;
  strake_term (*steps)[3]; /* the result, the earlier operand and the later */
} strake_algebra;

strake_status strake_algebra_open(strake_algebra *algebra, const strake_scan_args *scan,
                                  bool is_built_in, strake_scratch *scratch);
void strake_algebra_close(strake_algebra *algebra);

strake_term strake_algebra_load(strake_algebra *algebra, const void *value);
strake_term strake_algebra_combine(strake_algebra *algebra, strake_term earlier, strake_term later);
strake_status strake_algebra_run(strake_algebra *algebra);

/* On the host. That of a combination is there after the next run. */
static inline char *strake_algebra_value(const strake_algebra *algebra, strake_term term) {
  return algebra->values + term * algebra->size;
}

/* Converts one item through the accumulator, as `init` and `total` are. `policy` is the algebra's,
 * or a warm-up of it. With `is_dry`, the host is not written either. */
strake_status strake_algebra_convert(const strake_algebra *algebra, strake_policy *policy,
                                     bool is_dry, strake_view to, strake_view from);

#endif
