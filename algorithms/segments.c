#include "algorithms/segments.h"

#include "algorithms/arguments.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/registry.h"

static size_t offset_count(const strake_segmented_job *job) {
  return job->offsets.kind && job->segments ? job->segments + 1 : 0;
}

static strake_status check_offsets(strake_segmented_job *job) {
  if (job->segments >= PTRDIFF_MAX)
    return STRAKE_INVALID("segments: %zu overflows a signed 64-bit count", job->segments);
  STRAKE_TRY(strake_check_view("offsets", STRAKE_IN_MEMORY, offset_count(job), &job->offsets));
  if (!job->offsets.kind)
    return job->segments ? STRAKE_INVALID("segments is set, but offsets is not") : STRAKE_OK;
  if (job->scan.n && !job->segments)
    return STRAKE_INVALID("segments is 0, but offsets must cover n = %zu items", job->scan.n);
  return strake_check_holds_count("offsets", job->offsets.type, job->scan.n);
}

strake_status strake_check_segments(strake_segmented_job *job) {
  const size_t n = job->scan.n;
  if (job->row_length && (job->keys.kind || job->offsets.kind))
    return STRAKE_INVALID("row_length and %s are both set", job->keys.kind ? "keys" : "offsets");
  if (job->keys.kind && job->offsets.kind) return STRAKE_INVALID("keys and offsets are both set");
  if (job->keys.kind && job->scan.total.kind)
    return STRAKE_INVALID("total cannot be used with keys, whose segments are not counted");
  STRAKE_TRY(strake_check_view("keys", STRAKE_IN_MEMORY, n, &job->keys));
  STRAKE_TRY(check_offsets(job));
  if (job->row_length && n) {
    job->row_length = strake_min(job->row_length, n);
    job->segments = strake_divide_up(n, job->row_length);
  }
  return STRAKE_OK;
}

/* Not even keys can be scanned in place: each item also reads the key before its own. */
strake_status strake_check_segment_overlap(const strake_segmented_job *job,
                                           const char *total_name) {
  const strake_scan_job *scan = &job->scan;
  const size_t offsets = offset_count(job);
  STRAKE_TRY(strake_check_apart("out", scan->out, scan->n, "keys", job->keys, scan->n));
  STRAKE_TRY(strake_check_apart("out", scan->out, scan->n, "offsets", job->offsets, offsets));
  return strake_check_apart(total_name, scan->total, job->segments, "offsets", job->offsets,
                            offsets);
}

static strake_status run_through(strake_policy *policy, strake_segmented_job job, void *temporary,
                                 size_t bytes) {
  void *host = job.scan.total.data;
  job.scan.total = strake_array(job.scan.total.type, temporary);
  STRAKE_TRY(policy->backend->segmented_scan(policy, &job));
  return policy->backend->copy(policy, host, temporary, bytes);
}

static strake_status run_with_host_totals(strake_policy *policy, const strake_segmented_job *job) {
  STRAKE_REQUIRE_SLOT(policy, alloc);
  STRAKE_REQUIRE_SLOT(policy, copy);
  STRAKE_REQUIRE_SLOT(policy, free);
  const size_t bytes = job->segments * strake_type_size(job->scan.total.type);
  /* A policy that cannot wait, such as one being captured into a graph, says so here, before
   * anything is allocated or queued. */
  STRAKE_TRY(strake_sync(policy));
  void *temporary;
  STRAKE_TRY(policy->backend->alloc(policy, bytes, &temporary));
  const strake_status status = run_through(policy, *job, temporary, bytes);
  const strake_status freed = policy->backend->free(policy, temporary);
  return status != STRAKE_OK ? status : freed;
}

strake_status strake_run_segmented(strake_policy *policy, const strake_segmented_job *job) {
  STRAKE_REQUIRE_SLOT(policy, segmented_scan);
  if (!job->scan.n && !(job->segments && job->scan.total.kind)) return STRAKE_OK;
  if (job->scan.total.kind == STRAKE_VIEW_RESULT) return run_with_host_totals(policy, job);
  return policy->backend->segmented_scan(policy, job);
}
