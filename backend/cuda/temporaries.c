#include "backend/cuda/temporaries.h"

#include <stdlib.h>

#include "backend/cuda/graph_memory.h"
#include "backend/cuda/pool.h"
#include "backend/cuda/slots.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

enum { KEPT_BYTES = 32 << 20, GROWTH_STEP = 4096 };

struct strake_temporary {
  strake_temporary *next;
  strake_block block;
  bool is_lent;
  bool is_kept;
};

void strake_temporaries_free_all(const strake_cuda_call *call, strake_temporary *temporaries) {
  for (strake_temporary *next; temporaries; temporaries = next) {
    next = temporaries->next;
    if (call) strake_block_release(call, &temporaries->block);
    free(temporaries);
  }
}

/* Returns the bytes that the policy still keeps. */
static size_t release_idle(const strake_cuda_call *call) {
  strake_cuda_policy *policy = call->policy;
  strake_temporary *idle = NULL;
  size_t kept = 0;
  pthread_mutex_lock(&policy->lock);
  for (strake_temporary **link = &policy->temporaries, *each; (each = *link);) {
    if (each->is_lent) {
      kept += each->is_kept ? each->block.bytes : 0;
      link = &each->next;
    } else {
      *link = each->next;
      each->next = idle;
      idle = each;
    }
  }
  pthread_mutex_unlock(&policy->lock);
  strake_temporaries_free_all(call, idle);
  return kept;
}

strake_status strake_cuda_reclaim(const strake_cuda_call *call) {
  if (!call->is_captured) {
    release_idle(call);
    STRAKE_TRY(strake_cuda_wait(call));
  }
  strake_graph_memory_trim(call);
  return strake_pool_trim(call);
}

strake_status strake_cuda_allocate(const strake_cuda_call *call, size_t bytes,
                                   CUdeviceptr *memory) {
  const strake_status status = strake_pool_allocate(call, bytes, memory);
  if (status != STRAKE_ERROR_MEMORY || call->policy->allocator.allocate) return status;
  STRAKE_TRY(strake_cuda_reclaim(call));
  return strake_pool_allocate(call, bytes, memory);
}

/* The smallest idle block that will do, or NULL. */
static strake_temporary *take_idle(strake_cuda_policy *policy, size_t bytes, size_t *kept) {
  strake_temporary *best = NULL;
  *kept = 0;
  pthread_mutex_lock(&policy->lock);
  for (strake_temporary *each = policy->temporaries; each; each = each->next) {
    *kept += each->is_kept ? each->block.bytes : 0;
    if (!each->is_lent && each->block.bytes >= bytes &&
        (!best || each->block.bytes < best->block.bytes))
      best = each;
  }
  if (best) best->is_lent = true;
  pthread_mutex_unlock(&policy->lock);
  return best;
}

static strake_status create(const strake_cuda_call *call, size_t bytes, size_t kept,
                            strake_temporary **temporary) {
  strake_cuda_policy *policy = call->policy;
  /* With room to spare, so that slowly growing calls do not each need a block. */
  const size_t roomy = strake_round_up(bytes + bytes / 32, GROWTH_STEP);
  /* Without a pool a release would wait, so any size is kept. */
  const size_t most = policy->allocator.allocate ? 0
                      : policy->has_memory_pools ? KEPT_BYTES
                                                 : roomy + kept;
  if (roomy <= most && (kept + roomy > most || !policy->has_memory_pools))
    kept = release_idle(call);
  const bool is_kept = kept + roomy <= most;

  strake_temporary *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  *created = (strake_temporary){
      .block.bytes = is_kept ? roomy : bytes, .is_lent = true, .is_kept = is_kept};
  const strake_status status =
      strake_cuda_allocate(call, created->block.bytes, &created->block.memory);
  if (status != STRAKE_OK) {
    free(created);
    return status;
  }
  pthread_mutex_lock(&policy->lock);
  created->next = policy->temporaries;
  *temporary = policy->temporaries = created;
  pthread_mutex_unlock(&policy->lock);
  return STRAKE_OK;
}

/* With `was_used` false, the block's last use stays what it was. */
static void give_back(const strake_cuda_call *call, CUdeviceptr memory, bool was_used) {
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->lock);
  strake_temporary **link = &policy->temporaries;
  while (*link && (*link)->block.memory != memory) link = &(*link)->next;
  strake_temporary *found = *link, *spent = NULL; /* a graph's memory is not on the list */
  if (found && found->is_kept) {
    if (was_used) strake_block_end_use(call, &found->block);
    found->is_lent = false;
  } else if (found) {
    *link = found->next;
    found->next = NULL;
    spent = found;
  }
  pthread_mutex_unlock(&policy->lock);
  strake_temporaries_free_all(call, spent);
}

strake_status strake_temporary_borrow(const strake_cuda_call *call, size_t bytes,
                                      CUdeviceptr *memory) {
  if (call->is_captured) {
    const strake_status status = strake_graph_memory(call, bytes, memory);
    if (status != STRAKE_ERROR_MEMORY) return status;
    STRAKE_TRY(strake_cuda_reclaim(call));
    return strake_graph_memory(call, bytes, memory);
  }
  size_t kept;
  strake_temporary *temporary = take_idle(call->policy, bytes, &kept);
  if (!temporary) STRAKE_TRY(create(call, bytes, kept, &temporary));
  *memory = temporary->block.memory;
  const strake_status status =
      temporary->is_kept ? strake_block_begin_use(call, &temporary->block) : STRAKE_OK;
  if (status != STRAKE_OK) give_back(call, *memory, false);
  return status;
}

void strake_temporary_give_back(const strake_cuda_call *call, CUdeviceptr memory) {
  give_back(call, memory, true);
}

strake_status strake_cuda_borrow(strake_policy *policy, size_t bytes, void **memory) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  CUdeviceptr address = 0;
  const strake_status status = strake_temporary_borrow(&call, bytes, &address);
  *memory = (void *)address;
  return strake_cuda_leave(&call, status);
}

/* If the context is lost, the block stays on the list until the policy closes. */
void strake_cuda_give_back(strake_policy *policy, void *memory, size_t bytes) {
  (void)bytes;
  strake_cuda_call call;
  if (strake_cuda_enter_context(policy, &call) != STRAKE_OK) return;
  strake_temporary_give_back(&call, (CUdeviceptr)memory);
  strake_cuda_leave(&call, STRAKE_OK);
}
