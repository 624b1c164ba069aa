/* Where the segments of a scan by key start. */
#ifndef STRAKE_CPU_KEYS_H
#define STRAKE_CPU_KEYS_H

#include <strake/view.h>

/* Sets a head for each of `count` items from `first`: 1 if its key differs from the one before. */
void strake_heads_from_keys(strake_view keys, size_t first, size_t count, uint8_t *heads);

#endif
