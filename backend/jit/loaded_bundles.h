/* The bundles that this process has loaded. They last as long as it does. */
#ifndef STRAKE_JIT_LOADED_BUNDLES_H
#define STRAKE_JIT_LOADED_BUNDLES_H

#include <strake/status.h>

#include "policy/files.h"

/* How many. */
size_t strake_loaded_bundles(void);

/* A copy of the entry, which the caller frees. Else UNAVAILABLE, with no message. */
strake_status strake_find_in_bundles(strake_blob key, strake_blob *contents);

/* Their targets, and why the first one that was refused was. */
void strake_describe_bundles(char *text, size_t size);

#endif
