#include "backend/cuda/results.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cuda/addresses.h"
#include "policy/error.h"

struct strake_pinned_value {
  strake_pinned_value *next;
  void *memory;
  strake_view result;
};

static strake_status create(strake_pinned_value **value) {
  strake_pinned_value *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuMemHostAlloc, &created->memory,
                                         STRAKE_MAX_ACCUMULATOR_SIZE, CU_MEMHOSTALLOC_DEVICEMAP);
  strake_restore_capture(mode);
  if (status == STRAKE_OK)
    *value = created;
  else
    free(created);
  return status;
}

static strake_status take(strake_cuda_policy *policy, strake_pinned_value **value) {
  pthread_mutex_lock(&policy->lock);
  *value = policy->idle_values;
  if (*value) policy->idle_values = (*value)->next;
  pthread_mutex_unlock(&policy->lock);
  return *value ? STRAKE_OK : create(value);
}

strake_status strake_results_open(const strake_cuda_call *call,
                                  const strake_cuda_operands *operands, strake_results *results) {
  results->taken = NULL;
  for (size_t i = 0; i < operands->count; i++) {
    strake_view *view = operands->list[i].view;
    if (view->kind != STRAKE_VIEW_RESULT) continue;
    STRAKE_TRY(strake_cuda_check_result(call, operands->list[i].name, view->data));
    strake_pinned_value *value;
    STRAKE_TRY(take(call->policy, &value));
    value->result = *view;
    value->next = results->taken;
    results->taken = value;
    view->data = value->memory;
  }
  return STRAKE_OK;
}

strake_status strake_results_close(const strake_cuda_call *call, const strake_results *results,
                                   strake_status status) {
  if (!results->taken) return status;
  if (status == STRAKE_OK && !call->is_warm_up) status = strake_cuda_wait(call);
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  for (strake_pinned_value *value = results->taken, *next; value; value = next) {
    if (status == STRAKE_OK && !call->is_warm_up)
      memcpy(value->result.data, value->memory, strake_type_size(value->result.type));
    next = value->next;
    value->next = policy->idle_values;
    policy->idle_values = value;
  }
  pthread_mutex_unlock(&policy->lock);
  return status;
}

void strake_results_free_all(const strake_cuda_call *call, strake_pinned_value *values) {
  for (strake_pinned_value *next; values; values = next) {
    next = values->next;
    if (call) strake_driver.cuMemFreeHost(values->memory);
    free(values);
  }
}
