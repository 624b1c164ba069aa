/* Where the rows or segments of a transform start. */
#ifndef STRAKE_HOST_SEGMENT_STARTS_H
#define STRAKE_HOST_SEGMENT_STARTS_H

#include "backend/host/scalar.h"
#include "policy/arithmetic.h"

/* At most n, whatever the offsets hold. Segment job->segments starts where the last one ends. */
static inline size_t strake_segment_start(const strake_segmented_transform_job *job,
                                          size_t segment) {
  if (job->row_length) return strake_min(segment * job->row_length, job->transform.n);
  uint64_t offset;
  strake_scalar_read(STRAKE_U64, &offset, job->offsets, segment);
  return strake_min(offset - (uint64_t)job->offset_base, job->transform.n);
}

#endif
