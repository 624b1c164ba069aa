#include "algorithms/keys.h"
#include "algorithms/order.h"
#include "policy/arithmetic.h"
#include "policy/compiler.h"
#include "policy/merge_job.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_sizes(strake_merge_job *job) {
  if (job->keep > STRAKE_SYMMETRIC_DIFFERENCE)
    return STRAKE_INVALID("keep: unknown operation %u", job->keep);
  if (job->a_n > PTRDIFF_MAX || job->b_n > PTRDIFF_MAX - job->a_n)
    return STRAKE_INVALID("a_n + b_n overflows a signed 64-bit count");
  job->capacity = strake_keeps_b(job->keep)   ? job->a_n + job->b_n
                  : strake_keeps_a(job->keep) ? job->a_n
                                              : strake_min(job->a_n, job->b_n);
  return STRAKE_OK;
}

static strake_status check_keys(strake_merge_job *job) {
  STRAKE_TRY(strake_check_view("a_keys", STRAKE_IN_MEMORY, job->a_n, &job->a_keys));
  STRAKE_TRY(strake_check_view("b_keys", STRAKE_IN_MEMORY, job->b_n, &job->b_keys));
  STRAKE_TRY(strake_check_view("keys", STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD), job->capacity,
                               &job->keys));
  if (!job->a_keys.kind) return STRAKE_INVALID("a_keys is not set");
  if (!job->b_keys.kind) return STRAKE_INVALID("b_keys is not set");
  if (!job->keys.kind) return STRAKE_INVALID("keys is not set; strake_discard() drops them");
  STRAKE_TRY(strake_check_moved("a_keys", job->a_keys, "b_keys", job->b_keys, 0));
  return strake_check_moved("a_keys", job->a_keys, "keys", job->keys, 0);
}

static strake_status check_values(strake_merge_job *job) {
  const unsigned kinds = STRAKE_IN_MEMORY | STRAKE_KIND(INDEX);
  STRAKE_TRY(strake_check_view("a_values", kinds, job->a_n, &job->a_values));
  STRAKE_TRY(strake_check_view("b_values", kinds, job->b_n, &job->b_values));
  STRAKE_TRY(strake_check_view("values", STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD), job->capacity,
                               &job->values));
  if (!job->values.kind && (job->a_values.kind || job->b_values.kind))
    return STRAKE_INVALID("%s is set, but values is not",
                          job->a_values.kind ? "a_values" : "b_values");
  if (!strake_view_in_memory(job->values)) return STRAKE_OK;
  STRAKE_TRY(strake_check_moved("a_values", job->a_values, "values", job->values, job->a_n));
  if (!strake_keeps_b(job->keep)) return STRAKE_OK;
  return strake_check_moved("b_values", job->b_values, "values", job->values, job->b_n);
}

static void drop_unused_views(strake_merge_job *job) {
  const strake_view none = {0};
  if (!strake_view_in_memory(job->keys)) job->keys = none;
  if (!strake_view_in_memory(job->values)) job->values = job->a_values = none;
  if (!job->values.kind || !strake_keeps_b(job->keep)) job->b_values = none;
}

static strake_status check_output(const strake_merge_job *job, const char *name, strake_view out,
                                  size_t n) {
  STRAKE_TRY(strake_check_output_overlap(name, out, n, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart(name, out, n, "a_keys", job->a_keys, job->a_n));
  STRAKE_TRY(strake_check_apart(name, out, n, "b_keys", job->b_keys, job->b_n));
  STRAKE_TRY(strake_check_apart(name, out, n, "a_values", job->a_values, job->a_n));
  return strake_check_apart(name, out, n, "b_values", job->b_values, job->b_n);
}

static strake_status check_outputs(strake_merge_job *job) {
  const size_t room = job->capacity;
  STRAKE_TRY(strake_check_view("count", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), 1, &job->count));
  if (job->count.kind) STRAKE_TRY(strake_check_holds_count("count", job->count.type, room));
  if (!job->keys.kind && !job->values.kind && !job->count.kind)
    return STRAKE_INVALID("keys is discarded, and with no values or count the call has no result");
  STRAKE_TRY(check_output(job, "keys", job->keys, room));
  STRAKE_TRY(check_output(job, "values", job->values, room));
  STRAKE_TRY(check_output(job, "count", job->count, 1));
  STRAKE_TRY(strake_check_apart("values", job->values, room, "keys", job->keys, room));
  STRAKE_TRY(strake_check_apart("count", job->count, 1, "keys", job->keys, room));
  return strake_check_apart("count", job->count, 1, "values", job->values, room);
}

strake_status strake_merge_sized(strake_policy *policy, const strake_merge_args *args,
                                 size_t size) {
  STRAKE_TRACE("strake_merge");
  STRAKE_DIVERT_TO_COMPILER(merge, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, merge);
  strake_merge_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_merge_job job = {.a_n = given.a_n,
                          .b_n = given.b_n,
                          .a_keys = given.a_keys,
                          .a_values = given.a_values,
                          .b_keys = given.b_keys,
                          .b_values = given.b_values,
                          .keys = given.keys,
                          .values = given.values,
                          .count = given.count,
                          .keep = given.keep,
                          .order = STRAKE_ORDER_OF(given)};
  strake_value_store context;
  context.policy = policy;
  context.used = 0;
  STRAKE_TRY(check_sizes(&job));
  STRAKE_TRY(check_keys(&job));
  STRAKE_TRY(check_values(&job));
  drop_unused_views(&job);
  STRAKE_TRY(check_outputs(&job));
  STRAKE_TRY(strake_check_order("a_keys", job.a_keys.type, &job.order, &context));
  if (job.capacity == 0 && !job.count.kind) return STRAKE_OK;
  return policy->backend->merge(policy, &job);
}
