/* The part of a scan's checks and dispatch that rows, keys and offsets add. */
#ifndef STRAKE_ALGORITHMS_SEGMENTS_H
#define STRAKE_ALGORITHMS_SEGMENTS_H

#include <strake/backend.h>

static inline bool strake_is_segmented(const strake_segmented_job *job) {
  return job->row_length || job->keys.kind || job->offsets.kind;
}

/* Checks and normalises the way in which the job restarts, if any, and counts its segments. */
strake_status strake_check_segments(strake_segmented_job *job);

/* Refuses outputs that cover the keys or offsets. */
strake_status strake_check_segment_overlap(const strake_segmented_job *job, const char *total_name);

/* Runs a checked job, whose totals may be for the host. The last two are as in strake_run_scan. */
strake_status strake_run_segmented(strake_policy *policy, const strake_segmented_job *job,
                                   bool spans_all, const char *total_name);

#endif
