#include "backend/cpu/policy.h"

/* A copy is a transform of bytes. */
strake_status strake_cpu_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  const strake_transform_job job = {.n = bytes,
                                    .inputs = 1,
                                    .outputs = 1,
                                    .in = {strake_array(STRAKE_U8, from)},
                                    .out = {strake_array(STRAKE_U8, to)}};
  return strake_cpu_transform(policy, &job);
}
