#include "backend/cuda/graph_memory.h"

#include <stdlib.h>

#include "policy/error.h"

enum { HELD_BY_POLICY = 1, HELD_BY_GRAPH = 2 };

/* The policy frees `memory`, and the last holder this record. */
struct strake_graph_block {
  strake_graph_block *next;
  CUdeviceptr memory;
  size_t bytes;
  atomic_uint holders;
};

static void let_go(strake_graph_block *block, unsigned holder) {
  if (atomic_fetch_and(&block->holders, ~holder) == holder) free(block);
}

/* The driver calls this from its own thread, where it may not be called back. */
static void CUDA_CB note_graph_end(void *block) { let_go(block, HELD_BY_GRAPH); }

static strake_graph_block *take_spare(strake_cuda_policy *policy, size_t bytes) {
  strake_graph_block *best = NULL;
  pthread_mutex_lock(&policy->lock);
  for (strake_graph_block *each = policy->graph_blocks; each; each = each->next)
    if (atomic_load(&each->holders) == HELD_BY_POLICY && each->bytes >= bytes &&
        (!best || each->bytes < best->bytes))
      best = each;
  if (best) atomic_fetch_or(&best->holders, HELD_BY_GRAPH);
  pthread_mutex_unlock(&policy->lock);
  return best;
}

/* An allocation node would bar the caller's graph from being cloned or instantiated twice. */
static strake_status create(strake_cuda_policy *policy, size_t bytes, strake_graph_block **block) {
  strake_graph_block *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  /* With room to spare, so that slowly growing captures do not each need a block. */
  created->bytes = bytes + bytes / 32;
  atomic_init(&created->holders, HELD_BY_POLICY | HELD_BY_GRAPH);
  const strake_status status = STRAKE_CU(cuMemAlloc, &created->memory, created->bytes);
  if (status != STRAKE_OK) {
    free(created);
    return status;
  }
  pthread_mutex_lock(&policy->lock);
  created->next = policy->graph_blocks;
  *block = policy->graph_blocks = created;
  pthread_mutex_unlock(&policy->lock);
  return STRAKE_OK;
}

static strake_status captured_graph(const strake_cuda_policy *policy, CUgraph *graph) {
  CUstreamCaptureStatus capture;
  STRAKE_TRY(
      STRAKE_CU(cuStreamGetCaptureInfo_v2, policy->stream, &capture, NULL, graph, NULL, NULL));
  if (capture == CU_STREAM_CAPTURE_STATUS_ACTIVE) return STRAKE_OK;
  return STRAKE_INVALID("policy: the capture of its stream has been spoiled or ended");
}

static strake_status node_allocates(CUgraphNode node, CUdeviceptr first, size_t bytes,
                                    bool *found) {
  CUgraphNodeType type;
  STRAKE_TRY(STRAKE_CU(cuGraphNodeGetType, node, &type));
  if (type != CU_GRAPH_NODE_TYPE_MEM_ALLOC) return STRAKE_OK;
  CUDA_MEM_ALLOC_NODE_PARAMS made;
  STRAKE_TRY(STRAKE_CU(cuGraphMemAllocNodeGetParams, node, &made));
  *found = first >= made.dptr && first + bytes <= made.dptr + made.bytesize;
  return STRAKE_OK;
}

strake_status strake_graph_allocates(const strake_cuda_call *call, CUdeviceptr first, size_t bytes,
                                     bool *found) {
  *found = false;
  CUgraph graph = NULL;
  size_t count = 0;
  STRAKE_TRY(captured_graph(call->policy, &graph));
  STRAKE_TRY(STRAKE_CU(cuGraphGetNodes, graph, NULL, &count));
  if (count == 0) return STRAKE_OK;
  CUgraphNode *nodes = calloc(count, sizeof(CUgraphNode));
  if (!nodes) return STRAKE_OUT_OF_MEMORY();
  strake_status status = STRAKE_CU(cuGraphGetNodes, graph, nodes, &count);
  while (status == STRAKE_OK && count > 0 && !*found)
    status = node_allocates(nodes[--count], first, bytes, found);
  free(nodes);
  return status;
}

static strake_status lend(strake_cuda_policy *policy, size_t bytes, CUdeviceptr *memory) {
  CUgraph graph = NULL;
  STRAKE_TRY(captured_graph(policy, &graph));
  strake_graph_block *block = take_spare(policy, bytes);
  if (!block) STRAKE_TRY(create(policy, bytes, &block));
  *memory = block->memory;

  CUuserObject loan;
  strake_status status = STRAKE_CU(cuUserObjectCreate, &loan, block, note_graph_end, 1,
                                   CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  if (status != STRAKE_OK) {
    note_graph_end(block);
    return status;
  }
  status = STRAKE_CU(cuGraphRetainUserObject, graph, loan, 1, CU_GRAPH_USER_OBJECT_MOVE);
  if (status != STRAKE_OK) strake_driver.cuUserObjectRelease(loan, 1);
  return status;
}

strake_status strake_graph_memory(const strake_cuda_call *call, size_t bytes, CUdeviceptr *memory) {
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = lend(call->policy, bytes, memory);
  strake_restore_capture(mode);
  return status;
}

void strake_graph_memory_free_all(const strake_cuda_call *call, strake_graph_block *blocks) {
  for (strake_graph_block *next; blocks; blocks = next) {
    next = blocks->next;
    if (call) strake_driver.cuMemFree(blocks->memory);
    let_go(blocks, HELD_BY_POLICY);
  }
}

void strake_graph_memory_trim(const strake_cuda_call *call) {
  strake_cuda_policy *policy = call->policy;
  strake_graph_block *idle = NULL;
  pthread_mutex_lock(&policy->lock);
  for (strake_graph_block **link = &policy->graph_blocks, *each; (each = *link);) {
    if (atomic_load(&each->holders) != HELD_BY_POLICY) {
      link = &each->next;
    } else {
      *link = each->next;
      each->next = idle;
      idle = each;
    }
  }
  pthread_mutex_unlock(&policy->lock);
  const CUstreamCaptureMode mode = strake_relax_capture();
  strake_graph_memory_free_all(call, idle);
  strake_restore_capture(mode);
}
