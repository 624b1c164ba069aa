/* A scan's operator on single values. It runs on the policy, like the rest of the scan, so it
 * gives the same bits and needs no other compiler. */
#ifndef STRAKE_MPI_ALGEBRA_H
#define STRAKE_MPI_ALGEBRA_H

#include <strake/strake.h>

typedef struct strake_algebra {
  strake_policy *policy;
  const char *source;
  const char *op;
  strake_type type; /* the accumulator */
  size_t size;
  char *scratch; /* in the policy's memory, for at least two values */
} strake_algebra;

/* All three are on the host, and may be the same. */
strake_status strake_algebra_combine(const strake_algebra *algebra, void *result,
                                     const void *earlier, const void *later);

/* Converts one item through the accumulator, as `init` and `total` are. */
strake_status strake_algebra_convert(const strake_algebra *algebra, strake_view to,
                                     strake_view from);

#endif
