#include "algorithms/arguments.h"
#include "algorithms/limit.h"
#include "algorithms/segments.h"
#include "algorithms/top_k_sorting.h"
#include "policy/arithmetic.h"
#include "policy/compiler.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static size_t longest_segment(const strake_top_k_job *job) {
  return job->row_length ? job->row_length : job->n;
}

/* Also cuts k to what a segment can hold, and counts the outputs. */
static strake_status check_segments(strake_top_k_job *job) {
  strake_segmented_job shape = {
      .row_length = job->row_length,
      .offsets = job->offsets,
      .segments = job->segments,
      .scan = {.n = job->n, .limit = job->limit, .offset_base = job->offset_base}};
  STRAKE_TRY(strake_check_segments(&shape));
  job->offsets = shape.offsets;
  job->segments = strake_is_segmented(&shape) ? shape.segments : 1;
  job->row_length = job->segments > 1 ? shape.row_length : 0;
  job->k = strake_min(job->pitch, longest_segment(job));
  if (job->k == 0 || job->segments == 0) return STRAKE_OK;
  const size_t last = strake_min(job->k, job->n - (job->segments - 1) * job->row_length);
  if (__builtin_mul_overflow(job->segments - 1, job->pitch, &job->outputs) ||
      job->outputs > PTRDIFF_MAX - last)
    return STRAKE_INVALID("k: %zu items for each of %zu segments overflow a signed 64-bit count",
                          job->pitch, job->segments);
  job->outputs += last;
  return STRAKE_OK;
}

/* Makes a discarded output NONE. */
static strake_status check_output(const strake_top_k_job *job, const char *name, strake_view *out,
                                  const char *in_name, strake_view in) {
  STRAKE_TRY(strake_check_view(name, STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD), job->outputs, out));
  if (!in.kind)
    return out->kind ? STRAKE_INVALID("%s is set, but %s is not", name, in_name) : STRAKE_OK;
  if (!out->kind) return STRAKE_INVALID("%s is not set; strake_discard() drops it", name);
  if (out->kind == STRAKE_VIEW_DISCARD) {
    *out = (strake_view){0};
    return STRAKE_OK;
  }
  if (!strake_view_in_memory(in))
    return strake_check_holds_index(name, out->type,
                                    in.kind == STRAKE_VIEW_INDEX ? job->n : longest_segment(job));
  if (out->type == in.type) return STRAKE_OK;
  return STRAKE_INVALID("%s: its type, %s, is not that of %s, %s", name,
                        strake_type_name(out->type), in_name, strake_type_name(in.type));
}

static strake_status check_overlap(const strake_top_k_job *job, const char *name, strake_view out,
                                   strake_view in) {
  const size_t n = job->n, count = job->outputs;
  STRAKE_TRY(strake_check_output_overlap(name, out, count, NULL, 0, 0));
  const bool is_in_place = strake_same_items(out, in, count);
  if (!is_in_place || !strake_is_field(job->keys, in, n))
    STRAKE_TRY(strake_check_apart(name, out, count, "keys", job->keys, n));
  if (!is_in_place || !strake_is_field(job->values, in, n))
    STRAKE_TRY(strake_check_apart(name, out, count, "values", job->values, n));
  STRAKE_TRY(strake_check_apart(name, out, count, "offsets", job->offsets, job->segments + 1));
  return strake_check_apart(name, out, count, "limit", job->limit, 1);
}

