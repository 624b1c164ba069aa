#include "step.h"

static const char source[] = "#include \"particle.h\"";

/* NOLINTNEXTLINE(readability-non-const-parameter): the reduction writes it */
strake_status step(strake_policy *policy, particle *particles, size_t n, float dt, float *highest) {
  const strake_status status = strake_transform(
      policy, &(strake_transform_args){.n = n,
                                       .source = source,
                                       .fn = "fall",
                                       .in = {STRAKE_ARRAY(particles), STRAKE_VALUE(dt)},
                                       .out = {STRAKE_ARRAY(particles)}});
  if (status != STRAKE_OK) return status;
  return strake_reduce(policy, &(strake_reduce_args){.n = n,
                                                     .source = source,
                                                     .map = "height_of",
                                                     .op = "max",
                                                     .in = {STRAKE_ARRAY(particles)},
                                                     .out = STRAKE_RESULT(*highest)});
}

/* Sizes, addresses and values do not matter here. */
strake_status rehearse(strake_policy *policy) {
  particle few[2];
  float highest;
  return step(policy, few, 2, 0, &highest);
}
