/* Counts that a job leaves in memory: its limit, and the ends of its offsets. */
#ifndef STRAKE_HOST_COUNTS_H
#define STRAKE_HOST_COUNTS_H

#include "backend/host/memory.h"
#include "backend/host/scalar.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

/* How many of n items a call works on. A warm-up reads nothing, and gets ready for all. */
static inline size_t strake_host_limited(const strake_policy *policy, size_t n, strake_view limit) {
  if (!limit.kind || ((const strake_host_policy *)policy)->is_warm_up) return n;
  uint64_t count;
  strake_scalar_read(STRAKE_U64, &count, limit, 0);
  return strake_type_is_signed(limit.type) && count > INT64_MAX ? 0 : strake_min(count, n);
}

/* Offset i, less the base. One below the base comes out huge. */
static inline uint64_t strake_host_offset(const strake_segmented_job *job, size_t i) {
  uint64_t offset;
  strake_scalar_read(STRAKE_U64, &offset, job->offsets, i);
  return offset - (uint64_t)job->scan.offset_base;
}

#endif
