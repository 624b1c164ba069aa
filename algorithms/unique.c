#include <string.h>

#include "algorithms/keys.h"
#include "algorithms/select.h"
#include "policy/compiler.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/vtable.h"

static strake_status check_inputs(strake_select_job *job) {
  strake_transform_job *items = &job->items;
  STRAKE_TRY(strake_check_views(strake_input_names, STRAKE_IN_MEMORY | STRAKE_KIND(INDEX), items->n,
                                items->in, STRAKE_MAX_KEYS, &items->inputs));
  if (items->inputs && job->keys > items->inputs)
    return STRAKE_INVALID("key_inputs: %zu is more than the %zu inputs", job->keys, items->inputs);
  STRAKE_TRY(strake_check_keys(strake_input_names, items->in, items->inputs ? job->keys : 0,
                               job->equal, items->source));
  return strake_check_source(&items->source, job->equal);
}

strake_status strake_unique_sized(strake_policy *policy, const strake_unique_args *args,
                                  size_t size) {
  STRAKE_TRACE("strake_unique");
  STRAKE_DIVERT_TO_COMPILER(unique, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, select);
  strake_unique_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_select_job job = {
      .capacity = strake_capacity_of(given.n, given.capacity, given.has_capacity),
      .count = given.count,
      .keys = given.key_inputs ? given.key_inputs : 1,
      .equal = given.equal,
      .items = {.n = given.n, .source = given.source, .limit = given.limit}};
  memcpy(job.items.in, given.in, sizeof given.in);
  memcpy(job.items.out, given.out, sizeof given.out);
  STRAKE_TRY(check_inputs(&job));
  STRAKE_TRY(strake_check_columns(policy, &job));
  STRAKE_TRY(strake_check_select_results(&job));
  return strake_run_select(policy, &job);
}
