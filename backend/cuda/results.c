#include <stdlib.h>
#include <string.h>

#include "backend/cuda/call.h"
#include "policy/error.h"

struct strake_result_slot {
  void *value; /* pinned */
  strake_result_slot *next;
};

static strake_status create_slot(strake_result_slot **slot) {
  strake_result_slot *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = STRAKE_CU(cuMemHostAlloc, &created->value,
                                         STRAKE_MAX_ACCUMULATOR_SIZE, CU_MEMHOSTALLOC_DEVICEMAP);
  strake_restore_capture(mode);
  if (status == STRAKE_OK)
    *slot = created;
  else
    free(created);
  return status;
}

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
  if (!lease->slot) STRAKE_TRY(create_slot(&lease->slot));
  lease->address = lease->slot->value;
  return STRAKE_OK;
}

strake_status strake_result_close(const strake_cuda_call *call, const strake_result_lease *lease,
                                  strake_status status) {
  if (!lease->slot) return status;
  if (status == STRAKE_OK && !call->is_warm_up) status = strake_cuda_wait(call);
  if (status == STRAKE_OK && !call->is_warm_up)
    memcpy(lease->view.data, lease->slot->value, strake_type_size(lease->view.type));
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  lease->slot->next = policy->free_results;
  policy->free_results = lease->slot;
  pthread_mutex_unlock(&policy->lock);
  return status;
}

void strake_result_free_all(strake_result_slot *slots) {
  for (const strake_result_slot *each = slots; each; each = each->next)
    strake_driver.cuMemFreeHost(each->value);
  strake_result_forget_all(slots);
}

void strake_result_forget_all(strake_result_slot *slots) {
  for (strake_result_slot *next; slots; slots = next) {
    next = slots->next;
    free(slots);
  }
}
