/* Device memory for captured work. A graph may replay on any stream, beside plain calls, so what it
 * gets is its own until it and its instances are destroyed, and then serves another capture. */
#ifndef STRAKE_CUDA_GRAPH_MEMORY_H
#define STRAKE_CUDA_GRAPH_MEMORY_H

#include "backend/cuda/call.h"

/* For the graph that the call's stream is being captured into. The contents are junk. */
strake_status strake_graph_memory(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory);

/* Whether the caller allocated these bytes earlier in the capture, as by cudaMallocAsync. The
 * driver knows nothing of such an address until the graph runs. */
strake_status strake_graph_allocates(const strake_cuda_call *call, CUdeviceptr first, size_t bytes,
                                     bool *found);

/* Frees what no graph holds. */
void strake_graph_memory_trim(const strake_cuda_call *call);

/* When the policy closes. A NULL `call` frees only host memory. */
void strake_graph_memory_free_all(const strake_cuda_call *call, strake_graph_block *blocks);

#endif
