/* From an `op` argument to a job's operator. */
#ifndef STRAKE_ALGORITHMS_OPERATORS_H
#define STRAKE_ALGORITHMS_OPERATORS_H

#include <strake/backend.h>

/* One of a scan's built-in operators that suits `type`, or else a function in `source`, whose name
 * goes to *user_op. */
strake_status strake_choose_operator(strake_policy *policy, const char *name, const char *source,
                                     strake_type type, strake_operator *op, const char **user_op);

#endif
