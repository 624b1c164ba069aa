/* What kind of policy a rank has. */
#ifndef STRAKE_MPI_TRAITS_H
#define STRAKE_MPI_TRAITS_H

#include <strake/backend.h>
#include <string.h>

/* A plugin's vtable may be from a release with fewer slots. */
#define HAS_SLOT(policy, slot) \
  ((policy)->backend->size > offsetof(strake_backend, slot) && (policy)->backend->slot)

static inline bool strake_backend_is(const strake_policy *policy, const char *name) {
  return strcmp(strake_policy_backend(policy), name) == 0;
}

static inline bool strake_only_compiles(const strake_policy *policy) {
  return strake_backend_is(policy, "compiler");
}

/* Whether its memory is known to be the host's, and its calls have finished when they return. */
static inline bool strake_is_on_host(const strake_policy *policy) {
  return strake_backend_is(policy, "cpu") || strake_backend_is(policy, "seq");
}

/* Whether it can take many blocks in one call. A plugin that only scans takes one at a time. */
static inline bool strake_takes_batches(const strake_policy *policy) {
  return strake_only_compiles(policy) ||
         (HAS_SLOT(policy, transform) && HAS_SLOT(policy, segmented_scan) &&
          HAS_SLOT(policy, features) && policy->backend->features & STRAKE_FEATURE_OFFSET_RANGE);
}

/* A warm-up of `policy`, or NULL if its backend has none. */
static inline strake_status strake_open_dry(strake_policy *policy, strake_policy **dry) {
  const strake_status status = strake_policy_warm_up(policy, dry);
  return status == STRAKE_ERROR_UNSUPPORTED ? STRAKE_OK : status;
}

#endif
