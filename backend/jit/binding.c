#include "backend/jit/binding.h"

#include "backend/jit/opaque_type.h"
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

void strake_bind_keys(const strake_view *keys, size_t count, const char *equal,
                      strake_binding *binding) {
  binding->shape.keys = (uint32_t)count;
  binding->strings[STRAKE_ROLE_EQUAL] = equal;
  shape_views(keys, count, binding->shape.key);
  for (size_t k = 0; k < count && !equal; k++)
    binding->shape.key[k].type = strake_opaque_type(keys[k].type);
}

/* Whether input i is converted to another type, which the kernel must then know. */
static bool is_converted(const strake_select_job *job, size_t i) {
  for (size_t k = 0; k < job->items.outputs; k++)
    if (job->from[k] == i && job->items.out[k].type != job->items.in[i].type) return true;
  return false;
}

void strake_bind_select(const strake_select_job *job, strake_binding *binding) {
  const strake_transform_job *items = &job->items;
  strake_binding_shape *shape = &binding->shape;
  strake_bind_transform(items, binding);
  strake_bind_keys(items->in, job->keys, job->equal, binding);
  shape->by_flag = !items->when && !job->keys;
  shape->moves = job->moves;
  if (!job->moves) return;
  const size_t seen = items->when ? items->inputs : job->equal ? job->keys : 0;
  for (size_t i = seen; i < items->inputs; i++)
    if (!is_converted(job, i)) shape->in[i].type = strake_opaque_type(items->in[i].type);
  for (size_t k = 0; k < items->outputs; k++) {
    shape->from[k] = (uint8_t)job->from[k];
    if (!is_converted(job, job->from[k])) shape->out[k].type = shape->in[job->from[k]].type;
  }
}

void strake_bind_histogram(const strake_histogram_job *job, strake_binding *binding) {
  const strake_view beside = job->weights.kind ? job->weights : job->item_bins;
  *binding = (strake_binding){
      .shape = {.inputs = (uint32_t)job->inputs, .outputs = beside.kind != 0, .is_bound = 1},
      .strings = {[STRAKE_ROLE_SOURCE] = job->source, [STRAKE_ROLE_BIN] = job->bin}};
  shape_views(job->in, job->inputs, binding->shape.in);
  shape_views(&beside, 1, binding->shape.out);
}

void strake_bind_order(const strake_order *order, strake_binding *binding) {
  *binding = (strake_binding){
      .shape = {.ordered = order->key_type,
                .descending = order->descending,
                .nans_greatest = order->nans_greatest,
                .inputs = (uint32_t)order->contexts,
                .is_bound = 1},
      .strings = {[STRAKE_ROLE_SOURCE] = order->source, [STRAKE_ROLE_LESS] = order->less}};
  shape_views(order->context, order->contexts, binding->shape.in);
}

static void add_type(strake_type type, strake_type *types, size_t *count) {
  for (size_t k = 0; k < *count; k++)
    if (types[k] == type) return;
  if (type) types[(*count)++] = type;
}

size_t strake_binding_types(const strake_binding *binding, strake_type *types) {
  const strake_binding_shape *shape = &binding->shape;
  size_t count = 0;
  add_type(shape->accumulator, types, &count);
  add_type(shape->init.type, types, &count);
  add_type(shape->total, types, &count);
  add_type(shape->ordered, types, &count);
  for (size_t k = 0; k < shape->inputs; k++) add_type(shape->in[k].type, types, &count);
  for (size_t k = 0; k < shape->outputs; k++) add_type(shape->out[k].type, types, &count);
  for (size_t k = 0; k < shape->keys; k++) add_type(shape->key[k].type, types, &count);
  return count;
}

const char *strake_role_name(strake_role role) {
  static const char *const arguments[] = {"source", "fn",    "when", "map", "op",
                                          "finish", "equal", "bin",  "less"};
  return arguments[role];
}
