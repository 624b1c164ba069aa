/* The prefix of the first i items folds from the left: `init`, then the aligned power-of-two
 * blocks that make up [0, i), largest first. Each block is a balanced tree. */
#include "backend/seq/scan.h"

#include "backend/host/kernel.h"
#include "backend/host/scalar.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/types.h"

void strake_seq_scan_items(const strake_scan_job *job, const strake_seq_scan_kernel *steps,
                           size_t first, size_t count, void *total) {
  /* The items so far make `depth` blocks. prefix[d] covers the first d of them. */
  strake_seq_accumulator block[STRAKE_SEQ_MAX_BLOCKS], prefix[STRAKE_SEQ_MAX_BLOCKS + 1];
  size_t depth = 0;
  steps->read_init(job, &prefix[0], job->init.data);
  for (size_t i = first; i < first + count; i++) {
    steps->read_item(job, &block[depth], job->in, i);
    if (job->exclusive) steps->write_item(job, &prefix[depth], job->in, &job->out, i);
    /* Each trailing 1 of the item's place is a block as long as the new one, and the two merge. */
    for (size_t bits = i - first; bits & 1; bits >>= 1, depth--)
      steps->combine(job, &block[depth - 1], &block[depth - 1], &block[depth]);
    if (depth > 0 || job->init.kind)
      steps->combine(job, &prefix[depth + 1], &prefix[depth], &block[depth]);
    else
      prefix[1] = block[0];
    depth++;
    if (!job->exclusive) steps->write_item(job, &prefix[depth], job->in, &job->out, i);
  }
  if (total) steps->write_total(job, &prefix[depth], total);
}

static void read_item(const void *scan, void *item, const strake_view *in, size_t i) {
  const strake_scan_job *job = scan;
  strake_scalar_read(job->accumulator, item, in[0], i);
}

static void read_init(const void *scan, void *prefix, const void *init) {
  const strake_scan_job *job = scan;
  if (init)
    strake_scalar_convert(job->accumulator, prefix, job->init.type, init);
  else
    strake_scalar_identity(job->op, job->accumulator, prefix);
}

static void combine(const void *scan, void *result, const void *earlier, const void *later) {
  const strake_scan_job *job = scan;
  strake_scalar_combine(job->op, job->accumulator, result, earlier, later);
}

static void write_item(const void *scan, const void *prefix, const strake_view *in,
                       const strake_view *out, size_t i) {
  (void)in;
  const strake_scan_job *job = scan;
  if (out->kind)
    strake_scalar_convert(out->type, strake_view_item(*out, i), job->accumulator, prefix);
}

static void write_total(const void *scan, const void *prefix, void *total) {
  const strake_scan_job *job = scan;
  strake_scalar_convert(job->total.type, total, job->accumulator, prefix);
}

static const strake_seq_scan_kernel builtin_steps = {read_item, read_init, combine, write_item,
                                                     write_total};

static const char *const files[] = {strake_text_host_items, strake_text_seq_interface,
                                    strake_text_seq_scan, NULL};
static const strake_kernel_text text = {.name = "seq scan", .files = files};

strake_status strake_seq_scan_steps(const strake_policy *policy, const strake_scan_job *job,
                                    const strake_seq_scan_kernel **steps) {
  const void *kernel = &builtin_steps;
  if (job->source) {
    strake_kernel_request request = {.key = {.text = &text}};
    strake_bind_scan(job, &request.binding);
    STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  }
  *steps = kernel;
  return STRAKE_OK;
}

strake_status strake_seq_scan(strake_policy *policy, const strake_scan_job *job) {
  const strake_seq_scan_kernel *steps;
  STRAKE_TRY(strake_seq_scan_steps(policy, job, &steps));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  strake_seq_scan_items(job, steps, 0, strake_host_limited(policy, job->n, job->limit),
                        job->total.data);
  return STRAKE_OK;
}
