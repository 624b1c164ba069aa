/* One target of a compiler policy: the policies that plan for it, and the kernels they asked for.
 */
#ifndef STRAKE_COMPILER_TARGET_H
#define STRAKE_COMPILER_TARGET_H

#include "backend/jit/watcher.h"

enum { STRAKE_MAX_PLANNERS = 6 };

typedef struct strake_target {
  strake_kernel_watcher watcher;
  strake_kernel_key key; /* the toolchain and the target alone */
  size_t planner_count;
  strake_policy *planners[STRAKE_MAX_PLANNERS];
  uintptr_t borrowed; /* blocks of scratch */

  /* Since the last reset. The requests point to the call's strings. */
  size_t request_count;
  strake_kernel_request *requests;
  size_t sighting_count;
  uint64_t *sightings; /* of a request by a route; sorted */
} strake_target;

/* `name` is such as sm_90 or x86-64-v3. The target must not move, and is closed even on failure. */
strake_status strake_target_open(const char *name, strake_target *target);
void strake_target_close(strake_target *target);
void strake_target_reset(strake_target *target);

#endif
