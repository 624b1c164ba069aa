/* A kernel stores a host result in pinned memory, which saves a copy on the stream. */
#ifndef STRAKE_CUDA_RESULTS_H
#define STRAKE_CUDA_RESULTS_H

#include "backend/cuda/call.h"

/* The host results of one call. */
typedef struct strake_results {
  strake_pinned_value *taken;
} strake_results;

/* Points each RESULT operand at pinned memory. Close follows, even if this fails. */
strake_status strake_results_open(const strake_cuda_call *call,
                                  const strake_cuda_operands *operands, strake_results *results);

/* If `status` is OK and there are results, waits for them and delivers them. */
strake_status strake_results_close(const strake_cuda_call *call, const strake_results *results,
                                   strake_status status);

/* When the policy closes. A NULL `call` frees only host memory. */
void strake_results_free_all(const strake_cuda_call *call, strake_pinned_value *values);

#endif
