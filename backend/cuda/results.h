/* Where a kernel stores one value for the caller: in the policy's memory as it is, or for a host
 * result in pinned memory, which saves a copy on the stream. */
#ifndef STRAKE_CUDA_RESULTS_H
#define STRAKE_CUDA_RESULTS_H

#include <strake/view.h>

struct strake_cuda_call;
typedef struct strake_result_slot strake_result_slot;

typedef struct strake_result_lease {
  void *address; /* for the kernel */
  strake_view view;
  strake_result_slot *slot;
} strake_result_lease;

strake_status strake_result_open(const struct strake_cuda_call *call, const char *name,
                                 strake_view view, strake_result_lease *lease);

/* If `status` is OK and the view is a host result, waits for it and delivers it. */
strake_status strake_result_close(const struct strake_cuda_call *call,
                                  const strake_result_lease *lease, strake_status status);

void strake_result_free_all(strake_result_slot *slots);

/* Frees only host memory, for when the driver may not be called. */
void strake_result_forget_all(strake_result_slot *slots);

#endif
