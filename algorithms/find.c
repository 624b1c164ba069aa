#include <string.h>

#include "algorithms/limit.h"
#include "algorithms/transform.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_at(strake_find_job *job) {
  const strake_transform_job *items = &job->items;
  STRAKE_TRY(strake_check_view("at", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), 1, &job->at));
  if (!job->at.kind) return STRAKE_INVALID("at is not set");
  STRAKE_TRY(strake_check_holds_count("at", job->at.type, items->n));
  for (size_t i = 0; i < items->inputs; i++)
    STRAKE_TRY(strake_check_apart("at", job->at, 1, strake_input_names[i], items->in[i], items->n));
  return strake_check_apart("at", job->at, 1, "limit", items->limit, 1);
}

static strake_status keep_last_input(strake_transform_job *items) {
  if (!items->inputs) return STRAKE_INVALID("when is NULL, and in[0] is not set");
  const strake_view last = items->in[items->inputs - 1];
  if (last.kind == STRAKE_VIEW_POINTER || !strake_type_is_builtin(last.type))
    return STRAKE_INVALID("when is NULL, but %s is not a number to compare with 0",
                          strake_input_names[items->inputs - 1]);
  *items = (strake_transform_job){.n = items->n, .inputs = 1, .in = {last}, .limit = items->limit};
  return STRAKE_OK;
}

strake_status strake_find_sized(strake_policy *policy, const strake_find_args *args, size_t size) {
  STRAKE_TRACE("strake_find");
  STRAKE_REQUIRE_SLOT(policy, find);
  strake_find_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_find_job job = {
      .at = given.at,
      .items = {.n = given.n, .source = given.source, .when = given.when, .limit = given.limit}};
  memcpy(job.items.in, given.in, sizeof given.in);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(strake_check_transform(&job.items, 0, true, &values));
  STRAKE_TRY(check_at(&job));
  if (!given.when) STRAKE_TRY(keep_last_input(&job.items));
  return policy->backend->find(policy, &job);
}
