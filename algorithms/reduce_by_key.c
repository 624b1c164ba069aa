#include <string.h>

#include "algorithms/keys.h"
#include "algorithms/limit.h"
#include "algorithms/scan.h"
#include "algorithms/select.h"
#include "policy/compiler.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_keys(strake_reduce_by_key_job *job) {
  const size_t n = job->scan.n;
  size_t outputs;
  STRAKE_TRY(strake_check_views(strake_key_names, STRAKE_IN_MEMORY | STRAKE_KIND(INDEX), n,
                                job->keys, STRAKE_MAX_KEYS, &job->key_count));
  STRAKE_TRY(strake_check_keys(strake_key_names, job->keys, job->key_count, job->scan.equal,
                               job->scan.source));
  STRAKE_TRY(strake_check_views(strake_out_key_names, STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD),
                                job->capacity, job->out_keys, STRAKE_MAX_KEYS, &outputs));
  for (size_t k = 0; k < outputs; k++) {
    STRAKE_TRY(strake_check_moved(strake_key_names[k], job->keys[k], strake_out_key_names[k],
                                  job->out_keys[k], n));
    if (job->out_keys[k].kind == STRAKE_VIEW_DISCARD) job->out_keys[k] = (strake_view){0};
  }
  return STRAKE_OK;
}

static strake_status check_totals(strake_reduce_by_key_job *job, const char *op,
                                  strake_value_store *values) {
  strake_segmented_job by_key = {.keys = job->keys[0], .scan = job->scan};
  strake_scan_job *scan = &by_key.scan;
  if (!scan->total.kind) return STRAKE_INVALID("out is not set");
  STRAKE_TRY(strake_check_inputs(scan->n, scan->in, &scan->inputs, values));
  STRAKE_TRY(strake_check_limit(values->policy, &scan->limit));
  STRAKE_TRY(strake_check_view("out", STRAKE_IN_MEMORY, job->capacity, &scan->total));
  if (!scan->accumulator) scan->accumulator = scan->total.type;
  STRAKE_TRY(strake_check_scan_arithmetic(&by_key, op, "out", values));
  job->scan = *scan;
  return STRAKE_OK;
}

static strake_status check_numbers(strake_reduce_by_key_job *job) {
  const size_t n = job->scan.n;
  STRAKE_TRY(strake_check_view("starts", STRAKE_IN_MEMORY, job->capacity, &job->starts));
  STRAKE_TRY(strake_check_view("count", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), 1, &job->count));
  if (job->starts.kind) STRAKE_TRY(strake_check_holds_index("starts", job->starts.type, n));
  return job->count.kind ? strake_check_holds_count("count", job->count.type, n) : STRAKE_OK;
}

typedef struct output {
  const char *name;
  strake_view view;
  /* A bit for each key that it may replace. A tile reads the key before its first, so the tile
   * before may store only that same key there. The total for that place comes later. */
  unsigned replaces;
} output;

static strake_status check_output(const strake_reduce_by_key_job *job, output out) {
  const strake_scan_job *scan = &job->scan;
  const size_t n = scan->n, room = job->capacity;
  STRAKE_TRY(strake_check_output_overlap(out.name, out.view, room, scan->in, scan->inputs, n));
  for (size_t k = 0; k < job->key_count; k++) {
    const strake_view key = job->keys[k];
    if (out.replaces >> k & 1 && strake_same_items(out.view, key, key.stride ? room : n)) continue;
    STRAKE_TRY(strake_check_apart(out.name, out.view, room, strake_key_names[k], key, n));
  }
  STRAKE_TRY(strake_check_apart(out.name, out.view, room, "init", scan->init, 1));
  STRAKE_TRY(strake_check_apart(out.name, out.view, room, "limit", scan->limit, 1));
  return strake_check_apart("count", job->count, 1, out.name, out.view, room);
}

static strake_status check_count_overlap(const strake_reduce_by_key_job *job) {
  const strake_scan_job *scan = &job->scan;
  const strake_view count = job->count;
  for (size_t k = 0; k < job->key_count; k++)
    STRAKE_TRY(strake_check_apart("count", count, 1, strake_key_names[k], job->keys[k], scan->n));
  for (size_t k = 0; k < scan->inputs; k++)
    STRAKE_TRY(strake_check_apart("count", count, 1, strake_input_names[k], scan->in[k], scan->n));
  STRAKE_TRY(strake_check_apart("count", count, 1, "init", scan->init, 1));
  return strake_check_count_and_limit(count, scan->limit);
}

static strake_status check_overlap(const strake_reduce_by_key_job *job) {
  output outputs[2 + STRAKE_MAX_KEYS] = {{"out", job->scan.total, ~0u}, {"starts", job->starts, 0}};
  for (size_t k = 0; k < job->key_count; k++)
    outputs[2 + k] = (output){strake_out_key_names[k], job->out_keys[k], 1u << k};
  for (const output *each = outputs; each < outputs + 2 + job->key_count; each++) {
    if (!each->view.kind) continue;
    STRAKE_TRY(check_output(job, *each));
    for (const output *earlier = outputs; earlier < each; earlier++)
      STRAKE_TRY(strake_check_apart(each->name, each->view, job->capacity, earlier->name,
                                    earlier->view, job->capacity));
  }
  return check_count_overlap(job);
}

static strake_status run_with(strake_temporaries *temporaries, strake_reduce_by_key_job *job) {
  strake_policy *policy = temporaries->policy;
  STRAKE_TRY(strake_set_limit_aside(temporaries, job->count, &job->scan.limit));
  return policy->backend->reduce_by_key(policy, job);
}

strake_status strake_reduce_by_key_sized(strake_policy *policy,
                                         const strake_reduce_by_key_args *args, size_t size) {
  STRAKE_TRACE("strake_reduce_by_key");
  STRAKE_DIVERT_TO_COMPILER(reduce_by_key, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, reduce_by_key);
  strake_reduce_by_key_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_reduce_by_key_job job = {
      .starts = given.starts,
      .count = given.count,
      .capacity = strake_capacity_of(given.n, given.capacity, given.has_capacity),
      .scan = {.n = given.n,
               .source = given.source,
               .map = given.map,
               .init = given.init,
               .total = given.out,
               .accumulator = given.accumulator,
               .limit = given.limit,
               .equal = given.equal}};
  memcpy(job.keys, given.keys, sizeof given.keys);
  memcpy(job.out_keys, given.out_keys, sizeof given.out_keys);
  memcpy(job.scan.in, given.in, sizeof given.in);

  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(check_keys(&job));
  STRAKE_TRY(check_totals(&job, given.op, &values));
  STRAKE_TRY(check_numbers(&job));
  STRAKE_TRY(check_overlap(&job));
  if (!given.n && !job.count.kind) return STRAKE_OK;
  strake_temporaries temporaries;
  temporaries.policy = policy;
  temporaries.count = 0;
  return strake_give_back(&temporaries, run_with(&temporaries, &job));
}
