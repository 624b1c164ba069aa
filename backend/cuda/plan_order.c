#include "backend/cuda/plan_order.h"

#include <string.h>

#include "policy/arithmetic.h"

strake_launch *strake_plan_ordered(strake_cuda_plan *plan, const strake_kernel_text *text,
                                   const uint32_t constants[STRAKE_MAX_CONSTANTS],
                                   strake_order *order, void *arguments, size_t bytes) {
  strake_launch *launch = strake_plan_kernel(plan, text);
  memcpy(launch->request.key.constants, constants, sizeof launch->request.key.constants);
  strake_bind_order(order, &launch->request.binding);
  strake_launch_pass(launch, arguments, bytes);
  strake_launch_pass_views(launch, order->context, order->contexts);
  launch->starts_early = plan->count > 1 && strake_kernel_sm(plan->gpu) >= 90;
  return launch;
}

uint32_t strake_resident_blocks(const strake_gpu *gpu, size_t threads, size_t wanted) {
  const size_t most = strake_min(strake_sm_threads(gpu->sm) / threads, strake_sm_blocks(gpu->sm));
  return (uint32_t)strake_min(wanted, most);
}

bool strake_any_strided(const strake_view *views, size_t count) {
  for (size_t k = 0; k < count; k++)
    if (views[k].kind == STRAKE_VIEW_STRIDED) return true;
  return false;
}
