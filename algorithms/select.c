#include "algorithms/select.h"

#include "algorithms/keys.h"
#include "algorithms/limit.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/select_job.h"
#include "policy/vtable.h"

size_t strake_capacity_of(size_t n, size_t capacity, bool has_capacity) {
  return capacity || has_capacity ? strake_min(capacity, n) : n;
}

strake_status strake_check_when(const strake_transform_job *items) {
  if (items->when) return strake_check_function("when", items->when, items->source);
  if (!items->inputs) return STRAKE_INVALID("in[0] is not set, nor when");
  const strake_view flags = items->in[items->inputs - 1];
  if (flags.kind != STRAKE_VIEW_POINTER && strake_type_is_builtin(flags.type)) return STRAKE_OK;
  return STRAKE_INVALID("when is NULL, so %s must hold flags of a built-in type",
                        strake_input_names[items->inputs - 1]);
}

/* An output that is in place may cover other inputs, if they are its own fields. */
static strake_status check_overlap(const strake_select_job *job, size_t k, bool is_rest) {
  const strake_transform_job *items = &job->items;
  const char *name = is_rest ? strake_rest_names[k] : strake_output_names[k];
  const strake_view to = is_rest ? job->rest[k] : items->out[k];
  const size_t n = items->n, room = job->capacity;
  const bool is_in_place = !is_rest && strake_view_in_memory(to) && to.type == items->in[k].type &&
                           strake_same_items(to, items->in[k], items->in[k].stride ? room : n);
  STRAKE_TRY(strake_check_output_overlap(name, to, room, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart(name, to, room, "limit", items->limit, 1));
  for (size_t i = 0; i < items->inputs; i++)
    if (!is_in_place || !strake_is_field(items->in[i], items->in[k], n))
      STRAKE_TRY(strake_check_apart(name, to, room, strake_input_names[i], items->in[i], n));
  for (size_t j = 0; j < (is_rest ? items->outputs : k); j++)
    STRAKE_TRY(strake_check_apart(name, to, room, strake_output_names[j], items->out[j], room));
  for (size_t j = 0; j < k && is_rest; j++)
    STRAKE_TRY(strake_check_apart(name, to, room, strake_rest_names[j], job->rest[j], room));
  return STRAKE_OK;
}

static strake_status check_column(const strake_select_job *job, size_t k) {
  const strake_view in = job->items.in[k], out = job->items.out[k], rest = job->rest[k];
  const char *in_name = strake_input_names[k], *out_name = strake_output_names[k];
  STRAKE_TRY(strake_check_moved(in_name, in, out_name, out, job->items.n));
  STRAKE_TRY(strake_check_moved(in_name, in, strake_rest_names[k], rest, job->items.n));
  if (strake_view_in_memory(out))
    STRAKE_TRY(strake_check_moved(out_name, out, strake_rest_names[k], rest, job->items.n));
  STRAKE_TRY(check_overlap(job, k, false));
  return check_overlap(job, k, true);
}

static void drop_unwanted(strake_select_job *job) {
  strake_transform_job *items = &job->items;
  size_t wanted = 0;
  for (size_t k = 0; k < items->outputs; k++) {
    const strake_view out = items->out[k], rest = job->rest[k];
    items->out[k] = job->rest[k] = (strake_view){0};
    if (!strake_view_in_memory(out) && !strake_view_in_memory(rest)) continue;
    job->from[wanted] = k;
    items->out[wanted] = out.kind == STRAKE_VIEW_DISCARD ? strake_array(rest.type, NULL) : out;
    job->rest[wanted++] = rest.kind == STRAKE_VIEW_DISCARD ? strake_array(out.type, NULL) : rest;
  }
  items->outputs = wanted;
}

strake_status strake_check_columns(const strake_policy *policy, strake_select_job *job) {
  strake_transform_job *items = &job->items;
  const unsigned kinds = STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD);
  size_t rests;
  STRAKE_TRY(strake_check_views(strake_output_names, kinds, job->capacity, items->out,
                                STRAKE_MAX_OUTPUTS, &items->outputs));
  STRAKE_TRY(strake_check_views(strake_rest_names, kinds, items->n, job->rest, STRAKE_MAX_OUTPUTS,
                                &rests));
  if (rests && rests != items->outputs) {
    const size_t k = strake_min(rests, items->outputs);
    return STRAKE_INVALID("%s is not set; use strake_discard() if it is not wanted",
                          k < rests ? strake_output_names[k] : strake_rest_names[k]);
  }
  STRAKE_TRY(strake_check_limit(policy, &items->limit));
  for (size_t k = 0; k < items->outputs; k++) STRAKE_TRY(check_column(job, k));
  drop_unwanted(job);
  job->moves = true;
  return STRAKE_OK;
}

static strake_status check_kept_bytes(const strake_select_job *job) {
  size_t bytes = 0;
  for (size_t k = 0; k < job->items.outputs; k++) {
    bytes += strake_type_size(job->items.out[k].type);
    if (bytes > STRAKE_MAX_KEPT_BYTES)
      return STRAKE_UNSUPPORTED("%s: one item of each output is past the limit of %d bytes",
                                strake_output_names[job->from[k]], STRAKE_MAX_KEPT_BYTES);
  }
  return STRAKE_OK;
}

strake_status strake_check_select_results(strake_select_job *job) {
  const strake_transform_job *items = &job->items;
  STRAKE_TRY(check_kept_bytes(job));
  STRAKE_TRY(strake_check_view("count", STRAKE_IN_MEMORY | STRAKE_KIND(RESULT), 1, &job->count));
  if (!job->count.kind) {
    if (items->outputs || items->fn) return STRAKE_OK;
    return STRAKE_INVALID("out[0] is not set, nor count, so the call has no result");
  }
  const strake_view count = job->count;
  STRAKE_TRY(strake_check_holds_count("count", count.type, items->n));
  for (size_t i = 0; i < items->inputs; i++)
    STRAKE_TRY(
        strake_check_apart("count", count, 1, strake_input_names[i], items->in[i], items->n));
  for (size_t k = 0; k < items->outputs; k++) {
    const size_t j = job->from[k];
    if (items->out[k].data)
      STRAKE_TRY(strake_check_apart("count", count, 1, strake_output_names[j], items->out[k],
                                    job->capacity));
    if (job->rest[k].data)
      STRAKE_TRY(
          strake_check_apart("count", count, 1, strake_rest_names[j], job->rest[k], items->n));
  }
  return strake_check_count_and_limit(count, items->limit);
}

/* The first release's form has a slot of its own, which is all that an older backend has. */
static strake_status run_with(strake_temporaries *temporaries, strake_select_job *job) {
  strake_policy *policy = temporaries->policy;
  strake_transform_job *items = &job->items;
  for (size_t k = 0; k < items->outputs && job->appends_rest; k++)
    STRAKE_TRY(strake_borrow(temporaries, items->out[k].type, items->n, &job->rest[k]));
  STRAKE_TRY(strake_set_limit_aside(temporaries, job->count, &items->limit));
  if (job->moves || !items->when) return policy->backend->select(policy, job);
  return policy->backend->copy_if(policy, &(strake_copy_if_job){job->capacity, job->count, *items});
}

strake_status strake_run_select(strake_policy *policy, strake_select_job *job) {
  if (!job->items.n && !job->count.kind) return STRAKE_OK;
  strake_temporaries temporaries;
  temporaries.policy = policy;
  temporaries.count = 0;
  return strake_give_back(&temporaries, run_with(&temporaries, job));
}
