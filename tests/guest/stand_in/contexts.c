/* Devices, contexts, streams and captures. */
#include <stdatomic.h>
#include <stdio.h>

#include "calls.h"

enum { DEVICES = 2, MAX_DEPTH = 8, MAX_STREAMS = 256, MAX_GRAPHS = 256, MAX_LOANS = 256 };

struct CUctx_st {
  atomic_bool is_active;
  atomic_uint resets;
};

struct CUuserObject_st {
  void *object;
  CUhostFn destroy;
};

struct CUgraph_st {
  CUuserObject loans[MAX_LOANS];
  size_t loan_count;
};

struct CUstream_st {
  CUcontext context;
  bool is_blocking;
  CUgraph graph; /* while it is captured */
};

static struct CUctx_st contexts[DEVICES];
static struct CUstream_st streams[MAX_STREAMS];
static struct CUgraph_st graphs[MAX_GRAPHS];
static atomic_size_t stream_count, graph_count;
static atomic_int captures, blocking_captures;

static _Thread_local CUcontext stack[MAX_DEPTH]; /* stack[0] stays NULL */
static _Thread_local size_t depth;
static _Thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static bool is_default(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

bool is_captured(CUstream stream) { return !is_default(stream) && stream->graph; }

static void check_context(const char *function) {
  demand(depth && stack[depth]->is_active, function, "a live context must be current");
}

void check_queues(const char *function, CUstream stream) {
  check_context(function);
  demand(stream, function, "the NULL stream is ambiguous");
  demand(is_default(stream) || stream->context == stack[depth], function,
         "the stream's context must be current");
  demand(stream != CU_STREAM_LEGACY || !blocking_captures, function,
         "the legacy stream would spoil a capture");
}

void check_allocates(const char *function) {
  check_context(function);
  demand(!captures || capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED, function,
         "this would spoil a capture, unless the mode is relaxed");
}

void check_waits(const char *function, CUstream stream) {
  check_queues(function, stream);
  check_allocates(function);
  demand(!is_captured(stream), function, "this would spoil the stream's capture");
}

CUcontext stand_in_primary_context(int device) {
  contexts[device].is_active = true;
  return &contexts[device];
}

void stand_in_reset_device(int device) {
  contexts[device].is_active = false;
  contexts[device].resets++;
}

CUstream stand_in_stream(CUcontext context, bool is_blocking) {
  const size_t index = stream_count++;
  DEMAND(index < MAX_STREAMS, "too many streams");
  streams[index] = (struct CUstream_st){context, is_blocking, NULL};
  return &streams[index];
}

void stand_in_begin_capture(CUstream stream) {
  stream->graph = &graphs[graph_count++ % MAX_GRAPHS];
  captures++;
  blocking_captures += stream->is_blocking;
}

CUgraph stand_in_end_capture(CUstream stream) {
  CUgraph graph = stream->graph;
  stream->graph = NULL;
  captures--;
  blocking_captures -= stream->is_blocking;
  return graph;
}

static void end_loan(CUuserObject loan) {
  loan->destroy(loan->object);
  __libc_free(loan);
}

void stand_in_destroy_graph(CUgraph graph) {
  while (graph->loan_count) end_loan(graph->loans[--graph->loan_count]);
}

CUresult cuInit(unsigned flags) {
  MAY_FAIL();
  return stand_in.init_result;
}

CUresult cuDriverGetVersion(int *version) {
  MAY_FAIL();
  *version = stand_in.driver_version;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  *name = "a stand-in's error";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) { return cuGetErrorName(error, text); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  MAY_FAIL();
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  MAY_FAIL();
  *count = DEVICES;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  MAY_FAIL();
  snprintf(name, (size_t)size, "stand-in %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  MAY_FAIL();
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = stand_in.sm / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = stand_in.sm % 10; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = 227 << 10; break;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH: *value = INT32_MAX; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; break;
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: *value = stand_in.has_memory_pools; break;
    default: *value = 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  MAY_FAIL();
  *context = stand_in_primary_context(device);
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  MAY_FAIL();
  *context = stack[depth];
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  MAY_FAIL();
  if (!depth) return CUDA_ERROR_INVALID_CONTEXT;
  if (!stack[depth]->is_active) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  *device = (CUdevice)(stack[depth] - contexts);
  return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  MAY_FAIL();
  if (!context->is_active) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  *id = 1 + (unsigned)(context - contexts) + DEVICES * context->resets;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  MAY_FAIL();
  DEMAND(context && depth + 1 < MAX_DEPTH, "pushes must be popped");
  stack[++depth] = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  DEMAND(depth, "there is nothing to pop");
  *context = stack[depth--];
  return driver_result(__func__);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  MAY_FAIL();
  *context = is_default(stream) ? stack[depth] : stream->context;
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  MAY_FAIL();
  check_context(__func__);
  if (stream == CU_STREAM_LEGACY && blocking_captures) return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  *status = is_captured(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   size_t *count) {
  MAY_FAIL();
  DEMAND(is_captured(stream), "the stream must be captured");
  *status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  *graph = stream->graph;
  return CUDA_SUCCESS;
}

/* A graph here keeps no nodes, so there are none to ask about. */
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  *count = 0;
  return driver_result(__func__);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *made) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamSynchronize(CUstream stream) {
  MAY_FAIL();
  check_waits(__func__, stream);
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  const CUresult result = driver_result(__func__);
  const CUstreamCaptureMode former = capture_mode;
  /* During a capture nothing could be done without it. */
  if (result != CUDA_SUCCESS && *mode == CU_STREAM_CAPTURE_MODE_RELAXED && !captures) return result;
  capture_mode = *mode;
  *mode = former;
  return result;
}

CUresult cuUserObjectCreate(CUuserObject *loan, void *object, CUhostFn destroy, unsigned references,
                            unsigned flags) {
  MAY_FAIL();
  DEMAND(references == 1 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, "wrong flags");
  *loan = __libc_malloc(sizeof **loan);
  **loan = (struct CUuserObject_st){object, destroy};
  return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject loan, unsigned references) {
  end_loan(loan);
  return driver_result(__func__);
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject loan, unsigned references,
                                 unsigned flags) {
  MAY_FAIL();
  DEMAND(flags == CU_GRAPH_USER_OBJECT_MOVE, "wrong flags");
  DEMAND(graph->loan_count < MAX_LOANS, "the stand-in has no room for more loans");
  graph->loans[graph->loan_count++] = loan;
  return CUDA_SUCCESS;
}
