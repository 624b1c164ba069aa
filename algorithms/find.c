#include <string.h>

#include "algorithms/limit.h"
#include "algorithms/select.h"
#include "algorithms/transform.h"
#include "policy/compiler.h"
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

static strake_status check_test(strake_transform_job *items) {
  STRAKE_TRY(strake_check_when(items));
  if (items->when) return strake_check_source(&items->source, true);
  const strake_view last = items->in[items->inputs - 1];
  *items = (strake_transform_job){.n = items->n, .inputs = 1, .in = {last}, .limit = items->limit};
  return STRAKE_OK;
}

strake_status strake_find_sized(strake_policy *policy, const strake_find_args *args, size_t size) {
  STRAKE_TRACE("strake_find");
  STRAKE_DIVERT_TO_COMPILER(find, policy, args, size);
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
  STRAKE_TRY(strake_check_transform_views(&job.items, 0, &values));
  STRAKE_TRY(check_at(&job));
  STRAKE_TRY(check_test(&job.items));
  return policy->backend->find(policy, &job);
}
