/* A scan's checks and dispatch, for the algorithms that are scans. */
#ifndef STRAKE_ALGORITHMS_SCAN_H
#define STRAKE_ALGORITHMS_SCAN_H

#include <strake/backend.h>

/* `spans_all` is for callers built when offsets had to run from 0 to n. `total_name` is the
 * caller's name for args->total, for messages. */
strake_status strake_run_scan(strake_policy *policy, const strake_scan_args *args, bool spans_all,
                              const char *total_name);

#endif
