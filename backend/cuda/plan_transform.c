#include "backend/cuda/plan_transform.h"

#include "backend/cuda/plan_packs.h"
#include "policy/types.h"

enum { LARGE_ITEM = 512 };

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

/* NVRTC takes time in the square of a struct's fields, which a gather need not know. */
static bool only_moves_large_items(const strake_transform_job *job) {
  return !job->fn && !job->when && strake_view_in_memory(job->in[0]) &&
         job->in[0].type == job->out[0].type && strake_type_size(job->in[0].type) > LARGE_ITEM;
}

strake_status strake_cuda_transform(strake_policy *policy, const strake_transform_job *job) {
  if (only_moves_large_items(job))
    return strake_cuda_gather(policy, &(strake_gather_job){.n = job->n,
                                                           .columns = 1,
                                                           .limit = job->limit,
                                                           .column = {{.from = job->in[0],
                                                                       .to = job->out[0],
                                                                       .from_name = "in[0]",
                                                                       .to_name = "out[0]"}}});
  static const strake_planner planner = {list_operands, strake_plan_transform};
  strake_transform_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
