/* What each kind of merge keeps. */
#ifndef STRAKE_POLICY_MERGE_JOB_H
#define STRAKE_POLICY_MERGE_JOB_H

#include <strake/backend.h>

/* Items of `a` that have no partner in `b`. */
static inline bool strake_keeps_a(uint32_t keep) { return keep != STRAKE_INTERSECTION; }

/* Items of `b` that have none in `a`. */
static inline bool strake_keeps_b(uint32_t keep) {
  return keep != STRAKE_INTERSECTION && keep != STRAKE_DIFFERENCE;
}

/* Items of `a` that have one. */
static inline bool strake_keeps_pairs(uint32_t keep) {
  return keep != STRAKE_DIFFERENCE && keep != STRAKE_SYMMETRIC_DIFFERENCE;
}

#endif
