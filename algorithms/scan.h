/* A scan's checks and dispatch, for the algorithms that are scans. */
#ifndef STRAKE_ALGORITHMS_SCAN_H
#define STRAKE_ALGORITHMS_SCAN_H

#include "algorithms/arguments.h"

/* Checks the arguments, and makes the job that they ask for. */
strake_status strake_check_scan(const strake_scan_args *args, const char *total_name,
                                strake_value_store *values, strake_segmented_job *job);

/* `spans_all` is for callers built when offsets had to run from 0 to n. `total_name` is the
 * caller's name for args->total, for messages. */
strake_status strake_run_scan(strake_policy *policy, const strake_scan_args *args, bool spans_all,
                              const char *total_name);

/* For a job whose other views are checked: checks and normalises its `init`, accumulator, functions
 * and source, and sets its operator from `op`. */
strake_status strake_check_scan_arithmetic(strake_segmented_job *segmented, const char *op,
                                           const char *total_name, strake_value_store *values);

#endif
