#include "backend/cpu/policy.h"
#include "backend/seq/seq.h"
#include "policy/error.h"
#include "policy/registry.h"

#if STRAKE_HAVE_CUDA
#include "backend/cuda/policy.h"
#else
static strake_status refuse_cuda(const strake_option *options, size_t count,
                                 strake_policy **policy) {
  (void)options;
  (void)count;
  (void)policy;
  return STRAKE_UNAVAILABLE("cuda: this Strake was built without the CUDA Toolkit");
}

static const strake_backend strake_cuda_backend = {
    .size = sizeof(strake_backend), .name = "cuda", .open = refuse_cuda};
#endif

const strake_backend *const strake_builtin_backends[] = {&strake_seq_backend, &strake_cpu_backend,
                                                         &strake_cuda_backend, NULL};

const strake_tunable *strake_tunable_of(const strake_policy *policy) {
#if STRAKE_HAVE_CUDA
  if (policy->backend == strake_cuda_tunable.backend) return &strake_cuda_tunable;
#endif
  return policy->backend == strake_cpu_tunable.backend ? &strake_cpu_tunable : NULL;
}
