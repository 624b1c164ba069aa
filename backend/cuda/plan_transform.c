#include "backend/cuda/plan_transform.h"

#include "backend/cuda/plan_packs.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum { EXCHANGED_BYTES = STRAKE_PACK_CONSTANT_COUNT };
enum { LARGE_ITEM = 512, MAX_EXCHANGED_PACK = 64, MAX_EXCHANGE_BYTES = 48 << 10 };

static const strake_kernel_text text = {
    "cuda transform",
    (const char *const[]){STRAKE_PACK_FILES, strake_text_cuda_early_start,
                          strake_text_cuda_view_packs, strake_text_cuda_warp_store,
                          strake_text_cuda_transform, NULL},
    {STRAKE_PACK_CONSTANTS, STRAKE_CONSTANT(EXCHANGED_BYTES)}};

/* A thread's shared memory, as warp_store.cu lays it out. */
static size_t exchanged_bytes(const strake_transform_job *job, const strake_launch *launch) {
  const uint32_t *constants = launch->request.key.constants;
  size_t most = 0;
  for (size_t k = 0; k < job->outputs && !constants[SHIFTED_OUTPUTS]; k++) {
    const size_t pack = constants[PACK_ITEMS] * strake_type_size(job->out[k].type);
    const size_t unit = strake_widest_unit(pack), bytes = (pack / unit | 1) * unit;
    if (job->out[k].kind == STRAKE_VIEW_ARRAY && pack > unit && pack <= MAX_EXCHANGED_PACK &&
        launch->threads * bytes <= MAX_EXCHANGE_BYTES)
      most = strake_max(most, bytes);
  }
  return most;
}

strake_status strake_plan_transform(void *job, strake_cuda_plan *plan) {
  strake_launch *launch = strake_plan_packs(plan, &text, STRAKE_TRANSFORM, job, 0);
  strake_bind_transform(job, &launch->request.binding);
  const uint32_t exchanged = (uint32_t)exchanged_bytes(job, launch);
  launch->request.key.constants[EXCHANGED_BYTES] = exchanged;
  launch->shared_bytes = launch->threads * exchanged;
  launch->may_lead_early = strake_kernel_sm(plan->gpu) >= 90;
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
