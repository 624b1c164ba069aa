/* The device memory through which a launch's tiles pass their totals: a ticket counter, and nodes.
 * Each launch tags its nodes with a new epoch, so the memory is cleared only when it is new and
 * when the epochs run out. */
#ifndef STRAKE_CUDA_TILE_STATE_H
#define STRAKE_CUDA_TILE_STATE_H

#include "backend/cuda/call.h"

typedef struct strake_tile_state_lease {
  strake_tile_state state; /* for the first launch; each later one adds 1 to the epoch */
  bool is_shared;          /* the policy's, and else a temporary if there is any */
} strake_tile_state_lease;

/* For `launches`, which are queued between open and close. No nodes need no memory. */
strake_status strake_tile_state_open(const strake_cuda_call *call, size_t node_bytes,
                                     uint32_t launches, strake_tile_state_lease *lease);
void strake_tile_state_close(const strake_cuda_call *call, const strake_tile_state_lease *lease);

/* Releases the policy's, until a call needs it again. */
void strake_tile_state_release(const strake_cuda_call *call);

#endif
