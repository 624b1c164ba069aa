#include "algorithms/limit.h"

#include "algorithms/arguments.h"
#include "policy/types.h"
#include "policy/vtable.h"

strake_status strake_check_named_limit(const strake_policy *policy, const char *name,
                                       strake_view *limit) {
  STRAKE_TRY(strake_check_view(name, STRAKE_IN_MEMORY, 1, limit));
  if (!limit->kind) return STRAKE_OK;
  if (!strake_type_is_integer(limit->type))
    return STRAKE_INVALID("%s: %s is not an integer type", name, strake_type_name(limit->type));
  return strake_require_feature(policy, STRAKE_FEATURE_LIMIT, name);
}

strake_status strake_check_limit(const strake_policy *policy, strake_view *limit) {
  return strake_check_named_limit(policy, "limit", limit);
}

strake_status strake_check_count_and_limit(strake_view count, strake_view limit) {
  if (strake_same_items(count, limit, 1)) return STRAKE_OK;
  return strake_check_apart("count", count, 1, "limit", limit, 1);
}

strake_status strake_set_limit_aside(strake_temporaries *temporaries, strake_view count,
                                     strake_view *limit) {
  if (count.kind != STRAKE_VIEW_ARRAY || count.data != limit->data) return STRAKE_OK;
  strake_policy *policy = temporaries->policy;
  STRAKE_REQUIRE_SLOT(policy, transform);
  strake_transform_job copy = {.n = 1, .inputs = 1, .outputs = 1, .in = {*limit}};
  STRAKE_TRY(strake_borrow(temporaries, limit->type, 1, limit));
  copy.out[0] = *limit;
  return policy->backend->transform(policy, &copy);
}
