/* What a policy's vtable offers. It may be from a release with fewer slots. */
#ifndef STRAKE_POLICY_VTABLE_H
#define STRAKE_POLICY_VTABLE_H

#include "policy/error.h"

enum {
  STRAKE_ALL_FEATURES = STRAKE_FEATURE_LIMIT | STRAKE_FEATURE_OFFSET_RANGE |
                        STRAKE_FEATURE_SORT_FORMS | STRAKE_FEATURE_EQUAL
};

/* Whether the backend's vtable is long enough for `slot`, and fills it. */
#define STRAKE_HAS_SLOT(backend, slot) \
  ((backend)->size >= offsetof(strake_backend, slot) + sizeof((backend)->slot) && (backend)->slot)

/* Returns from the calling function unless `policy` is one whose backend fills `slot`. */
#define STRAKE_REQUIRE_SLOT(policy, slot)                                                         \
  do {                                                                                            \
    if (!(policy)) return STRAKE_INVALID("policy is NULL");                                       \
    if (!STRAKE_HAS_SLOT((policy)->backend, slot))                                                \
      return STRAKE_UNSUPPORTED("policy: the %s backend has no " #slot, (policy)->backend->name); \
  } while (0)

static inline bool strake_has_feature(const strake_policy *policy, uint64_t feature) {
  return STRAKE_HAS_SLOT(policy->backend, features) && (policy->backend->features & feature);
}

/* UNSUPPORTED, naming the argument, unless the backend declares the feature. */
static inline strake_status strake_require_feature(const strake_policy *policy, uint64_t feature,
                                                   const char *argument) {
  if (strake_has_feature(policy, feature)) return STRAKE_OK;
  return STRAKE_UNSUPPORTED("%s: the %s backend does not support it", argument,
                            policy->backend->name);
}

#endif
