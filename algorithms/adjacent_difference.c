#include <string.h>

#include "algorithms/arguments.h"
#include "algorithms/limit.h"
#include "algorithms/operators.h"
#include "algorithms/transform.h"
#include "policy/compiler.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_views(strake_adjacent_difference_job *job, strake_value_store *values) {
  if (!job->out.kind) return STRAKE_INVALID("out is not set");
  const unsigned kinds = STRAKE_IN_MEMORY | STRAKE_KIND(VALUE) | STRAKE_KIND(INDEX);
  STRAKE_TRY(strake_check_view("in", kinds, job->n, &job->in));
  STRAKE_TRY(strake_check_view("out", STRAKE_IN_MEMORY, job->n, &job->out));
  STRAKE_TRY(strake_check_conversion("in", job->in, "out", job->out.type));
  STRAKE_TRY(strake_check_limit(values->policy, &job->limit));
  if (job->in.kind == STRAKE_VIEW_VALUE && strake_type_size(job->in.type) > STRAKE_MAX_VALUE_BYTES)
    return STRAKE_UNSUPPORTED("in: the value is past the limit of %d bytes",
                              STRAKE_MAX_VALUE_BYTES);
  STRAKE_TRY(strake_keep_value("in", &job->in, values));
  STRAKE_TRY(strake_check_output_overlap("out", job->out, job->n, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart("out", job->out, job->n, "limit", job->limit, 1));
  if (strake_same_items(job->out, job->in, job->n)) return STRAKE_OK;
  return strake_check_apart("out", job->out, job->n, "in", job->in, job->n);
}

static strake_status check_operator(strake_policy *policy, strake_adjacent_difference_job *job,
                                    const char *name) {
  const strake_type type = strake_type_widened(job->out.type);
  if (name && strcmp(name, "-") != 0)
    return strake_choose_operator(policy, name, job->source, type, &job->op, &job->user_op);
  job->op = STRAKE_OP_SUBTRACT;
  if (strake_type_is_builtin(type)) return STRAKE_OK;
  return STRAKE_INVALID("op must be set: %s has no built-in subtraction", strake_type_name(type));
}

/* `copy` converts the input to a temporary, which then stands for it. */
static strake_status run_on_a_copy(strake_temporaries *temporaries, strake_transform_job copy,
                                   strake_adjacent_difference_job *job) {
  strake_policy *policy = temporaries->policy;
  STRAKE_REQUIRE_SLOT(policy, transform);
  STRAKE_TRY(strake_borrow(temporaries, job->out.type, job->n, &job->in));
  copy.out[0] = job->in;
  strake_copy_storage_types_as_bits(&copy);
  STRAKE_TRY(policy->backend->transform(policy, &copy));
  return policy->backend->adjacent_difference(policy, job);
}

strake_status strake_adjacent_difference_sized(strake_policy *policy,
                                               const strake_adjacent_difference_args *args,
                                               size_t size) {
  STRAKE_TRACE("strake_adjacent_difference");
  STRAKE_DIVERT_TO_COMPILER(adjacent_difference, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, adjacent_difference);
  strake_adjacent_difference_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_adjacent_difference_job job = {
      .n = given.n, .source = given.source, .in = given.in, .out = given.out, .limit = given.limit};
  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(check_views(&job, &values));
  STRAKE_TRY(check_operator(policy, &job, given.op));
  STRAKE_TRY(strake_check_source(&job.source, job.user_op));
  STRAKE_TRY(strake_check_source(&given.source,
                                 strake_any_user_type((strake_view[]){job.in, job.out}, 2)));
  if (job.n == 0) return STRAKE_OK;
  if (strake_view_in_memory(job.in) && job.in.type == job.out.type && job.in.data != job.out.data)
    return policy->backend->adjacent_difference(policy, &job);

  const strake_transform_job copy = {.n = job.n,
                                     .source = given.source,
                                     .inputs = 1,
                                     .outputs = 1,
                                     .in = {job.in},
                                     .limit = job.limit};
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, run_on_a_copy(&temporaries, copy, &job));
}
