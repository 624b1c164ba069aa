/* A `limit`: a count of items that is read from the policy's memory when the work runs. */
#ifndef STRAKE_ALGORITHMS_LIMIT_H
#define STRAKE_ALGORITHMS_LIMIT_H

#include "algorithms/temporaries.h"

/* Checks and normalises a limit, if there is one, and that the backend honours it. */
strake_status strake_check_limit(const strake_policy *policy, strake_view *limit);
strake_status strake_check_named_limit(const strake_policy *policy, const char *name,
                                       strake_view *limit);

/* Refuses a count that overlaps the limit without being it. */
strake_status strake_check_count_and_limit(strake_view count, strake_view limit);

/* Replaces a limit that is also the count by a temporary copy, so that the call's last step may
 * overwrite the caller's. */
strake_status strake_set_limit_aside(strake_temporaries *temporaries, strake_view count,
                                     strake_view *limit);

#endif
