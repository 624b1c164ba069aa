/* The cuda policy, and what its calls share. */
#ifndef STRAKE_CUDA_POLICY_H
#define STRAKE_CUDA_POLICY_H

#include <pthread.h>
#include <strake/backend.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/plan.h"
#include "backend/cuda/results.h"
#include "backend/cuda/scratch.h"
#include "tuning/tunable.h"

typedef struct strake_cuda_policy {
  strake_policy base;
  strake_gpu gpu;
  uint32_t sm_option;                /* 0: none */
  uint32_t epochs;                   /* launches on a scratch before it is cleared */
  char *tuning_file;                 /* from the spec, or NULL */
  struct strake_cuda_policy *warmed; /* in a warm-up policy, whose calls use that one */
  CUcontext context;
  unsigned long long context_id;
  CUstream stream;
  bool reaches_pageable;
  bool has_memory_pools;
  pthread_mutex_t lock; /* over the next two */
  strake_scratch_set scratch;
  strake_result_slot *free_results;
} strake_cuda_policy;

extern const strake_backend strake_cuda_backend;
extern const strake_tunable strake_cuda_tunable;

strake_status strake_cuda_sync(strake_policy *policy);
strake_status strake_cuda_alloc(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_cuda_free(strake_policy *policy, void *memory);
strake_status strake_cuda_copy(strake_policy *policy, void *to, const void *from, size_t bytes);
strake_status strake_cuda_fill(strake_policy *policy, const strake_fill_job *job);
strake_status strake_cuda_transform(strake_policy *policy, const strake_transform_job *job);
strake_status strake_cuda_scan(strake_policy *policy, const strake_scan_job *job);
strake_status strake_cuda_segmented_scan(strake_policy *policy, const strake_segmented_job *job);
strake_status strake_cuda_copy_if(strake_policy *policy, const strake_copy_if_job *job);
strake_status strake_cuda_sort(strake_policy *policy, const strake_sort_job *job);

#endif
