#include <string.h>

#include "backend/cuda/call.h"
#include "policy/error.h"

struct strake_result_slot {
  char value[STRAKE_MAX_ACCUMULATOR_SIZE];
  strake_result_slot *next;
};

strake_status strake_result_open(const strake_cuda_call *call, const char *name, strake_view view,
                                 strake_result_lease *lease) {
  *lease = (strake_result_lease){.address = view.data, .view = view};
  if (view.kind != STRAKE_VIEW_RESULT) return STRAKE_OK;
  if (call->is_captured)
    return STRAKE_INVALID("%s: a host result cannot be captured into a graph; use strake_array",
                          name);

  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  lease->slot = policy->free_results;
  if (lease->slot) policy->free_results = lease->slot->next;
  pthread_mutex_unlock(&policy->lock);
  lease->address = lease->slot;
  if (lease->slot) return STRAKE_OK;

  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status =
      STRAKE_CU(cuMemHostAlloc, &lease->address, sizeof *lease->slot, CU_MEMHOSTALLOC_DEVICEMAP);
  strake_restore_capture(mode);
  lease->slot = lease->address;
  return status;
}

strake_status strake_result_close(const strake_cuda_call *call, const strake_result_lease *lease,
                                  strake_status status) {
  if (!lease->slot) return status;
  if (status == STRAKE_OK) status = strake_cuda_wait(call);
  if (status == STRAKE_OK)
    memcpy(lease->view.data, lease->slot->value, strake_type_size(lease->view.type));
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  lease->slot->next = policy->free_results;
  policy->free_results = lease->slot;
  pthread_mutex_unlock(&policy->lock);
  return status;
}

void strake_result_free_all(strake_result_slot *slots) {
  for (strake_result_slot *next; slots; slots = next) {
    next = slots->next;
    strake_driver.cuMemFreeHost(slots);
  }
}
