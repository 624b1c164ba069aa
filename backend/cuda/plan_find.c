#include "backend/cuda/plan_packs.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum { BLOCKS = HAS_LIMIT + 1, SM };
/* Any SM holds this many at once, with 64 registers each. */
enum { PROCESSOR_THREADS = 1024 };

static const strake_kernel_text text = {
    "cuda find",
    (const char *const[]){
        strake_text_cuda_bytes, strake_text_cuda_limit, strake_text_cuda_parallel_for,
        strake_text_cuda_views, strake_text_cuda_packs, strake_text_cuda_input_packs,
        strake_text_cuda_warp, strake_text_cuda_numbers, strake_text_cuda_find, NULL},
    {STRAKE_CONSTANT(THREADS), STRAKE_CONSTANT(UNROLL), STRAKE_CONSTANT(PACK_ITEMS),
     STRAKE_CONSTANT(SHIFTED_INPUTS), STRAKE_CONSTANT(SHIFTED_OUTPUTS), STRAKE_CONSTANT(HAS_LIMIT),
     STRAKE_CONSTANT(BLOCKS), STRAKE_CONSTANT(SM)}};

typedef struct find_parameters {
  strake_pack_arguments packs; /* where strake_plan_packs puts them */
  strake_find_arguments find;
} find_parameters;

/* Without `when`, as a reduction that only converts its input to a number. */
static void bind(const strake_transform_job *items, strake_binding *binding) {
  if (items->when)
    strake_bind_transform(items, binding);
  else
    strake_bind_scan(&(strake_scan_job){.inputs = 1,
                                        .map_inputs = 1,
                                        .in = {items->in[0]},
                                        .accumulator = strake_type_widened(items->in[0].type),
                                        .op = STRAKE_OP_ADD},
                     binding);
}

static strake_status plan_find(void *given, strake_cuda_plan *plan) {
  strake_find_job *job = given;
  const strake_transform_job items = job->items;
  job->items.fn = items.when; /* which names the call in its tuning key */
  strake_launch *launch = strake_plan_packs(plan, &text, STRAKE_FIND, &job->items, 0);
  bind(&items, &launch->request.binding);
  strake_find_arguments *arguments = &STRAKE_PLAN_ARGUMENTS(plan, find_parameters)->find;
  arguments->at = strake_column_of(job->at);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  launch->tile_state = &arguments->state;

  const strake_gpu *gpu = plan->gpu;
  uint32_t *constants = launch->request.key.constants;
  constants[SM] = strake_kernel_sm(gpu);
  constants[THREADS] = launch->threads =
      (uint32_t)plan->row->settings[STRAKE_GPU_TRANSFORM_THREADS];
  constants[BLOCKS] =
      (uint32_t)strake_min(PROCESSOR_THREADS / launch->threads, strake_sm_blocks(gpu->sm));
  launch->blocks =
      (uint32_t)strake_min(launch->blocks, (size_t)gpu->processors * constants[BLOCKS]);
  plan->tile_state_bytes = launch->blocks > 1 ? sizeof(uint32_t) : 0; /* for the counters alone */
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_find_job *job = given;
  strake_add_transform_operands(operands, &job->items, 0);
  strake_add_operand(operands, "at", &job->at, 1);
}

strake_status strake_cuda_find(strake_policy *policy, const strake_find_job *job) {
  static const strake_planner planner = {list_operands, plan_find};
  strake_find_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
