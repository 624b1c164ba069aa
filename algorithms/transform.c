#include "algorithms/transform.h"

#include <string.h>

#include "algorithms/limit.h"
#include "algorithms/segments.h"
#include "policy/compiler.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_plain_conversion(const strake_transform_job *job) {
  if (job->outputs != 1)
    return STRAKE_INVALID("fn is NULL, which converts in[0] to out[0], but there are %zu outputs",
                          job->outputs);
  if (job->inputs > 1 && !job->when)
    return STRAKE_INVALID("fn is NULL, which converts in[0] alone, but in[1] is set");
  return strake_check_conversion("in[0]", job->in[0], "out[0]", job->out[0].type);
}

static strake_status check_functions(strake_transform_job *job) {
  STRAKE_TRY(strake_check_function("fn", job->fn, job->source));
  STRAKE_TRY(strake_check_function("when", job->when, job->source));
  if (!job->fn) STRAKE_TRY(check_plain_conversion(job));
  return strake_check_source(&job->source, job->fn || job->when ||
                                               strake_any_user_type(job->in, job->inputs) ||
                                               strake_any_user_type(job->out, job->outputs));
}

static strake_status check_overlap(const strake_transform_job *job, size_t output_items) {
  const char *const *names = strake_output_names;
  for (size_t i = 0; i < job->outputs; i++) {
    STRAKE_TRY(strake_check_output_overlap(names[i], job->out[i], output_items, job->in,
                                           job->inputs, job->n));
    STRAKE_TRY(strake_check_apart(names[i], job->out[i], output_items, "limit", job->limit, 1));
    for (size_t earlier = 0; earlier < i; earlier++)
      STRAKE_TRY(strake_check_apart(names[i], job->out[i], output_items, names[earlier],
                                    job->out[earlier], output_items));
  }
  return STRAKE_OK;
}

static strake_status check_views(strake_transform_job *job, unsigned input_kinds,
                                 size_t output_items, strake_value_store *values) {
  STRAKE_TRY(strake_check_inputs_of(input_kinds, job->n, job->in, &job->inputs, values));
  STRAKE_TRY(strake_check_views(strake_output_names, STRAKE_IN_MEMORY, output_items, job->out,
                                STRAKE_MAX_OUTPUTS, &job->outputs));
  STRAKE_TRY(strake_check_limit(values->policy, &job->limit));
  return check_overlap(job, output_items);
}

strake_status strake_check_transform_views(strake_transform_job *job, size_t output_items,
                                           strake_value_store *values) {
  return check_views(job, STRAKE_INPUT_KINDS, output_items, values);
}

void strake_copy_storage_types_as_bits(strake_transform_job *job) {
  const strake_type type = job->in[0].type;
  if (!job->source && type == job->out[0].type && (type == STRAKE_F16 || type == STRAKE_BF16))
    job->in[0].type = job->out[0].type = STRAKE_U16;
}

static strake_status run_whole(strake_policy *policy, strake_transform_job *job) {
  static const uint64_t zero = 0;
  for (strake_view *in = job->in; in < job->in + job->inputs; in++) {
    if (in->kind == STRAKE_VIEW_SEGMENT) *in = strake_value(STRAKE_U64, &zero);
    if (in->kind == STRAKE_VIEW_POSITION) *in = strake_index();
  }
  return job->n ? policy->backend->transform(policy, job) : STRAKE_OK;
}

static strake_status run_in_segments(strake_policy *policy, const strake_transform_args *args,
                                     strake_transform_job *job) {
  strake_segmented_job as_scan = {
      .row_length = args->row_length,
      .offsets = args->offsets,
      .segments = args->segments,
      .scan = {.n = job->n, .limit = job->limit, .offset_base = args->offset_base}};
  STRAKE_TRY(strake_check_segments(&as_scan));
  if (job->n == 0 || as_scan.segments == 0) return STRAKE_OK;
  for (size_t k = 0; k < job->outputs; k++)
    STRAKE_TRY(strake_check_apart(strake_output_names[k], job->out[k], job->n, "offsets",
                                  as_scan.offsets, as_scan.segments + 1));
  if (as_scan.row_length && !strake_any_follows_segments(job->in, job->inputs))
    return run_whole(policy, job);
  STRAKE_REQUIRE_SLOT(policy, segmented_transform);
  return policy->backend->segmented_transform(
      policy, &(strake_segmented_transform_job){as_scan.row_length, as_scan.offsets,
                                                as_scan.segments, args->offset_base, *job});
}

static bool names_segments(const strake_transform_args *args) {
  return args->row_length || args->offsets.kind || args->offsets.data || args->offsets.type ||
         args->segments || args->offset_base;
}

strake_status strake_transform_sized(strake_policy *policy, const strake_transform_args *args,
                                     size_t size) {
  STRAKE_TRACE("strake_transform");
  STRAKE_DIVERT_TO_COMPILER(transform, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, transform);
  strake_transform_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_transform_args, limit)));
  strake_transform_job job = {.n = given.n,
                              .source = given.source,
                              .fn = given.fn,
                              .when = given.when,
                              .limit = given.limit};
  memcpy(job.in, given.in, sizeof job.in);
  memcpy(job.out, given.out, sizeof job.out);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(check_views(&job, STRAKE_INPUT_KINDS | STRAKE_KIND(SEGMENT) | STRAKE_KIND(POSITION),
                         job.n, &values));
  STRAKE_TRY(check_functions(&job));
  strake_copy_storage_types_as_bits(&job);
  return names_segments(&given) ? run_in_segments(policy, &given, &job) : run_whole(policy, &job);
}
