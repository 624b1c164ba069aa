/* The device memory through which a launch's tiles pass their totals: a ticket counter, and slots.
 * Each launch tags its slots with a new epoch, so the memory is cleared only when it is new and
 * when the epochs run out. */
#ifndef STRAKE_CUDA_SCRATCH_H
#define STRAKE_CUDA_SCRATCH_H

#include "backend/cuda/graph_memory.h"

enum { STRAKE_MAX_EPOCH = INT32_MAX };

typedef struct strake_scratch_set {
  CUdeviceptr memory; /* for launches that the stream runs one after another */
  size_t bytes;
  uint32_t epoch;
  CUdeviceptr workspace; /* likewise, for a sort, which needs none of it cleared */
  size_t workspace_bytes;
  CUevent last_use; /* only on the per-thread stream */
  strake_graph_block *captured;
} strake_scratch_set;

typedef struct strake_scratch_lease {
  struct {
    CUdeviceptr next_tile;
    CUdeviceptr slots;
    uint32_t epoch;
  } parameter;
  bool holds_lock;
} strake_scratch_lease;

/* Scratch for one launch, which is queued between open and close. No slots need no memory. */
strake_status strake_scratch_open(const struct strake_cuda_call *call, size_t slot_bytes,
                                  strake_scratch_lease *lease);
/* Or `bytes` of junk, for any number of launches. */
strake_status strake_scratch_open_workspace(const struct strake_cuda_call *call, size_t bytes,
                                            CUdeviceptr *memory, strake_scratch_lease *lease);
void strake_scratch_close(const struct strake_cuda_call *call, const strake_scratch_lease *lease);

/* The per-thread stream is another stream in each thread. This puts the calling thread's behind the
 * last one to use the scratch, and does nothing on other streams. */
strake_status strake_scratch_follow_last_use(const struct strake_cuda_call *call);

/* When the policy closes. A NULL `call` frees only host memory. */
void strake_scratch_free_all(const struct strake_cuda_call *call, strake_scratch_set *set);

#endif
