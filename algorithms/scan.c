#include "algorithms/scan.h"

#include <string.h>

#include "algorithms/arguments.h"
#include "algorithms/limit.h"
#include "algorithms/operators.h"
#include "algorithms/segments.h"
#include "policy/arithmetic.h"
#include "policy/compiler.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_size(const char *name, strake_type type) {
  if (strake_type_size(type) <= STRAKE_MAX_ACCUMULATOR_SIZE) return STRAKE_OK;
  return STRAKE_UNSUPPORTED("%s: %s has %zu bytes, past a scan's limit of %d", name,
                            strake_type_name(type), strake_type_size(type),
                            STRAKE_MAX_ACCUMULATOR_SIZE);
}

static size_t total_count(const strake_segmented_job *job) {
  return strake_is_segmented(job) ? job->segments : 1;
}

static strake_status check_equal(const strake_policy *policy, const strake_segmented_job *job) {
  if (!job->scan.equal) return STRAKE_OK;
  if (!job->keys.kind) return STRAKE_INVALID("equal is set, but keys is not");
  STRAKE_TRY(strake_check_function("equal", job->scan.equal, job->scan.source));
  return strake_require_feature(policy, STRAKE_FEATURE_EQUAL, "equal");
}

static strake_status check_views(strake_segmented_job *segmented, const char *total_name,
                                 strake_value_store *values) {
  strake_scan_job *job = &segmented->scan;
  STRAKE_TRY(strake_check_inputs(job->n, job->in, &job->inputs, values));
  STRAKE_TRY(strake_check_limit(values->policy, &job->limit));
  STRAKE_TRY(strake_check_segments(segmented));
  STRAKE_TRY(check_equal(values->policy, segmented));
  STRAKE_TRY(strake_check_view("out", STRAKE_IN_MEMORY, job->n, &job->out));
  STRAKE_TRY(strake_check_view(total_name, STRAKE_IN_MEMORY | STRAKE_KIND(RESULT),
                               total_count(segmented), &job->total));
  if (!job->out.kind && !job->total.kind && !job->finish)
    return STRAKE_INVALID("out is not set, nor total or finish, so the scan has no result");
  return STRAKE_OK;
}

static strake_status choose_accumulator(strake_scan_job *job) {
  const char *name = job->accumulator ? "accumulator" : "out";
  if (!job->accumulator) {
    if (job->finish || !job->out.kind)
      return STRAKE_INVALID("accumulator must be set in a scan with finish, or without out");
    job->accumulator = job->out.type;
  }
  if (!strake_type_size(job->accumulator))
    return STRAKE_INVALID("accumulator: unknown type %u", job->accumulator);
  job->accumulator = strake_type_widened(job->accumulator);
  return check_size(name, job->accumulator);
}

static strake_status check_map(strake_scan_job *job) {
  if (job->map_inputs > job->inputs)
    return STRAKE_INVALID("map_inputs: %zu is more than the %zu inputs", job->map_inputs,
                          job->inputs);
  if (job->map) {
    if (job->map_inputs == 0) job->map_inputs = job->inputs;
    STRAKE_TRY(strake_check_function("map", job->map, job->source));
  } else {
    if (job->map_inputs > 1) return STRAKE_INVALID("map_inputs is set, but map is NULL");
    job->map_inputs = 1;
    STRAKE_TRY(strake_check_conversion("in[0]", job->in[0], "accumulator", job->accumulator));
  }
  if (job->inputs > job->map_inputs && !job->finish)
    return STRAKE_INVALID("%s is set, but there is no map or other function to take it",
                          strake_input_names[job->map_inputs]);
  return STRAKE_OK;
}

/* Any segment between offsets may be empty, and any limit may be 0. */
static bool stores_empty_prefix(const strake_segmented_job *segmented) {
  const strake_scan_job *job = &segmented->scan;
  if (job->init.kind || (segmented->offsets.kind && !segmented->segments)) return false;
  if (job->n && job->exclusive) return true;
  return job->total.kind && total_count(segmented) &&
         (!job->n || segmented->offsets.kind || job->limit.kind);
}

