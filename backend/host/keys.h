/* Finds runs of equal keys with no compiler. Keys go by their bytes, but for a real's two zeros. */
#ifndef STRAKE_HOST_KEYS_H
#define STRAKE_HOST_KEYS_H

#include <strake/backend.h>

/* Sets heads[i] to 1 if item first + i starts a run, as item 0 does, and else to 0. Each key is an
 * ARRAY, STRIDED or INDEX view. */
void strake_mark_heads(const strake_view *keys, size_t key_count, size_t first, size_t count,
                       uint8_t *heads);

#endif
