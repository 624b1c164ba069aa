#include <string.h>

#include "algorithms/limit.h"
#include "algorithms/transform.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/vtable.h"

static strake_status check_kept_bytes(const strake_transform_job *job) {
  size_t bytes = 0;
  for (size_t i = 0; i < job->outputs; i++) {
    bytes += strake_type_size(job->out[i].type);
    if (bytes > STRAKE_MAX_KEPT_BYTES)
      return STRAKE_UNSUPPORTED("%s: one item of each output is past copy_if's limit of %d bytes",
                                strake_output_names[i], STRAKE_MAX_KEPT_BYTES);
  }
  return STRAKE_OK;
}

static strake_status check_count(strake_copy_if_job *job) {
  const strake_transform_job *items = &job->transform;
  STRAKE_TRY(strake_check_view("count", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), 1, &job->count));
  if (!job->count.kind) {
    if (items->outputs || items->fn) return STRAKE_OK;
    return STRAKE_INVALID("out[0] is not set, nor count or fn, so the copy has no result");
  }
  STRAKE_TRY(strake_check_holds_count("count", job->count.type, items->n));
  for (size_t i = 0; i < items->inputs; i++)
    STRAKE_TRY(
        strake_check_apart("count", job->count, 1, strake_input_names[i], items->in[i], items->n));
  for (size_t i = 0; i < items->outputs; i++)
    STRAKE_TRY(strake_check_apart("count", job->count, 1, strake_output_names[i], items->out[i],
                                  job->capacity));
  if (strake_same_items(job->count, items->limit, 1)) return STRAKE_OK;
  return strake_check_apart("count", job->count, 1, "limit", items->limit, 1);
}

static strake_status copy_if_over_limit(strake_policy *policy, strake_copy_if_job *job) {
  strake_temporaries temporaries = {.policy = policy};
  strake_status status = strake_set_limit_aside(&temporaries, &job->transform.limit);
  if (status == STRAKE_OK) status = policy->backend->copy_if(policy, job);
  return strake_give_back(&temporaries, status);
}

strake_status strake_copy_if_sized(strake_policy *policy, const strake_copy_if_args *args,
                                   size_t size) {
  STRAKE_TRACE("strake_copy_if");
  STRAKE_REQUIRE_SLOT(policy, copy_if);
  strake_copy_if_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_copy_if_args, limit)));
  if (!given.when) return STRAKE_INVALID("when is NULL");
  const bool has_output = given.out[0].kind != STRAKE_VIEW_NONE;
  strake_copy_if_job job = {.capacity = has_output && (given.capacity || given.has_capacity)
                                            ? strake_min(given.capacity, given.n)
                                            : given.n,
                            .count = given.count,
                            .transform = {.n = given.n,
                                          .source = given.source,
                                          .fn = given.fn,
                                          .when = given.when,
                                          .limit = given.limit}};
  memcpy(job.transform.in, given.in, sizeof given.in);
  memcpy(job.transform.out, given.out, sizeof given.out);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(strake_check_transform(&job.transform, job.capacity, !has_output, &values));
  STRAKE_TRY(check_kept_bytes(&job.transform));
  STRAKE_TRY(check_count(&job));
  if (job.count.kind == STRAKE_VIEW_ARRAY && job.count.data == job.transform.limit.data)
    return copy_if_over_limit(policy, &job);
  return given.n || job.count.kind ? policy->backend->copy_if(policy, &job) : STRAKE_OK;
}
