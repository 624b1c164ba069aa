#include <string.h>

#include "algorithms/select.h"
#include "algorithms/transform.h"
#include "policy/compiler.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

/* With no `fn`, each in[j] converts to out[j]. Between two types, a user's needs the source. */
static strake_status check_conversions(const strake_transform_job *items, bool *needs_source) {
  for (size_t k = 0; k < items->outputs; k++) {
    const strake_view pair[] = {items->in[k], items->out[k]};
    if (!pair[0].kind)
      return STRAKE_INVALID("fn is NULL, which converts %s to %s, but that input is not set",
                            strake_input_names[k], strake_output_names[k]);
    STRAKE_TRY(strake_check_conversion(strake_input_names[k], pair[0], strake_output_names[k],
                                       pair[1].type));
    *needs_source |= pair[0].type != pair[1].type && strake_any_user_type(pair, 2);
  }
  return STRAKE_OK;
}

static strake_status check_functions(const strake_policy *policy, strake_select_job *job) {
  strake_transform_job *items = &job->items;
  bool needs_source = items->fn || items->when;
  STRAKE_TRY(strake_check_function("fn", items->fn, items->source));
  STRAKE_TRY(strake_check_when(items));
  if (!items->fn) STRAKE_TRY(check_conversions(items, &needs_source));
  job->moves = !items->fn && (!items->when || items->outputs > 1);
  if (job->moves || !items->when) STRAKE_REQUIRE_SLOT(policy, select);
  return strake_check_source(&items->source, needs_source);
}

strake_status strake_copy_if_sized(strake_policy *policy, const strake_copy_if_args *args,
                                   size_t size) {
  STRAKE_TRACE("strake_copy_if");
  STRAKE_DIVERT_TO_COMPILER(copy_if, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, copy_if);
  strake_copy_if_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_copy_if_args, limit)));
  strake_select_job job = {
      .capacity = given.out[0].kind
                      ? strake_capacity_of(given.n, given.capacity, given.has_capacity)
                      : given.n,
      .count = given.count,
      .from = {0, 1, 2, 3},
      .items = {.n = given.n,
                .source = given.source,
                .fn = given.fn,
                .when = given.when,
                .limit = given.limit}};
  memcpy(job.items.in, given.in, sizeof given.in);
  memcpy(job.items.out, given.out, sizeof given.out);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(strake_check_transform_views(&job.items, job.capacity, &values));
  STRAKE_TRY(check_functions(policy, &job));
  STRAKE_TRY(strake_check_select_results(&job));
  return strake_run_select(policy, &job);
}
