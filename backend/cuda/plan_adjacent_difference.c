#include "backend/cuda/plan_packs.h"
#include "policy/operators.h"

static const strake_kernel_text text =
    STRAKE_PACK_KERNEL("cuda adjacent_difference", strake_text_cuda_adjacent_difference);

/* The job, and its views as a transform's. */
typedef struct difference_request {
  const strake_adjacent_difference_job *job;
  strake_transform_job items;
} difference_request;

static strake_status plan_differences(void *given, strake_cuda_plan *plan) {
  difference_request *request = given;
  strake_launch *launch =
      strake_plan_packs(plan, &text, STRAKE_ADJACENT_DIFFERENCE, &request->items, 1);
  strake_bind_adjacent_difference(request->job, &launch->request.binding);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_transform_job *items = &((difference_request *)given)->items;
  strake_add_operand(operands, "in", items->in, items->n);
  strake_add_operand(operands, "out", items->out, items->n);
  strake_add_operand(operands, "limit", &items->limit, 1);
}

strake_status strake_cuda_adjacent_difference(strake_policy *policy,
                                              const strake_adjacent_difference_job *job) {
  static const strake_planner planner = {list_operands, plan_differences};
  difference_request request = {
      job,
      {.n = job->n,
       .fn = job->user_op ? job->user_op : strake_builtin_operator_name(job->op),
       .inputs = 1,
       .outputs = 1,
       .in = {job->in},
       .out = {job->out},
       .limit = job->limit}};
  return STRAKE_CUDA_RUN(policy, &planner, &request);
}
