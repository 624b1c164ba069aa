#include "backend/host/kernel.h"
#include "backend/host/scalar.h"
#include "backend/seq/kernels/interface.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_seq_interface,
                                    strake_text_seq_transform, NULL};
static const strake_kernel_text text = {.name = "seq transform", .files = files};

strake_status strake_seq_transform(strake_policy *policy, const strake_transform_job *job) {
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  if (!job->source) {
    if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
    for (size_t i = 0; i < n; i++)
      strake_scalar_read(job->out[0].type, strake_view_item(job->out[0], i), job->in[0], i);
    return STRAKE_OK;
  }
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_transform(job, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  ((const strake_seq_transform_kernel *)kernel)->run(job->in, job->out, n);
  return STRAKE_OK;
}
