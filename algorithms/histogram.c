/* Counts and integer sums come from the backend's slot. Real sums depend on their order, so they
 * are composed: the slot finds the bins and their sizes, and a sort and a reduction do the rest. */
#include <math.h>
#include <string.h>

#include "algorithms/arguments.h"
#include "algorithms/limit.h"
#include "policy/compiler.h"
#include "policy/float_mode.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static bool has_range(const strake_histogram_job *job) { return job->low != 0 || job->high != 0; }

static strake_status check_rule(strake_histogram_job *job) {
  if (job->bin && job->edges.kind) return STRAKE_INVALID("bin and edges are both set");
  if (has_range(job) && (job->bin || job->edges.kind))
    return STRAKE_INVALID("%s is set, and so is low or high", job->bin ? "bin" : "edges");
  if (has_range(job) && !(job->low < job->high && isfinite(job->high - job->low)))
    return STRAKE_INVALID("high - low must be finite and positive, but low is %g and high is %g",
                          job->low, job->high);
  STRAKE_TRY(strake_check_function("bin", job->bin, job->source));
  STRAKE_TRY(strake_check_source(&job->source, job->bin));
  if (job->bin) return STRAKE_OK;

  const strake_type type = job->in[0].type;
  if (job->inputs > 1) return STRAKE_INVALID("in[1] is set, but bin is NULL");
  if (job->in[0].kind == STRAKE_VIEW_POINTER || !strake_type_is_builtin(type))
    return STRAKE_INVALID("in[0] is not a number, so bin must be set");
  if (job->edges.kind && job->edges.type != type)
    return STRAKE_INVALID("edges: %s is not %s, the type of in[0]",
                          strake_type_name(job->edges.type), strake_type_name(type));
  if (!job->edges.kind && !has_range(job) && !strake_type_is_integer(type))
    return STRAKE_INVALID("in[0]: %s is not an integer type; set low and high, edges or bin",
                          strake_type_name(type));
  return STRAKE_OK;
}

static strake_status check_sums(const strake_histogram_job *job) {
  if (!job->weights.kind) return strake_check_holds_count("out", job->out.type, job->n);
  const bool weights_fit = strake_type_is_builtin(job->weights.type);
  if (weights_fit && strake_type_is_builtin(job->out.type)) return STRAKE_OK;
  return STRAKE_INVALID("%s: %s is not a built-in type", weights_fit ? "out" : "weights",
                        strake_type_name(weights_fit ? job->out.type : job->weights.type));
}

static size_t edge_count(const strake_histogram_job *job) { return job->bins ? job->bins + 1 : 0; }

static strake_status check_overlap(const strake_histogram_job *job) {
  const strake_view out = job->out;
  STRAKE_TRY(strake_check_output_overlap("out", out, job->bins, NULL, 0, 0));
  for (size_t k = 0; k < job->inputs; k++)
    STRAKE_TRY(
        strake_check_apart("out", out, job->bins, strake_input_names[k], job->in[k], job->n));
  STRAKE_TRY(strake_check_apart("out", out, job->bins, "edges", job->edges, edge_count(job)));
  STRAKE_TRY(strake_check_apart("out", out, job->bins, "weights", job->weights, job->n));
  return strake_check_apart("out", out, job->bins, "limit", job->limit, 1);
}

static strake_status check_job(strake_histogram_job *job, strake_value_store *values) {
  if (!job->out.kind) return STRAKE_INVALID("out is not set");
  if (job->bins >= PTRDIFF_MAX)
    return STRAKE_INVALID("bins: %zu overflows a signed 64-bit count", job->bins);
  STRAKE_TRY(strake_check_inputs(job->n, job->in, &job->inputs, values));
  if (!job->inputs) return STRAKE_INVALID("in[0] is not set");
  STRAKE_TRY(strake_check_view("edges", STRAKE_IN_MEMORY, edge_count(job), &job->edges));
  STRAKE_TRY(strake_check_view("weights",
                               STRAKE_IN_MEMORY | STRAKE_KIND(VALUE) | STRAKE_KIND(INDEX), job->n,
                               &job->weights));
  STRAKE_TRY(
      strake_check_view("out", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), job->bins, &job->out));
  STRAKE_TRY(strake_check_limit(values->policy, &job->limit));
  STRAKE_TRY(check_sums(job));
  STRAKE_TRY(strake_keep_value("weights", &job->weights, values));
  /* The caller's rounding or flush-to-zero must not decide whether a range is valid. */
  const uint64_t callers_mode = strake_enter_default_float_mode();
  const strake_status status = check_rule(job);
  strake_leave_default_float_mode(callers_mode);
  STRAKE_TRY(status);
  return check_overlap(job);
}

static strake_status convert(strake_policy *policy, size_t n, strake_view from, strake_view to,
                             strake_view limit) {
  return strake_transform(
      policy, &(strake_transform_args){.n = n, .in = {from}, .out = {to}, .limit = limit});
}

