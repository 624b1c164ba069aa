#include "backend/host/kernel.h"
#include "backend/host/segment_starts.h"
#include "backend/seq/kernels/interface.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_segment_item,
                                    strake_text_seq_interface, strake_text_seq_segmented_transform,
                                    NULL};
static const strake_kernel_text text = {.name = "seq segmented transform", .files = files};

static void convert_segment(const strake_view *in, const strake_view *out, size_t segment,
                            size_t start, size_t end) {
  for (size_t i = start; i < end; i++) {
    const uint64_t number = in->kind == STRAKE_VIEW_SEGMENT ? segment : i - start;
    strake_scalar_read(out->type, strake_view_item(*out, i),
                       strake_view_follows_segments(*in) ? strake_value(STRAKE_U64, &number) : *in,
                       i);
  }
}

strake_status strake_seq_segmented_transform(strake_policy *policy,
                                             const strake_segmented_transform_job *job) {
  static const strake_seq_segment_kernel conversion = {convert_segment};
  const strake_transform_job *items = &job->transform;
  const void *kernel = &conversion;
  if (items->source) {
    strake_kernel_request request = {.key = {.text = &text}};
    strake_bind_transform(items, &request.binding);
    STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  }
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  size_t start = strake_segment_start(job, 0);
  for (size_t segment = 0; segment < job->segments; segment++) {
    const size_t end = strake_max(strake_segment_start(job, segment + 1), start);
    ((const strake_seq_segment_kernel *)kernel)->run(items->in, items->out, segment, start, end);
    start = end;
  }
  return STRAKE_OK;
}
