/* A reduction that has `at` is planned as a plain one, whose accumulator is the size of the struct
 * in located.cu. */
#include <stdatomic.h>

#include "backend/cuda/plan_scan.h"
#include "backend/cuda/run.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

/* Each is defined once, since defining a type allocates. */
static strake_status find_layout(strake_type value, strake_type place, strake_type *layout) {
  static _Atomic strake_type by_words[7];
  const size_t align = strake_max(strake_type_size(value), strake_type_size(place));
  const size_t size = align + 2 * strake_type_size(place);
  *layout = atomic_load(&by_words[size / 4]);
  if (*layout) return STRAKE_OK;
  STRAKE_TRY(strake_type_define("located", size, align, layout));
  atomic_store(&by_words[size / 4], *layout);
  return STRAKE_OK;
}

static strake_status plan_locate(void *given, strake_cuda_plan *plan) {
  strake_locate_job *job = given;
  strake_scan_job *scan = &job->reduction.scan;
  const strake_type value = scan->accumulator;
  const size_t longest = job->reduction.row_length ? job->reduction.row_length : scan->n;
  const strake_type place = longest > UINT32_MAX ? STRAKE_U64 : STRAKE_U32;
  STRAKE_TRY(find_layout(value, place, &scan->accumulator));
  /* The kernel passes over a total that has no address. */
  if (!scan->total.kind) scan->total = strake_array(value, NULL);
  STRAKE_TRY(strake_scan_planner.plan(&job->reduction, plan));

  STRAKE_PLAN_ARGUMENTS(plan, strake_scan_arguments)->at = strake_column_of(job->at);
  scan->accumulator = value;
  for (strake_launch *launch = plan->launches; launch < plan->launches + plan->count; launch++) {
    if (!launch->request.binding.shape.accumulator) continue; /* a search */
    launch->request.binding.shape.accumulator = value;
    launch->request.binding.shape.place = place;
  }
  return STRAKE_OK;
}

static void list_operands(void *given, strake_cuda_operands *operands) {
  strake_locate_job *job = given;
  strake_scan_planner.list_operands(&job->reduction, operands);
  strake_add_operand(operands, "at", &job->at, strake_max(job->reduction.segments, 1));
}

strake_status strake_cuda_locate(strake_policy *policy, const strake_locate_job *job) {
  static const strake_planner planner = {list_operands, plan_locate};
  strake_locate_job copy = *job;
  return STRAKE_CUDA_RUN(policy, &planner, &copy);
}
