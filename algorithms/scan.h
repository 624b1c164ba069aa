/* A scan's checks and dispatch, for the algorithms that are scans. */
#ifndef STRAKE_ALGORITHMS_SCAN_H
#define STRAKE_ALGORITHMS_SCAN_H

#include <strake/backend.h>

/* `total_name` is the caller's name for args->total, for messages. */
strake_status strake_run_scan(strake_policy *policy, const strake_scan_args *args,
                              const char *total_name);

#endif
