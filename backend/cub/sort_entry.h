/* What the cuda backend finds in the module. The number in the name is this contract's version. */
#ifndef STRAKE_CUB_SORT_ENTRY_H
#define STRAKE_CUB_SORT_ENTRY_H

#include <strake/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct strake_cub_sort_call {
  const strake_host *host;
  const strake_sort_job *job; /* with the GPU's addresses */
  void *stream;               /* of the current context */
  void *scratch;              /* NULL: the call only sets scratch_bytes, to at least 1 */
  size_t scratch_bytes;
  bool is_warm_up; /* loads the kernels, and runs none */
} strake_cub_sort_call;

/* Queues the sort, without allocating or waiting. */
STRAKE_API strake_status strake_cub_sort_1(strake_cub_sort_call *call);

#ifdef __cplusplus
}
#endif
#endif
