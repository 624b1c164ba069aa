/* Stream-ordered memory: from the caller's allocator, or from a pool that all policies on a device
 * share. The pool keeps what is freed until a trim, a close or a want of memory. */
#ifndef STRAKE_CUDA_POOL_H
#define STRAKE_CUDA_POOL_H

#include "backend/cuda/call.h"

/* One try. Not in a capture. */
strake_status strake_pool_allocate(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory);

/* After the work queued so far. `allocator` is the one that gave the memory. */
strake_status strake_pool_release(const strake_cuda_call *call, const strake_allocator *allocator,
                                  CUdeviceptr memory, size_t bytes);

/* Hands the driver what is idle. Memory becomes idle at a wait that follows its release. */
strake_status strake_pool_trim(const strake_cuda_call *call);

/* Puts the call's stream behind the block's last use, and notes a new last use. */
strake_status strake_block_begin_use(const strake_cuda_call *call, strake_block *block);
void strake_block_end_use(const strake_cuda_call *call, const strake_block *block);

/* Leaves the block empty. */
void strake_block_release(const strake_cuda_call *call, strake_block *block);

#endif
