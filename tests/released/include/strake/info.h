/* What this library is, and what it finds on this machine. */
#ifndef STRAKE_INFO_H
#define STRAKE_INFO_H

#include <strake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library that is loaded: "1.2.3". */
STRAKE_API const char *strake_version(void);

enum { STRAKE_DESCRIBE_ROWS = 1 }; /* each tuning row, as well as the files they come from */

/* The report that strake-info prints, for people to read: backends, devices, compilers, cache, and
 * the policy that `spec` opens (NULL: the default) with its tuning. It says why anything is
 * unavailable, and what to do. Returns the status of opening `spec`, with a report either way.
 * The caller passes *report to free(). It is NULL if `flags` is unknown or memory runs out. */
STRAKE_API strake_status strake_describe(const char *spec, unsigned flags, char **report);

#ifdef __cplusplus
}
#endif
#endif
