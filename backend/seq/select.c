#include <string.h>

#include "backend/host/kernel.h"
#include "backend/host/marks.h"
#include "backend/host/scalar.h"
#include "backend/seq/kernels/interface.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/select_job.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_is_kept,
                                    strake_text_seq_interface, strake_text_seq_select, NULL};
static const strake_kernel_text text = {.name = "seq select", .files = files};

/* An output may be another column's input, so all are read before any is stored. */
static void move_item(const strake_select_job *job, size_t i, const strake_view *to, size_t place) {
  char items[STRAKE_MAX_KEPT_BYTES], *item = items;
  for (size_t k = 0; k < job->items.outputs; item += strake_type_size(to[k++].type)) {
    const strake_view from = job->items.in[job->from[k]];
    if (from.type == to[k].type && from.kind != STRAKE_VIEW_INDEX)
      memcpy(item, strake_view_item(from, i), strake_type_size(from.type));
    else
      strake_scalar_read(to[k].type, item, from, i);
  }
  item = items;
  for (size_t k = 0; k < job->items.outputs; item += strake_type_size(to[k++].type))
    if (to[k].data) memcpy(strake_view_item(to[k], place), item, strake_type_size(to[k].type));
}

static size_t select_with_no_source(const strake_select_job *job, size_t n) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++) {
    uint8_t is_kept;
    strake_mark_kept(job, i, 1, &is_kept);
    if (is_kept && kept < job->capacity) move_item(job, i, job->items.out, kept);
    if (!is_kept && strake_has_rest(job)) move_item(job, i, job->rest, i - kept);
    kept += is_kept;
  }
  return kept;
}

static void append_rest(const strake_select_job *job, size_t kept, size_t n) {
  for (size_t k = 0; k < job->items.outputs; k++)
    for (size_t i = kept, size = strake_type_size(job->rest[k].type); i < n; i++)
      memcpy(strake_view_item(job->items.out[k], i), strake_view_item(job->rest[k], i - kept),
             size);
}

strake_status strake_seq_select(strake_policy *policy, const strake_select_job *job) {
  const strake_transform_job *items = &job->items;
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_select(job, &request.binding);
  const void *compiled = NULL;
  if (items->source) STRAKE_TRY(strake_host_kernel(policy, &request, &compiled));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  const strake_seq_select_kernel *kernel = compiled;
  const size_t n = strake_host_limited(policy, items->n, items->limit);
  const strake_view *rest = strake_has_rest(job) ? job->rest : NULL;
  const uint64_t kept = kernel ? kernel->run(items->in, items->out, rest, n, job->capacity)
                               : select_with_no_source(job, n);
  if (job->appends_rest) append_rest(job, kept, n);
  if (job->count.kind) strake_scalar_convert(job->count.type, job->count.data, STRAKE_U64, &kept);
  return STRAKE_OK;
}

strake_status strake_seq_copy_if(strake_policy *policy, const strake_copy_if_job *job) {
  const strake_select_job select = strake_select_job_of(job);
  return strake_seq_select(policy, &select);
}
