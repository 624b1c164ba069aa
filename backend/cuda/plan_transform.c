#include "backend/cuda/plan_transform.h"

#include "backend/cuda/plan_packs.h"

static const strake_kernel_text text =
    STRAKE_PACK_KERNEL("cuda transform", strake_text_cuda_view_packs, strake_text_cuda_transform);

strake_status strake_plan_transform(void *job, strake_cuda_plan *plan) {
  strake_launch *launch = strake_plan_packs(plan, &text, STRAKE_TRANSFORM, job, 0);
  strake_bind_transform(job, &launch->request.binding);
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_transform_job *job = given;
  strake_add_transform_operands(operands, job, job->n);
}

strake_status strake_cuda_transform(strake_policy *policy, const strake_transform_job *job) {
  static const strake_planner planner = {list_operands, strake_plan_transform};
  strake_transform_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
