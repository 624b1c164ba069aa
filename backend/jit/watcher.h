/* For policies that only plan their calls, to show which kernels those need. */
#ifndef STRAKE_JIT_WATCHER_H
#define STRAKE_JIT_WATCHER_H

#include "backend/jit/jit.h"

/* Sees the kernels that a policy's calls need, in place of the policy getting them. Calls that
 * took different ways to a kernel may differ in `route`. */
typedef struct strake_kernel_watcher {
  strake_status (*see)(struct strake_kernel_watcher *self, const strake_kernel_request *request,
                       uint64_t route);
} strake_kernel_watcher;

/* Scratch of any size, which is never touched. Each index's is far from the others', and from the
 * arrays of any call. */
static inline void *strake_imagined_scratch(uintptr_t index) {
  return (void *)((256 + index) << 54); /* NOLINT(performance-no-int-to-ptr) */
}

/* The vtable's slot. */
static inline strake_status strake_copy_nothing(strake_policy *policy, void *to, const void *from,
                                                size_t bytes) {
  (void)policy;
  (void)to;
  (void)from;
  (void)bytes;
  return STRAKE_OK;
}

#endif