static strake_status check_job(const strake_policy *policy, strake_top_k_job *job) {
  STRAKE_TRY(strake_check_view("keys", STRAKE_IN_MEMORY, job->n, &job->keys));
  if (!job->keys.kind) return STRAKE_INVALID("keys is not set");
  if (!strake_type_is_builtin(job->keys.type))
    return STRAKE_INVALID("keys: %s is not a built-in type", strake_type_name(job->keys.type));
  STRAKE_TRY(strake_check_view("values",
                               STRAKE_IN_MEMORY | STRAKE_KIND(INDEX) | STRAKE_KIND(POSITION),
                               job->n, &job->values));
  STRAKE_TRY(strake_check_limit(policy, &job->limit));
  STRAKE_TRY(check_segments(job));
  STRAKE_TRY(check_output(job, "top_keys", &job->top_keys, "keys", job->keys));
  STRAKE_TRY(check_output(job, "top_values", &job->top_values, "values", job->values));
  if (!job->top_values.kind) job->values = (strake_view){0};
  STRAKE_TRY(check_overlap(job, "top_keys", job->top_keys, job->keys));
  STRAKE_TRY(check_overlap(job, "top_values", job->top_values, job->values));
  return strake_check_apart("top_values", job->top_values, job->outputs, "top_keys", job->top_keys,
                            job->outputs);
}

static bool is_overwritten(const strake_top_k_job *job, strake_view in) {
  return (job->top_keys.data == job->keys.data && strake_is_field(in, job->keys, job->n)) ||
         (job->top_values.data == job->values.data && strake_is_field(in, job->values, job->n));
}

/* In place, the slot reads a copy. */
static strake_status set_inputs_aside(strake_temporaries *temporaries, strake_top_k_job *job) {
  strake_policy *policy = temporaries->policy;
  strake_view *const inputs[] = {&job->keys, &job->values};
  const bool needs_copy[] = {is_overwritten(job, job->keys), is_overwritten(job, job->values)};
  strake_gather_job copy = {.n = job->n, .limit = job->limit};
  for (size_t j = 0; j < 2; j++) {
    if (!needs_copy[j]) continue;
    const strake_view from = *inputs[j];
    const char *name = j ? "values" : "keys";
    STRAKE_TRY(strake_borrow(temporaries, from.type, job->n, inputs[j]));
    copy.column[copy.columns++] =
        (strake_gather_column){.from = from, .to = *inputs[j], .from_name = name, .to_name = name};
  }
  if (!copy.columns) return STRAKE_OK;
  STRAKE_REQUIRE_SLOT(policy, gather);
  return policy->backend->gather(policy, &copy);
}

static bool needs_sort(const strake_policy *policy, const strake_top_k_job *job) {
  const bool is_sparse = job->n / job->segments / job->k >= STRAKE_SPARSE_TOP_K;
  const bool takes_more = is_sparse && strake_has_feature(policy, STRAKE_FEATURE_LARGE_K);
  return job->k > (takes_more ? STRAKE_MAX_LARGE_K : STRAKE_MAX_SELECTED);
}

static strake_status run(strake_temporaries *temporaries, strake_top_k_job *job) {
  STRAKE_TRY(set_inputs_aside(temporaries, job));
  if (needs_sort(temporaries->policy, job)) return strake_top_k_by_sorting(temporaries, *job);
  return temporaries->policy->backend->top_k(temporaries->policy, job);
}

strake_status strake_top_k_sized(strake_policy *policy, const strake_top_k_args *args,
                                 size_t size) {
  STRAKE_TRACE("strake_top_k");
  STRAKE_DIVERT_TO_COMPILER(top_k, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, top_k);
  strake_top_k_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_top_k_job job = {.n = given.n,
                          .pitch = given.k,
                          .keys = given.keys,
                          .values = given.values,
                          .top_keys = given.top_keys,
                          .top_values = given.top_values,
                          .smallest = given.smallest,
                          .nans_greatest = given.nans_greatest,
                          .unsorted = given.unsorted,
                          .limit = given.limit,
                          .row_length = given.row_length,
                          .offsets = given.offsets,
                          .segments = given.segments,
                          .offset_base = given.offset_base};
  STRAKE_TRY(check_job(policy, &job));
  if (job.outputs == 0 || (!job.top_keys.kind && !job.top_values.kind)) return STRAKE_OK;
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, run(&temporaries, &job));
}