static strake_status sum_integers(strake_temporaries *temporaries, strake_histogram_job job) {
  strake_policy *policy = temporaries->policy;
  const strake_view weights = job.weights, out = job.out;
  const bool converts_weights =
      weights.kind && !(strake_view_in_memory(weights) && strake_type_is_integer(weights.type));
  const bool is_narrow = strake_type_size(out.type) < 4;
  if (converts_weights) STRAKE_TRY(strake_borrow(temporaries, out.type, job.n, &job.weights));
  if (is_narrow) STRAKE_TRY(strake_borrow(temporaries, STRAKE_U32, job.bins, &job.out));

  if (converts_weights) STRAKE_TRY(convert(policy, job.n, weights, job.weights, job.limit));
  STRAKE_TRY(policy->backend->histogram(policy, &job));
  return is_narrow ? convert(policy, job.bins, job.out, out, (strake_view){0}) : STRAKE_OK;
}

static strake_type unsigned_type_for(size_t most) {
  return most >> 32 ? STRAKE_U64 : most >> 16 ? STRAKE_U32 : most >> 8 ? STRAKE_U16 : STRAKE_U8;
}

/* Items in no bin get the greatest key, so they sort to the end, past the last offset. */
static strake_status sum_reals(strake_temporaries *temporaries, strake_histogram_job job) {
  strake_policy *policy = temporaries->policy;
  const strake_view out = job.out;
  strake_view weights = job.weights, sorted_bins, sorted, offsets;
  STRAKE_TRY(strake_borrow(temporaries, unsigned_type_for(job.bins), job.n, &job.item_bins));
  STRAKE_TRY(strake_borrow(temporaries, job.item_bins.type, job.n, &sorted_bins));
  STRAKE_TRY(strake_borrow(temporaries, weights.type, job.n, &sorted));
  STRAKE_TRY(
      strake_borrow(temporaries, job.n >> 32 ? STRAKE_U64 : STRAKE_U32, job.bins + 1, &offsets));

  job.weights = job.out = (strake_view){0};
  STRAKE_TRY(policy->backend->histogram(policy, &job));
  if (weights.kind != STRAKE_VIEW_ARRAY) {
    STRAKE_TRY(convert(policy, job.n, weights, sorted, job.limit));
    weights = sorted;
  }
  /* The sort skips the bytes that are always 0 by itself, and a bit range would slow it. */
  STRAKE_TRY(strake_sort(policy, &(strake_sort_args){.n = job.n,
                                                     .keys = job.item_bins,
                                                     .values = weights,
                                                     .sorted_keys = sorted_bins,
                                                     .sorted_values = sorted,
                                                     .limit = job.limit}));
  STRAKE_TRY(strake_search(policy, &(strake_search_args){.n = job.bins + 1,
                                                         .needles = strake_index(),
                                                         .sorted_n = job.n,
                                                         .sorted = sorted_bins,
                                                         .sorted_limit = job.limit,
                                                         .lower = offsets}));
  return strake_reduce(
      policy,
      &(strake_reduce_args){
          .n = job.n, .in = {sorted}, .out = out, .offsets = offsets, .segments = job.bins});
}

static strake_status sum(strake_temporaries *temporaries, const strake_histogram_job *job) {
  static const uint8_t zero = 0;
  if (job->n == 0)
    return convert(temporaries->policy, job->bins, strake_value(STRAKE_U8, &zero), job->out,
                   (strake_view){0});
  return strake_type_is_integer(job->out.type) ? sum_integers(temporaries, *job)
                                               : sum_reals(temporaries, *job);
}

static strake_status sum_for_host(strake_temporaries *temporaries, strake_histogram_job *job) {
  strake_policy *policy = temporaries->policy;
  const strake_view host = job->out;
  STRAKE_REQUIRE_SLOT(policy, copy);
  STRAKE_TRY(strake_check_host(policy, "out", host));
  STRAKE_TRY(strake_borrow(temporaries, host.type, job->bins, &job->out));
  STRAKE_TRY(sum(temporaries, job));
  return policy->backend->copy(policy, host.data, job->out.data,
                               job->bins * strake_type_size(host.type));
}

strake_status strake_histogram_sized(strake_policy *policy, const strake_histogram_args *args,
                                     size_t size) {
  STRAKE_TRACE("strake_histogram");
  STRAKE_DIVERT_TO_COMPILER(histogram, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, histogram);
  strake_histogram_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_histogram_job job = {.n = given.n,
                              .bins = given.bins,
                              .source = given.source,
                              .bin = given.bin,
                              .edges = given.edges,
                              .low = given.low,
                              .high = given.high,
                              .weights = given.weights,
                              .out = given.out,
                              .limit = given.limit};
  memcpy(job.in, given.in, sizeof job.in);
  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(check_job(&job, &values));
  if (job.bins == 0) return STRAKE_OK;
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, job.out.kind == STRAKE_VIEW_RESULT
                                            ? sum_for_host(&temporaries, &job)
                                            : sum(&temporaries, &job));
}