static strake_status check_functions(strake_policy *policy, strake_segmented_job *segmented,
                                     const char *op) {
  strake_scan_job *job = &segmented->scan;
  STRAKE_TRY(strake_choose_operator(policy, op ? op : "+", job->source, job->accumulator, &job->op,
                                    &job->user_op));
  STRAKE_TRY(check_map(job));
  STRAKE_TRY(strake_check_function("finish", job->finish, job->source));
  if (job->user_op && stores_empty_prefix(segmented))
    return STRAKE_INVALID("init must be set: %s has no known identity to store for an empty prefix",
                          job->user_op);
  const strake_view others[] = {job->out, job->init, job->total};
  return strake_check_source(&job->source,
                             job->map || job->user_op || job->finish || job->equal ||
                                 strake_any_user_type(job->in, job->inputs) ||
                                 strake_any_user_type(others, STRAKE_COUNT_OF(others)));
}

strake_status strake_check_scan_arithmetic(strake_segmented_job *segmented, const char *op,
                                           const char *total_name, strake_value_store *values) {
  strake_scan_job *job = &segmented->scan;
  STRAKE_TRY(strake_check_view("init", STRAKE_IN_MEMORY | STRAKE_KIND(VALUE), 1, &job->init));
  STRAKE_TRY(check_size("init", job->init.type));
  STRAKE_TRY(check_size(total_name, job->total.type));
  STRAKE_TRY(strake_keep_value("init", &job->init, values));
  STRAKE_TRY(choose_accumulator(job));
  return check_functions(values->policy, segmented, op);
}

static strake_status check_overlap(const strake_segmented_job *segmented, const char *total_name) {
  const strake_scan_job *job = &segmented->scan;
  const size_t totals = total_count(segmented);
  STRAKE_TRY(strake_check_output_overlap("out", job->out, job->n, job->in, job->inputs, job->n));
  STRAKE_TRY(strake_check_apart("out", job->out, job->n, "init", job->init, 1));
  STRAKE_TRY(strake_check_apart("out", job->out, job->n, "limit", job->limit, 1));
  STRAKE_TRY(strake_check_apart(total_name, job->total, totals, "limit", job->limit, 1));
  STRAKE_TRY(strake_check_output_overlap(total_name, job->total, totals, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart(total_name, job->total, totals, "out", job->out, job->n));
  for (size_t i = 0; i < job->inputs; i++)
    STRAKE_TRY(strake_check_apart(total_name, job->total, totals, strake_input_names[i], job->in[i],
                                  job->n));
  if (strake_is_segmented(segmented))
    STRAKE_TRY(strake_check_segment_overlap(segmented, total_name));
  else if (strake_same_items(job->total, job->init, 1))
    return STRAKE_OK;
  return strake_check_apart(total_name, job->total, totals, "init", job->init, 1);
}

strake_status strake_check_scan(const strake_scan_args *args, const char *total_name,
                                strake_value_store *values, strake_segmented_job *job) {
  const bool has_prefixes = args->out.kind || args->finish;
  *job = (strake_segmented_job){
      .row_length = args->row_length,
      .keys = args->keys,
      .offsets = args->offsets,
      .segments = args->segments,
      .scan = {.n = args->n,
               .source = args->source,
               .map = args->map,
               .finish = args->finish,
               .map_inputs = args->map_inputs,
               .out = args->out,
               .init = args->init,
               .total = args->total,
               .accumulator = args->accumulator,
               .exclusive = (args->exclusive && has_prefixes) || args->n == 0,
               .limit = args->limit,
               .offset_base = args->offset_base,
               .equal = args->equal}};
  memcpy(job->scan.in, args->in, sizeof args->in);
  STRAKE_TRY(check_views(job, total_name, values));
  STRAKE_TRY(strake_check_scan_arithmetic(job, args->op, total_name, values));
  return check_overlap(job, total_name);
}

strake_status strake_run_scan(strake_policy *policy, const strake_scan_args *args, bool spans_all,
                              const char *total_name) {
  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  strake_segmented_job job;
  STRAKE_TRY(strake_check_scan(args, total_name, &values, &job));
  if (strake_is_segmented(&job)) return strake_run_segmented(policy, &job, spans_all, total_name);
  STRAKE_REQUIRE_SLOT(policy, scan);
  return job.scan.n || job.scan.total.kind ? policy->backend->scan(policy, &job.scan) : STRAKE_OK;
}

strake_status strake_scan_sized(strake_policy *policy, const strake_scan_args *args, size_t size) {
  STRAKE_TRACE("strake_scan");
  STRAKE_DIVERT_TO_COMPILER(scan, policy, args, size);
  if (!policy) return STRAKE_INVALID("policy is NULL");
  strake_scan_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_scan_args, limit)));
  return strake_run_scan(policy, &given, size <= offsetof(strake_scan_args, limit), "total");
}
