#include "algorithms/locate.h"

#include "algorithms/scan.h"
#include "algorithms/segments.h"
#include "algorithms/temporaries.h"
#include "policy/types.h"
#include "policy/vtable.h"

static size_t total_count(const strake_segmented_job *job) {
  return strake_is_segmented(job) ? job->segments : 1;
}

/* A scan must have a result, so without `out` the checks see `at` as its total. */
static strake_status check_reduction(strake_scan_args *args, strake_value_store *values,
                                     strake_locate_job *job) {
  const strake_view out = args->total;
  if (args->init.kind) return STRAKE_INVALID("at and init are both set");
  if (!out.kind) {
    if (out.data || out.type) return STRAKE_INVALID("out: the view's kind is not set");
    if (!args->accumulator && args->map)
      return STRAKE_INVALID("accumulator must be set in a reduction with map, but without out");
    if (!args->in[0].kind && !args->map) return STRAKE_INVALID("in[0] is not set");
    if (!args->accumulator) args->accumulator = args->in[0].type;
    args->total = job->at;
  }
  strake_scan_job *scan = &job->reduction.scan;
  const strake_status status =
      strake_check_scan(args, out.kind ? "out" : "at", values, &job->reduction);
  if (scan->user_op ||
      (status == STRAKE_OK && scan->op != STRAKE_OP_MIN && scan->op != STRAKE_OP_MAX))
    return STRAKE_INVALID("at: op must be the built-in \"min\" or \"max\"");
  if (!out.kind) scan->total = out;
  return status;
}

static strake_status check_at(strake_locate_job *job) {
  const strake_segmented_job *reduction = &job->reduction;
  const strake_scan_job *scan = &reduction->scan;
  const size_t count = total_count(reduction);
  STRAKE_TRY(strake_check_view("at", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), count, &job->at));
  STRAKE_TRY(strake_check_holds_index(
      "at", job->at.type, reduction->row_length && scan->n ? reduction->row_length : scan->n));
  STRAKE_TRY(strake_check_output_overlap("at", job->at, count, NULL, 0, 0));
  for (size_t i = 0; i < scan->inputs; i++)
    STRAKE_TRY(
        strake_check_apart("at", job->at, count, strake_input_names[i], scan->in[i], scan->n));
  STRAKE_TRY(strake_check_apart("at", job->at, count, "out", scan->total, count));
  STRAKE_TRY(strake_check_apart("at", job->at, count, "limit", scan->limit, 1));
  return strake_check_apart("at", job->at, count, "offsets", reduction->offsets, count + 1);
}

/* A backend delivers only single items to the host, so those of segments go by temporaries. */
static strake_status run_segments(strake_temporaries *temporaries, strake_locate_job *job) {
  strake_policy *policy = temporaries->policy;
  const size_t count = job->reduction.segments;
  const char *const names[] = {"out", "at"};
  strake_view *const outputs[] = {&job->reduction.scan.total, &job->at};
  void *host[] = {NULL, NULL};
  for (size_t k = 0; k < 2; k++) {
    if (outputs[k]->kind != STRAKE_VIEW_RESULT) continue;
    STRAKE_REQUIRE_SLOT(policy, copy);
    STRAKE_TRY(strake_check_host(policy, names[k], *outputs[k]));
    host[k] = outputs[k]->data;
    STRAKE_TRY(strake_borrow(temporaries, outputs[k]->type, count, outputs[k]));
  }
  STRAKE_TRY(policy->backend->locate(policy, job));
  for (size_t k = 0; k < 2; k++)
    if (host[k])
      STRAKE_TRY(policy->backend->copy(policy, host[k], outputs[k]->data,
                                       count * strake_type_size(outputs[k]->type)));
  return STRAKE_OK;
}

strake_status strake_run_locate(strake_policy *policy, strake_scan_args reduction, strake_view at) {
  if (!STRAKE_HAS_SLOT(policy->backend, locate))
    return STRAKE_UNSUPPORTED("at: the %s backend does not support it", policy->backend->name);
  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  strake_locate_job job = {.at = at};
  STRAKE_TRY(check_reduction(&reduction, &values, &job));
  STRAKE_TRY(check_at(&job));
  if (!strake_is_segmented(&job.reduction)) return policy->backend->locate(policy, &job);
  if (!job.reduction.segments) return STRAKE_OK;
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, run_segments(&temporaries, &job));
}
