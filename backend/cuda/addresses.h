/* Whether the GPU, or the host, can use an address that a caller gave. */
#ifndef STRAKE_CUDA_ADDRESSES_H
#define STRAKE_CUDA_ADDRESSES_H

#include "backend/cuda/call.h"

/* Replaces *first by the GPU's address for it, or is INVALID if the GPU cannot reach `bytes` from
 * there. Sets *is_pageable if it is the host's ordinary memory, and else leaves that. */
strake_status strake_cuda_translate(const strake_cuda_call *call, const char *name, void **first,
                                    size_t bytes, bool *is_pageable);

/* The same for each operand in the policy's memory. */
strake_status strake_cuda_translate_operands(const strake_cuda_call *call,
                                             const strake_cuda_operands *operands,
                                             bool *has_pageable);

/* INVALID if the host could not be handed a result at `address` now. */
strake_status strake_cuda_check_result(const strake_cuda_call *call, const char *name,
                                       const void *address);

#endif
