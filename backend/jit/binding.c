#include "backend/jit/binding.h"

#include "policy/definitions.h"
#include "policy/error.h"
#include "policy/types.h"

static void shape_views(const strake_view *views, size_t count, strake_view_shape *shapes) {
  for (size_t k = 0; k < count; k++) shapes[k] = (strake_view_shape){views[k].type, views[k].kind};
}

void strake_bind_transform(const strake_transform_job *job, strake_binding *binding) {
  *binding = (strake_binding){
      .shape = {.inputs = (uint32_t)job->inputs, .outputs = (uint32_t)job->outputs, .is_bound = 1},
      .strings = {[STRAKE_ROLE_SOURCE] = job->source,
                  [STRAKE_ROLE_FN] = job->fn,
                  [STRAKE_ROLE_WHEN] = job->when}};
  shape_views(job->in, job->inputs, binding->shape.in);
  shape_views(job->out, job->outputs, binding->shape.out);
}

void strake_bind_scan(const strake_scan_job *job, strake_binding *binding) {
  *binding = (strake_binding){.shape = {.total = job->total.type,
                                        .accumulator = job->accumulator,
                                        .inputs = (uint32_t)job->inputs,
                                        .outputs = job->out.kind != STRAKE_VIEW_NONE,
                                        .map_inputs = (uint32_t)job->map_inputs,
                                        .op = job->op,
                                        .exclusive = job->exclusive,
                                        .is_bound = 1},
                              .strings = {[STRAKE_ROLE_SOURCE] = job->source,
                                          [STRAKE_ROLE_MAP] = job->map,
                                          [STRAKE_ROLE_OP] = job->user_op,
                                          [STRAKE_ROLE_FINISH] = job->finish}};
  shape_views(job->in, job->inputs, binding->shape.in);
  shape_views(&job->out, 1, binding->shape.out);
  shape_views(&job->init, 1, &binding->shape.init);
}

void strake_bind_adjacent_difference(const strake_adjacent_difference_job *job,
                                     strake_binding *binding) {
  strake_bind_scan(&(strake_scan_job){.source = job->source,
                                      .user_op = job->user_op,
                                      .inputs = 1,
                                      .map_inputs = 1,
                                      .in = {job->in},
                                      .out = job->out,
                                      .accumulator = strake_type_widened(job->out.type),
                                      .op = job->op},
                   binding);
}

void strake_bind_histogram(const strake_histogram_job *job, strake_binding *binding) {
  const strake_view beside = job->weights.kind ? job->weights : job->item_bins;
  *binding = (strake_binding){
      .shape = {.inputs = (uint32_t)job->inputs, .outputs = beside.kind != 0, .is_bound = 1},
      .strings = {[STRAKE_ROLE_SOURCE] = job->source, [STRAKE_ROLE_BIN] = job->bin}};
  shape_views(job->in, job->inputs, binding->shape.in);
  shape_views(&beside, 1, binding->shape.out);
}

strake_status strake_binding_check(const strake_binding *binding) {
  static const char *const arguments[] = {"source", "fn", "when", "map", "op", "finish", "bin"};
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++) {
    const char *name = binding->strings[role];
    if (name && !strake_source_may_define(binding->strings[STRAKE_ROLE_SOURCE], name))
      return STRAKE_INVALID("%s: source defines no function %s", arguments[role], name);
  }
  return STRAKE_OK;
}
