/* The sort is CUB's, in a module of its own so that the library needs no cudart or libstdc++. */
#include <stdatomic.h>

#include "backend/cub/sort_entry.h"
#include "backend/cuda/addresses.h"
#include "backend/cuda/slots.h"
#include "backend/cuda/temporaries.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/plugin.h"

typedef __typeof__(&strake_cub_sort_1) sort_function;

static strake_status find_sort(sort_function *sort) {
  static _Atomic sort_function found;
  *sort = atomic_load(&found);
  if (*sort) return STRAKE_OK;
  void *module;
  STRAKE_TRY(strake_plugin_open("cub", &module));
  if (!module)
    return STRAKE_UNAVAILABLE(
        "cuda: sort needs libstrake_cub.so, which is neither beside the library nor in "
        "STRAKE_PLUGIN_PATH; it is built with nvcc and -DSTRAKE_CUB=ON");
  *sort = (sort_function)dlsym(module, "strake_cub_sort_1");
  if (!*sort) return STRAKE_UNAVAILABLE("cuda: libstrake_cub.so is from another version of Strake");
  atomic_store(&found, *sort);
  return STRAKE_OK;
}

static strake_status reach_arrays(const strake_cuda_call *call, strake_sort_job *job) {
  bool is_pageable;
  void *keys = (void *)job->keys, *values = (void *)job->values;
  const size_t key_bytes = job->n * strake_type_size(job->key_type);
  STRAKE_TRY(strake_cuda_translate(call, "keys", &keys, key_bytes, &is_pageable));
  STRAKE_TRY(
      strake_cuda_translate(call, "sorted_keys", &job->sorted_keys, key_bytes, &is_pageable));
  const size_t value_bytes = job->n * job->value_size;
  if (value_bytes) {
    STRAKE_TRY(strake_cuda_translate(call, "values", &values, value_bytes, &is_pageable));
    STRAKE_TRY(strake_cuda_translate(call, "sorted_values", &job->sorted_values, value_bytes,
                                     &is_pageable));
  }
  job->keys = keys;
  job->values = values;
  return STRAKE_OK;
}

static strake_status sort(const strake_cuda_call *call, strake_sort_job job) {
  STRAKE_TRY(reach_arrays(call, &job));
  sort_function run;
  STRAKE_TRY(find_sort(&run));
  strake_log("cuda sort of %zu %s keys with %zu-byte values: CUB's radix sort", job.n,
             strake_type_name(job.key_type), job.value_size);
  strake_cub_sort_call request = {.host = &strake_plugin_host,
                                  .job = &job,
                                  .stream = call->policy->stream,
                                  .is_warm_up = call->is_warm_up};
  STRAKE_TRY(run(&request));
  if (call->is_captured && call->is_warm_up) return STRAKE_OK;

  CUdeviceptr workspace;
  STRAKE_TRY(strake_temporary_borrow(call, request.scratch_bytes, &workspace));
  request.scratch = (void *)workspace;
  const strake_status status = run(&request);
  strake_temporary_give_back(call, workspace);
  return status;
}

strake_status strake_cuda_sort(strake_policy *policy, const strake_sort_job *job) {
  strake_cuda_call call;
  STRAKE_TRY(strake_cuda_enter(policy, &call));
  /* The module's runtime starts, and loads its kernels, on first use. */
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = sort(&call, *job);
  strake_restore_capture(mode);
  return strake_cuda_leave(&call, status);
}
