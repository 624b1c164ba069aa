/* Moves a host call to another thread if the caller's stack is too small for it. */
#ifndef STRAKE_HOST_STACK_H
#define STRAKE_HOST_STACK_H

#include <strake/backend.h>

#include "policy/thread.h"
#include "policy/types.h"

/* Scans keep their prefixes on the stack. A kernel keeps several copies of each item there. */
enum { STRAKE_SCAN_STACK = 192 << 10, STRAKE_LARGE_ITEMS_STACK = 512 << 10 };

static inline strake_status strake_host_run(size_t least_stack, strake_thread_work *work,
                                            void *context) {
  const size_t bytes = strake_has_large_type() ? STRAKE_LARGE_ITEMS_STACK : least_stack;
  return bytes ? strake_run_with_stack(bytes, work, context) : work(context);
}

typedef struct strake_slot_call {
  strake_policy *policy;
  const void *job;
} strake_slot_call;

/* Defines the slot `function`_with_stack. */
#define STRAKE_DEFINE_WITH_STACK(function, Job, least_stack)                                \
  static strake_status call_##function(void *context) {                                     \
    const strake_slot_call *call = context;                                                 \
    return function(call->policy, call->job);                                               \
  }                                                                                         \
  static strake_status function##_with_stack(strake_policy *policy, const Job *job) {       \
    return strake_host_run(least_stack, call_##function, &(strake_slot_call){policy, job}); \
  }

#endif
