#include "backend/cuda/tile_state.h"

#include "backend/cuda/pool.h"
#include "backend/cuda/temporaries.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

enum { COUNTER_BYTES = 128, GROWTH_STEP = 256 << 10, KEPT_FROM_ALLOCATOR = 1 << 20 };

static strake_status clear(const strake_cuda_call *call, CUdeviceptr memory, size_t bytes) {
  return STRAKE_CU(cuMemsetD32Async, memory, 0, bytes / 4, call->policy->stream);
}

static size_t with_room_to_grow(size_t bytes) {
  return strake_round_up(bytes + bytes / 8, GROWTH_STEP);
}

/* Readies the policy's block for `launches` more epochs. */
static strake_status advance_shared(const strake_cuda_call *call, size_t bytes, uint32_t launches) {
  strake_cuda_policy *policy = call->policy;
  strake_block *block = &policy->tile_state;
  if (bytes > block->bytes) {
    strake_block_release(call, block);
    CUdeviceptr memory;
    STRAKE_TRY(strake_cuda_allocate(call, with_room_to_grow(bytes), &memory));
    *block = (strake_block){memory, with_room_to_grow(bytes), NULL};
    policy->epoch = policy->epochs;
  }
  const strake_status status = strake_block_begin_use(call, block);
  if (status != STRAKE_OK && !block->last_use) strake_block_release(call, block);
  STRAKE_TRY(status);
  if (policy->epoch + launches <= policy->epochs) return STRAKE_OK;
  const strake_status cleared = clear(call, block->memory, block->bytes);
  if (cleared == STRAKE_OK)
    policy->epoch = 0;
  else
    strake_block_end_use(call, block);
  return cleared;
}

static strake_status open_shared(const strake_cuda_call *call, size_t bytes, uint32_t launches,
                                 CUdeviceptr *memory, uint32_t *first_epoch) {
  strake_cuda_policy *policy = call->policy;
  pthread_mutex_lock(&policy->tile_state_lock);
  const strake_status status = advance_shared(call, bytes, launches);
  if (status != STRAKE_OK) {
    pthread_mutex_unlock(&policy->tile_state_lock);
    return status;
  }
  *memory = policy->tile_state.memory;
  *first_epoch = policy->epoch + 1;
  policy->epoch += launches;
  return STRAKE_OK;
}

/* A graph replays always with the same epoch, so it too gets a clear of its own. */
static strake_status open_temporary(const strake_cuda_call *call, size_t bytes,
                                    CUdeviceptr *memory) {
  STRAKE_TRY(strake_temporary_borrow(call, bytes, memory));
  const strake_status status = clear(call, *memory, bytes);
  if (status != STRAKE_OK) strake_temporary_give_back(call, *memory);
  return status;
}

strake_status strake_tile_state_open(const strake_cuda_call *call, size_t node_bytes,
                                     uint32_t launches, strake_tile_state_lease *lease) {
  *lease = (strake_tile_state_lease){.state.epoch = 1};
  if (node_bytes == 0) return STRAKE_OK;
  const size_t bytes = COUNTER_BYTES + node_bytes;
  lease->is_shared = !call->is_captured && (!call->policy->allocator.allocate ||
                                            with_room_to_grow(bytes) <= KEPT_FROM_ALLOCATOR);
  CUdeviceptr memory;
  STRAKE_TRY(lease->is_shared ? open_shared(call, bytes, launches, &memory, &lease->state.epoch)
                              : open_temporary(call, bytes, &memory));
  lease->state.next_tile = (uint32_t *)memory;
  lease->state.nodes = (char *)memory + COUNTER_BYTES;
  return STRAKE_OK;
}

void strake_tile_state_close(const strake_cuda_call *call, const strake_tile_state_lease *lease) {
  if (lease->is_shared) {
    strake_block_end_use(call, &call->policy->tile_state);
    pthread_mutex_unlock(&call->policy->tile_state_lock);
  } else if (lease->state.next_tile) {
    strake_temporary_give_back(call, (CUdeviceptr)lease->state.next_tile);
  }
}

void strake_tile_state_release(const strake_cuda_call *call) {
  pthread_mutex_lock(&call->policy->tile_state_lock);
  strake_block_release(call, &call->policy->tile_state);
  pthread_mutex_unlock(&call->policy->tile_state_lock);
}
