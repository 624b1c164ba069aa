/* A reduction that has `at`: argmin and argmax. */
#ifndef STRAKE_ALGORITHMS_LOCATE_H
#define STRAKE_ALGORITHMS_LOCATE_H

#include <strake/backend.h>

/* `reduction` is a scan with nothing but its total, and perhaps not that. */
strake_status strake_run_locate(strake_policy *policy, strake_scan_args reduction, strake_view at);

#endif
