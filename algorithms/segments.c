#include "algorithms/segments.h"

#include "algorithms/arguments.h"
#include "algorithms/temporaries.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"
#include "policy/vtable.h"

static size_t offset_count(const strake_segmented_job *job) {
  return job->offsets.kind && job->segments ? job->segments + 1 : 0;
}

static strake_status check_offsets(strake_segmented_job *job) {
  if (job->segments >= PTRDIFF_MAX)
    return STRAKE_INVALID("segments: %zu overflows a signed 64-bit count", job->segments);
  STRAKE_TRY(strake_check_view("offsets", STRAKE_IN_MEMORY, offset_count(job), &job->offsets));
  if (job->offsets.kind) return strake_check_holds_count("offsets", job->offsets.type, job->scan.n);
  if (!job->segments && !job->scan.offset_base) return STRAKE_OK;
  return STRAKE_INVALID("%s is set, but offsets is not",
                        job->segments ? "segments" : "offset_base");
}

strake_status strake_check_segments(strake_segmented_job *job) {
  const size_t n = job->scan.n;
  if (job->row_length && (job->keys.kind || job->offsets.kind))
    return STRAKE_INVALID("row_length and %s are both set", job->keys.kind ? "keys" : "offsets");
  if (job->keys.kind && job->offsets.kind) return STRAKE_INVALID("keys and offsets are both set");
  if (job->scan.limit.kind && (job->row_length || job->offsets.kind))
    return STRAKE_INVALID("limit and %s are both set", job->row_length ? "row_length" : "offsets");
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

/* True too if the offset cannot be read, as in a capture or a warm-up. */
static bool offset_is(strake_policy *policy, strake_view offsets, size_t i, uint64_t expected) {
  uint64_t offset = expected; /* little-endian, and the type holds it */
  strake_copy(policy, &offset, strake_view_item(offsets, i), strake_type_size(offsets.type));
  return offset == expected;
}

/* A backend without the feature takes it on trust that the offsets run from 0 to n. */
static strake_status check_offset_range(strake_policy *policy, const strake_segmented_job *job,
                                        bool spans_all) {
  if (job->scan.offset_base)
    return strake_require_feature(policy, STRAKE_FEATURE_OFFSET_RANGE, "offset_base");
  if (spans_all || strake_has_feature(policy, STRAKE_FEATURE_OFFSET_RANGE) ||
      (offset_is(policy, job->offsets, 0, 0) &&
       offset_is(policy, job->offsets, job->segments, job->scan.n)))
    return STRAKE_OK;
  return STRAKE_UNSUPPORTED("offsets: on the %s backend they must run from 0 to n",
                            policy->backend->name);
}

static strake_status run_with_host_totals(strake_temporaries *temporaries, strake_segmented_job job,
                                          const char *total_name) {
  strake_policy *policy = temporaries->policy;
  const strake_view host = job.scan.total;
  STRAKE_REQUIRE_SLOT(policy, copy);
  STRAKE_TRY(strake_check_host(policy, total_name, host));
  STRAKE_TRY(strake_borrow(temporaries, host.type, job.segments, &job.scan.total));
  STRAKE_TRY(policy->backend->segmented_scan(policy, &job));
  return policy->backend->copy(policy, host.data, job.scan.total.data,
                               job.segments * strake_type_size(host.type));
}

strake_status strake_run_segmented(strake_policy *policy, const strake_segmented_job *job,
                                   bool spans_all, const char *total_name) {
  STRAKE_REQUIRE_SLOT(policy, segmented_scan);
  if (job->offsets.kind && !job->segments) return STRAKE_OK;
  if (!job->scan.n && !(job->segments && job->scan.total.kind)) return STRAKE_OK;
  if (job->offsets.kind) STRAKE_TRY(check_offset_range(policy, job, spans_all));
  if (job->scan.total.kind != STRAKE_VIEW_RESULT)
    return policy->backend->segmented_scan(policy, job);
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, run_with_host_totals(&temporaries, *job, total_name));
}
