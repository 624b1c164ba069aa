#include "backend/cuda/plan_tiles.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

static const char *const files[] = {strake_text_cuda_bytes,      strake_text_cuda_views,
                                    strake_text_cuda_count_form, strake_text_cuda_staging,
                                    strake_text_cuda_warp_stage, strake_text_cuda_nodes,
                                    strake_text_cuda_slots,      strake_text_cuda_tile_tree,
                                    strake_text_cuda_copy_if,    NULL};
static const strake_kernel_text text = {"cuda copy_if", files, {STRAKE_TILE_CONSTANTS}};

/* sizeof(strake_outputs) */
static size_t outputs_size(const strake_transform_job *job) {
  size_t size = 0, align = 1;
  for (size_t k = 0; k < job->outputs; k++) {
    const strake_type type = job->out[k].type;
    size = strake_round_up(size, strake_type_align(type)) + strake_type_size(type);
    align = strake_max(align, strake_type_align(type));
  }
  return strake_max(strake_round_up(size, align), 1);
}

strake_status strake_plan_copy_if(const strake_gpu *gpu, const strake_transform_job *job,
                                  strake_copy_if_plan *plan) {
  const size_t item = outputs_size(job);
  strake_launch *launch = &plan->launch;
  *launch = (strake_launch){
      .call = {.algorithm = STRAKE_COPY_IF,
               .item = item,
               .size = job->n * item,
               .type = strake_type_name(job->outputs ? job->out[0].type : job->in[0].type),
               .op = job->when}};
  strake_launch_start(gpu, &text, launch);
  strake_bind_transform(job, &launch->request.binding);
  const strake_tiles tiles =
      strake_tiles_of_row(gpu, launch->row, job->in, job->inputs, item, STRAKE_U64);
  const size_t count = strake_max(strake_divide_up(job->n, strake_tile_items(&tiles)), 1);
  STRAKE_TRY(strake_tiles_launch(gpu, &tiles, count, launch));
  plan->prefetch_tiles = strake_tiles_prefetch(&tiles, launch);
  plan->slot_bytes = strake_tiles_slot_bytes(&tiles, launch, count);
  return STRAKE_OK;
}
