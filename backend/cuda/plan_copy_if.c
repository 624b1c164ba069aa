#include "backend/cuda/plan_tiles.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

static const char *const files[] = {STRAKE_TILE_FILES, strake_text_cuda_copy_if, NULL};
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

static strake_status plan_copy_if(void *given, strake_cuda_plan *plan) {
  strake_copy_if_job *job = given;
  strake_transform_job *items = &job->transform;
  const size_t item = outputs_size(items);
  strake_plan_row(
      plan, (strake_tuning_key){
                .algorithm = STRAKE_COPY_IF,
                .item = item,
                .size = items->n * item,
                .type = strake_type_name(items->outputs ? items->out[0].type : items->in[0].type),
                .op = items->when});
  strake_copy_if_arguments *arguments = STRAKE_PLAN_ARGUMENTS(plan, strake_copy_if_arguments);
  *arguments = (strake_copy_if_arguments){
      .tiles = {.n = items->n, .limit = strake_limit_of(items->limit)},
      .capacity = job->capacity,
      .count = job->count.data,
      .count_bytes = job->count.kind ? (uint32_t)strake_type_size(job->count.type) : 0};
  strake_launch *launch = strake_plan_kernel(plan, &text);
  strake_bind_transform(items, &launch->request.binding);
  strake_launch_pass(launch, arguments, sizeof *arguments);
  strake_launch_pass_views(launch, items->in, items->inputs);
  strake_launch_pass_views(launch, items->out, items->outputs);

  const strake_tiles tiles = strake_tiles_of_row(plan, items->in, items->inputs, item, STRAKE_U64);
  const size_t count = strake_max(strake_divide_up(items->n, strake_tile_items(&tiles)), 1);
  return strake_plan_tiles(plan, &tiles, 1, count, &arguments->tiles, launch);
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_copy_if_job *job = given;
  strake_add_transform_operands(operands, &job->transform, job->capacity);
  strake_add_operand(operands, "count", &job->count, 1);
}

strake_status strake_cuda_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  static const strake_planner planner = {list_operands, plan_copy_if};
  strake_copy_if_job copy = *job;
  return strake_cuda_run(policy, &planner, &copy);
}
