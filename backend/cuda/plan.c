#include "backend/cuda/plan.h"

#include "backend/cuda/nvrtc.h"
#include "policy/allocator.h"
#include "policy/arithmetic.h"
#include "policy/names.h"
#include "policy/types.h"

void strake_add_transform_operands(strake_cuda_operands *operands, strake_transform_job *job,
                                   size_t output_items) {
  for (size_t k = 0; k < job->inputs; k++)
    strake_add_operand(operands, strake_input_names[k], &job->in[k], job->n);
  for (size_t k = 0; k < job->outputs; k++)
    strake_add_operand(operands, strake_output_names[k], &job->out[k], output_items);
  strake_add_operand(operands, "limit", &job->limit, 1);
}

void strake_add_order_operands(strake_cuda_operands *operands, strake_order *order) {
  for (size_t k = 0; k < order->contexts; k++)
    strake_add_operand(operands, strake_context_names[k], &order->context[k], 1);
}

uint32_t strake_kernel_sm(const strake_gpu *gpu) {
  return (uint32_t)strake_min(gpu->sm, gpu->target % STRAKE_TARGET_PTX);
}

uint32_t strake_best_load(const strake_gpu *gpu) {
  const uint32_t sm = strake_kernel_sm(gpu);
  /* Code for an older SM has the bulk copy that is slow on these. */
  return strake_sm_best_load(gpu->sm >= 120 && sm >= 90 && sm < 120 ? 80 : sm);
}

const uint64_t *strake_plan_row(strake_cuda_plan *plan, strake_tuning_key key) {
  plan->key = key;
  plan->row = strake_tuning_find(plan->gpu->tuning, &key);
  return plan->row->settings;
}

strake_launch *strake_plan_kernel(strake_cuda_plan *plan, const strake_kernel_text *text) {
  strake_launch *launch = &plan->launches[plan->count++];
  launch->request = (strake_kernel_request){.key = {.toolchain = &strake_cuda_toolchain,
                                                    .text = text,
                                                    .target = plan->gpu->target,
                                                    .device = plan->gpu->device,
                                                    .signature = 1}};
  launch->shared_bytes = launch->parameter_count = 0;
  launch->starts_early = launch->may_lead_early = false;
  launch->tile_state = NULL;
  return launch;
}

void strake_plan_memset(strake_cuda_plan *plan, strake_memset memset) {
  strake_launch *launch = &plan->launches[plan->count++];
  launch->request.key.text = NULL;
  launch->tile_state = NULL;
  launch->memset = memset;
}

void strake_plan_repeat(strake_cuda_plan *plan, uint32_t rounds, uint32_t *round) {
  plan->repeat.first = plan->count;
  plan->repeat.rounds = rounds;
  plan->repeat.round = round;
  *round = 0;
}

void strake_plan_workspace_at(strake_cuda_plan *plan, void *pointer, size_t offset) {
  plan->arrays[plan->array_count].pointer = pointer;
  plan->arrays[plan->array_count++].offset = offset;
}

size_t strake_plan_workspace(strake_cuda_plan *plan, void *pointer, size_t bytes) {
  const size_t offset = plan->workspace_bytes;
  strake_plan_workspace_at(plan, pointer, offset);
  plan->workspace_bytes += strake_round_up(bytes, STRAKE_MEMORY_ALIGN);
  return offset;
}

void strake_launch_pass(strake_launch *launch, void *parameter, size_t bytes) {
  launch->parameters[launch->parameter_count++] = parameter;
  launch->request.key.signature = STRAKE_SIGN(launch->request.key.signature, bytes);
}

/* The parameter is the start of the view itself: its data, and perhaps its stride. A value is
 * passed instead, as is the row length to which the planner points a segment's or position's data.
 */
void strake_launch_pass_views(strake_launch *launch, strake_view *views, size_t count) {
  for (strake_view *view = views; view < views + count; view++) {
    if (view->kind == STRAKE_VIEW_VALUE)
      strake_launch_pass(launch, view->data, strake_type_size(view->type));
    else if (strake_view_follows_segments(*view))
      strake_launch_pass(launch, view->data, sizeof(strake_divisor));
    else if (view->kind == STRAKE_VIEW_NONE || view->kind == STRAKE_VIEW_INDEX)
      strake_launch_pass(launch, view, 1);
    else
      strake_launch_pass(launch, view, view->kind == STRAKE_VIEW_STRIDED ? 16 : 8);
  }
}

strake_limit strake_limit_of(strake_view limit) {
  if (!limit.kind) return (strake_limit){0};
  return (strake_limit){limit.data, (uint32_t)strake_type_size(limit.type),
                        strake_type_is_signed(limit.type)};
}

strake_column strake_column_of(strake_view view) {
  return (strake_column){view.data, view.stride,
                         view.kind ? (uint32_t)strake_type_size(view.type) : 0};
}

size_t strake_tree_nodes(size_t tiles) {
  if (tiles == 1) return 0;
  size_t nodes = 0;
  for (; tiles; tiles /= 32) nodes += tiles;
  return nodes;
}
