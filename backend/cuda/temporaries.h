/* Scratch for the length of one call. A policy keeps small blocks, so that a warm call of a small
 * size makes no call to an allocator. Large ones go back to the pool, where streams share them. */
#ifndef STRAKE_CUDA_TEMPORARIES_H
#define STRAKE_CUDA_TEMPORARIES_H

#include "backend/cuda/call.h"

/* The contents are junk. In a capture the memory is the graph's. */
strake_status strake_temporary_borrow(const strake_cuda_call *call, size_t bytes,
                                      CUdeviceptr *memory);
void strake_temporary_give_back(const strake_cuda_call *call, CUdeviceptr memory);

/* Hands the driver the policy's idle temporaries and graph memory, and the pool's idle memory.
 * Outside a capture it first waits for the stream. */
strake_status strake_cuda_reclaim(const strake_cuda_call *call);

/* From the pool. If that has run out, it reclaims and tries again. */
strake_status strake_cuda_allocate(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory);

/* When the policy closes. A NULL `call` frees only host memory. */
void strake_temporaries_free_all(const strake_cuda_call *call, strake_temporary *temporaries);

#endif
