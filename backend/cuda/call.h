/* One call on a cuda policy: its context made current, and its stream's capture found. */
#ifndef STRAKE_CUDA_CALL_H
#define STRAKE_CUDA_CALL_H

#include "backend/cuda/driver.h"
#include "backend/cuda/policy.h"

typedef struct strake_cuda_call {
  strake_cuda_policy *policy;
  bool pushed_context;
  bool is_captured;
  bool is_warm_up; /* nothing may be run or written */
} strake_cuda_call;

/* After a successful enter, leave restores the caller's context and passes `status` through. */
strake_status strake_cuda_enter(strake_policy *policy, strake_cuda_call *call);
strake_status strake_cuda_leave(const strake_cuda_call *call, strake_status status);

/* The first part of entering: the context alone. Leave undoes it. */
strake_status strake_cuda_enter_context(strake_policy *policy, strake_cuda_call *call);

typedef struct strake_function {
  CUfunction handle;
  bool keeps_loads_in_order; /* so that none can move above its wait for the kernel before it */
} strake_function;

/* Loads a kernel into the call's context, if it is not there yet. A launch by the function takes
 * less host time than one by the kernel. `source` is the user's, or NULL. */
strake_status strake_cuda_function(const strake_cuda_call *call, const void *kernel,
                                   const char *source, strake_function *function);

/* INVALID during a capture, which waiting would spoil. `what` names the argument or function. */
strake_status strake_cuda_check_may_wait(const strake_cuda_call *call, const char *what);

/* Waits for the policy's stream. */
strake_status strake_cuda_wait(const strake_cuda_call *call);

#endif
