/* What seq and cpu share of a reduction that has `at`. */
#ifndef STRAKE_HOST_LOCATE_H
#define STRAKE_HOST_LOCATE_H

#include <string.h>

#include "backend/host/counts.h"

/* Where a segment starts among the n items that count. A whole reduction is one segment. */
static inline size_t strake_segment_start(const strake_segmented_job *job, size_t n,
                                          size_t segment) {
  if (job->offsets.kind) return strake_min(strake_host_offset(job, segment), n);
  return strake_min(segment * (job->row_length ? job->row_length : n), n);
}

/* Whether the later of two accumulators would replace the earlier as their min or max. */
static inline bool strake_later_wins(const strake_scan_job *job, const void *earlier,
                                     const void *later) {
  uint64_t combined;
  strake_scalar_combine(job->op, job->accumulator, &combined, earlier, later);
  return memcmp(&combined, earlier, strake_type_size(job->accumulator)) != 0;
}

static inline void strake_store_at(const strake_locate_job *job, size_t segment, uint64_t index) {
  strake_scalar_convert(job->at.type, strake_view_item(job->at, segment), STRAKE_U64, &index);
}

#endif
