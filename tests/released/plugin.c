/* A plugin with every slot of release 0.1.0. It turns each job back into a call on seq, field by
 * field, so its results are right only while the jobs keep their layout and meaning. */
#include <strake/backend.h>

#include "fixture.h"

typedef struct relay {
  strake_policy base;
  strake_policy *seq;
} relay;

static const strake_host *host;
static const strake_backend *table;

static strake_policy *seq_of(const strake_policy *policy) { return ((const relay *)policy)->seq; }

static strake_status wrap(strake_policy *seq, strake_policy **policy) {
  relay *created = malloc(sizeof *created);
  REQUIRE(created);
  *created = (relay){{table}, seq};
  *policy = &created->base;
  return STRAKE_OK;
}

static strake_status relay_open(const strake_option *options, size_t count,
                                strake_policy **policy) {
  if (count) return host->fail(STRAKE_ERROR_INVALID, "released has no option %s", options[0].value);
  return wrap(open_or_skip("seq"), policy);
}

static void relay_close(strake_policy *policy) {
  strake_policy_close(seq_of(policy));
  free(policy);
}

static strake_status relay_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  strake_policy *seq;
  OK(strake_policy_on(seq_of(parent), stream, &seq));
  return wrap(seq, policy);
}

static strake_status relay_warm_up(strake_policy *policy, strake_policy **warm_up) {
  strake_policy *seq;
  OK(strake_policy_warm_up(seq_of(policy), &seq));
  return wrap(seq, warm_up);
}

static strake_status relay_sync(strake_policy *policy) { return strake_sync(seq_of(policy)); }

static strake_status relay_alloc(strake_policy *policy, size_t bytes, void **memory) {
  return strake_alloc(seq_of(policy), bytes, memory);
}

static strake_status relay_free(strake_policy *policy, void *memory) {
  return strake_free(seq_of(policy), memory);
}

static strake_status relay_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  return strake_copy(seq_of(policy), to, from, bytes);
}

static strake_status relay_fill(strake_policy *policy, const strake_fill_job *job) {
  size_t extents[STRAKE_MAX_RANK + 1] = {job->run_bytes / job->pattern_size};
  int64_t strides[STRAKE_MAX_RANK + 1] = {(int64_t)job->pattern_size};
  size_t span_bytes = job->run_bytes;
  for (size_t d = 0; d < job->rank; d++) {
    extents[d + 1] = job->extents[d];
    strides[d + 1] = (int64_t)job->strides[d];
    span_bytes += (job->extents[d] - 1) * job->strides[d];
  }
  REQUIRE(span_bytes == job->span_bytes);
  return strake_fill_nd(seq_of(policy), job->first, job->rank + 1, extents, strides, job->pattern,
                        job->pattern_size);
}

static void copy_views(strake_view *to, const strake_view *from, size_t count) {
  for (size_t i = 0; i < count; i++) {
    REQUIRE(from[i].kind > STRAKE_VIEW_NONE && from[i].kind <= STRAKE_VIEW_POINTER);
    if (from[i].kind == STRAKE_VIEW_ARRAY)
      REQUIRE(from[i].stride == (int64_t)host->type_size(from[i].type));
    REQUIRE((uintptr_t)from[i].data % host->type_align(from[i].type) == 0);
    to[i] = from[i];
  }
}

static strake_status relay_transform(strake_policy *policy, const strake_transform_job *job) {
  REQUIRE(job->n > 0);
  strake_transform_args args = {
      .n = job->n, .source = job->source, .fn = job->fn, .when = job->when};
  copy_views(args.in, job->in, job->inputs);
  copy_views(args.out, job->out, job->outputs);
  return strake_transform(seq_of(policy), &args);
}

static strake_scan_args scan_args(const strake_scan_job *job) {
  const char *const ops[] = {[STRAKE_OP_USER] = job->user_op,
                             [STRAKE_OP_ADD] = "+",
                             [STRAKE_OP_MULTIPLY] = "*",
                             [STRAKE_OP_MIN] = "min",
                             [STRAKE_OP_MAX] = "max",
                             [STRAKE_OP_AND] = "&",
                             [STRAKE_OP_OR] = "|",
                             [STRAKE_OP_XOR] = "^"};
  REQUIRE(job->op <= STRAKE_OP_XOR && job->accumulator);
  strake_scan_args args = {.n = job->n,
                           .source = job->source,
                           .map = job->map,
                           .map_inputs = job->map_inputs,
                           .op = ops[job->op],
                           .finish = job->finish,
                           .out = job->out,
                           .init = job->init,
                           .total = job->total,
                           .accumulator = job->accumulator,
                           .exclusive = job->exclusive};
  copy_views(args.in, job->in, job->inputs);
  return args;
}

static strake_status relay_scan(strake_policy *policy, const strake_scan_job *job) {
  const strake_scan_args args = scan_args(job);
  return strake_scan(seq_of(policy), &args);
}

static strake_status relay_segmented_scan(strake_policy *policy, const strake_segmented_job *job) {
  REQUIRE(job->scan.total.kind != STRAKE_VIEW_RESULT);
  strake_scan_args args = scan_args(&job->scan);
  args.row_length = job->row_length;
  args.keys = job->keys;
  args.offsets = job->offsets;
  if (job->row_length)
    REQUIRE(job->segments == (args.n + job->row_length - 1) / job->row_length);
  else
    args.segments = job->segments;
  return strake_scan(seq_of(policy), &args);
}

static strake_status relay_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  const strake_transform_job *items = &job->transform;
  REQUIRE(items->when && job->capacity <= items->n);
  strake_copy_if_args args = {.n = items->n,
                              .source = items->source,
                              .when = items->when,
                              .fn = items->fn,
                              .capacity = job->capacity,
                              .count = job->count,
                              .has_capacity = true};
  copy_views(args.in, items->in, items->inputs);
  copy_views(args.out, items->out, items->outputs);
  return strake_copy_if(seq_of(policy), &args);
}

static strake_status relay_sort(strake_policy *policy, const strake_sort_job *job) {
  strake_sort_args args = {.n = job->n,
                           .keys = strake_array(job->key_type, job->keys),
                           .sorted_keys = strake_array(job->key_type, job->sorted_keys),
                           .descending = job->descending};
  if (job->value_size) {
    strake_type type;
    OK(strake_type_define("value", job->value_size, job->value_align, &type));
    args.values = strake_array(type, job->values);
    args.sorted_values = strake_array(type, job->sorted_values);
  }
  return strake_sort(seq_of(policy), &args);
}

static strake_status load(const strake_host *given, const strake_backend **backend) {
  const strake_backend slots = {.size = sizeof slots,
                                .name = "released",
                                .open = relay_open,
                                .close = relay_close,
                                .on = relay_on,
                                .sync = relay_sync,
                                .alloc = relay_alloc,
                                .free = relay_free,
                                .copy = relay_copy,
                                .fill = relay_fill,
                                .transform = relay_transform,
                                .scan = relay_scan,
                                .segmented_scan = relay_segmented_scan,
                                .copy_if = relay_copy_if,
                                .sort = relay_sort,
                                .warm_up = relay_warm_up};
  REQUIRE(given->size >= sizeof *given);
  host = given;
  *backend = table = at_page_end(&slots, sizeof slots, 0, 0);
  return STRAKE_OK;
}

const strake_plugin strake_plugin_entry = {STRAKE_PLUGIN_VERSION, load};
