/* One call on a cuda policy: its context made current, its memory checked, its kernel launched. */
#ifndef STRAKE_CUDA_CALL_H
#define STRAKE_CUDA_CALL_H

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

/* INVALID during a capture, which waiting would spoil. `what` names the argument or function. */
strake_status strake_cuda_check_may_wait(const strake_cuda_call *call, const char *what);

/* Waits for the policy's stream. */
strake_status strake_cuda_wait(const strake_cuda_call *call);

/* Replaces *first by the GPU's address for it, or is INVALID if the GPU cannot reach `bytes` from
 * there. `is_pageable` may be NULL. */
strake_status strake_cuda_reach(const strake_cuda_call *call, const char *name, void **first,
                                size_t bytes, bool *is_pageable);

/* The same for the first n items of a view. */
strake_status strake_cuda_reach_view(const strake_cuda_call *call, const char *name,
                                     strake_view *view, size_t n);

/* The same for in[0], in[1], ... or out[0], out[1], .... */
strake_status strake_cuda_reach_inputs(const strake_cuda_call *call, strake_view *in, size_t count,
                                       size_t n);
strake_status strake_cuda_reach_outputs(const strake_cuda_call *call, strake_view *out,
                                        size_t count, size_t n);

/* Appends each view's kernel parameter, and returns the new end. */
void **strake_cuda_view_parameters(void **parameters, strake_view *views, size_t count);

/* Logs the launch's row and route, and gets its kernel. */
strake_status strake_cuda_prepare(const strake_launch *launch, const void **kernel);

/* A warm-up only loads the kernel into the context. */
strake_status strake_cuda_launch(const strake_cuda_call *call, const strake_launch *launch,
                                 const void *kernel, void **parameters);

#endif
