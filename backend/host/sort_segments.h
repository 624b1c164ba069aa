/* The rows or segments of a sort, for seq and cpu. */
#ifndef STRAKE_HOST_SORT_SEGMENTS_H
#define STRAKE_HOST_SORT_SEGMENTS_H

#include "backend/host/counts.h"

/* Where a segment starts. Segment job->segments starts where the last one ends. An offset below the
 * base comes out huge. */
static inline size_t strake_sort_start(const strake_segmented_sort_job *job, size_t segment) {
  if (job->row_length) return strake_min(segment * job->row_length, job->n);
  const void *item = strake_view_item(job->offsets, segment);
  uint64_t offset;
  switch (job->offsets.type) {
    case STRAKE_I32: offset = (uint64_t) * (const int32_t *)item; break;
    case STRAKE_U32: offset = *(const uint32_t *)item; break;
    case STRAKE_I64:
    case STRAKE_U64: offset = *(const uint64_t *)item; break;
    default: strake_scalar_read(STRAKE_U64, &offset, job->offsets, segment);
  }
  return offset - (uint64_t)job->offset_base;
}

/* Whether any of `count` segments from `first` ends before its start, or past n. */
bool strake_has_wrong_offsets(const strake_segmented_sort_job *job, size_t first, size_t count);

/* INVALID, naming the first offset at fault, if there is one. */
strake_status strake_check_sort_offsets(const strake_segmented_sort_job *job);

/* The job, with its limit applied. Its n may be 0. */
strake_segmented_sort_job strake_limited_sort(const strake_policy *policy,
                                              const strake_segmented_sort_job *job);

#endif
