/* The cuda policy, and what its calls share. */
#ifndef STRAKE_CUDA_POLICY_H
#define STRAKE_CUDA_POLICY_H

#include <cuda.h>
#include <pthread.h>
#include <strake/backend.h>

#include "backend/cuda/plan.h"
#include "tuning/tunable.h"

enum { STRAKE_MAX_DEVICES = 256, STRAKE_MAX_EPOCH = INT32_MAX };

typedef struct strake_temporary strake_temporary;
typedef struct strake_graph_block strake_graph_block;
typedef struct strake_pinned_value strake_pinned_value;

/* Scratch that passes from call to call in stream order. */
typedef struct strake_block {
  CUdeviceptr memory;
  size_t bytes;
  CUevent last_use; /* only on the per-thread stream, which is another stream in each thread */
} strake_block;

typedef struct strake_cuda_policy {
  strake_policy base;
  strake_gpu gpu;
  uint32_t sm_option; /* 0: none */
  uint32_t epochs;    /* launches on the tile state before it is cleared */
  char *tuning_file;  /* from the spec, or NULL */
  bool never_compiles;
  strake_tuning *shipped_tuning;     /* with that, for calls whose own rows have no kernels */
  struct strake_cuda_policy *warmed; /* in a warm-up policy, whose calls use that one */
  /* If set, calls are only planned and shown to this. The policy then needs no more than `gpu`. */
  strake_status (*inspect)(struct strake_cuda_policy *policy, const strake_cuda_plan *plan);
  CUcontext context;
  unsigned long long context_id;
  CUstream stream;
  strake_allocator allocator; /* zeros: the device's pool */
  bool reaches_pageable;
  bool has_memory_pools;

  pthread_mutex_t tile_state_lock; /* over the next two, and held across launches */
  strake_block tile_state;
  uint32_t epoch;

  pthread_mutex_t lock; /* over the rest. It may be taken while the other is held */
  bool has_used_pool;
  strake_temporary *temporaries;
  strake_graph_block *graph_blocks;
  strake_pinned_value *idle_values;
} strake_cuda_policy;

extern const strake_backend strake_cuda_backend;
extern const strake_tunable strake_cuda_tunable;

#endif
