#include "backend/host/sort_segments.h"

#include "policy/error.h"

bool strake_has_wrong_offsets(const strake_segmented_sort_job *job, size_t first, size_t count) {
  size_t start = strake_sort_start(job, first);
  for (size_t segment = first; segment < first + count; segment++) {
    const size_t end = strake_sort_start(job, segment + 1);
    if (end < start) return true;
    start = end;
  }
  return start > job->n;
}

strake_status strake_check_sort_offsets(const strake_segmented_sort_job *job) {
  for (size_t i = 0, before = 0; job->offsets.kind && i <= job->segments; i++) {
    const size_t start = strake_sort_start(job, i);
    if (start > job->n)
      return STRAKE_INVALID("offsets: item %zu, less offset_base, is outside [0, %zu]", i, job->n);
    if (start < before) return STRAKE_INVALID("offsets: item %zu is less than the one before", i);
    before = start;
  }
  return STRAKE_OK;
}

strake_segmented_sort_job strake_limited_sort(const strake_policy *policy,
                                              const strake_segmented_sort_job *job) {
  strake_segmented_sort_job limited = *job;
  if (job->limit.kind)
    limited.n = limited.row_length = strake_host_limited(policy, job->n, job->limit);
  return limited;
}
