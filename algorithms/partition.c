#include <string.h>

#include "algorithms/select.h"
#include "policy/compiler.h"
#include "policy/select_job.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/vtable.h"

strake_status strake_partition_sized(strake_policy *policy, const strake_partition_args *args,
                                     size_t size) {
  STRAKE_TRACE("strake_partition");
  STRAKE_DIVERT_TO_COMPILER(partition, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, select);
  strake_partition_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_select_job job = {
      .capacity = given.n,
      .count = given.count,
      .items = {.n = given.n, .source = given.source, .when = given.when, .limit = given.limit}};
  strake_transform_job *items = &job.items;
  memcpy(items->in, given.in, sizeof given.in);
  memcpy(items->out, given.out, sizeof given.out);
  memcpy(job.rest, given.rest, sizeof given.rest);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(strake_check_inputs(items->n, items->in, &items->inputs, &values));
  STRAKE_TRY(strake_check_when(items));
  STRAKE_TRY(strake_check_source(&items->source, items->when));
  STRAKE_TRY(strake_check_columns(policy, &job));
  STRAKE_TRY(strake_check_select_results(&job));
  job.appends_rest = items->n && items->outputs && !strake_has_rest(&job);
  return strake_run_select(policy, &job);
}
