/* What the built-in backends share about a select, which also serves their copy_if. */
#ifndef STRAKE_POLICY_SELECT_JOB_H
#define STRAKE_POLICY_SELECT_JOB_H

#include <strake/backend.h>

#include "policy/types.h"

static inline bool strake_has_rest(const strake_select_job *job) { return job->rest[0].kind; }

static inline strake_select_job strake_select_job_of(const strake_copy_if_job *job) {
  const strake_transform_job *items = &job->transform;
  const strake_type type = items->out[0].type;
  /* Here f16 and bf16 pass through float, which changes the bits of a NaN. */
  const bool moves =
      !items->fn && strake_type_is_builtin(type) && strake_type_widened(type) == type;
  return (strake_select_job){.capacity = job->capacity,
                             .count = job->count,
                             .moves = moves && type == items->in[0].type,
                             .items = *items};
}

#endif
