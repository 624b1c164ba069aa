/* Adjacent differences of a range of items, for seq and cpu. */
#ifndef STRAKE_HOST_DIFFERENCES_H
#define STRAKE_HOST_DIFFERENCES_H

#include <strake/backend.h>

#include "backend/host/difference_loops.h"

/* For arrays, on any processor. */
extern const strake_difference_table strake_baseline_differences;

typedef struct strake_differences {
  const strake_adjacent_difference_job *job;
  strake_difference_loop *loop;
} strake_differences;

/* Compiles only a user's operator. */
strake_status strake_differences_prepare(const strake_policy *policy,
                                         const strake_adjacent_difference_job *job,
                                         const strake_difference_table *of_arrays,
                                         strake_differences *differences);

void strake_differences_run(const strake_differences *differences, size_t first, size_t count);

#endif
