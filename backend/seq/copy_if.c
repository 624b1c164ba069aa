#include "backend/host/scalar.h"
#include "backend/host/toolchain.h"
#include "backend/seq/kernels/interface.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"

static const char *const files[] = {strake_text_host_items, strake_text_seq_interface,
                                    strake_text_seq_copy_if, NULL};
static const strake_kernel_text text = {.name = "seq copy_if", .files = files};

strake_status strake_seq_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  const strake_transform_job *items = &job->transform;
  strake_kernel_request request = {.key = {.toolchain = &strake_host_toolchain, .text = &text}};
  strake_bind_transform(items, &request.binding);
  const void *compiled;
  STRAKE_TRY(strake_jit_kernel(&request, &compiled));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  const strake_seq_copy_if_kernel *kernel = compiled;
  const size_t n = strake_host_limited(policy, items->n, items->limit);
  const uint64_t kept = kernel->run(items->in, items->out, n, job->capacity);
  if (job->count.kind) strake_scalar_convert(job->count.type, job->count.data, STRAKE_U64, &kept);
  return STRAKE_OK;
}
