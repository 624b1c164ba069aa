/* Rewrites a kernel's text so that the source's large structs are copied by loops: see
 * looped_structs.cu. Only the compiler knows a size, so each struct and each braced initialiser
 * first gets a probe, which fails to compile if it is large. */
#ifndef STRAKE_CUDA_LOOPING_LOOPED_STRUCTS_H
#define STRAKE_CUDA_LOOPING_LOOPED_STRUCTS_H

#include <strake/status.h>

#include "backend/cuda/looping/large_places.h"
#include "policy/files.h"

/* Gives the text with loops at those places, and probes at the others. If it has no place of either
 * kind, `looped->data` is NULL. The caller frees it. */
strake_status strake_loop_structs(const char *text, const strake_large_places *large,
                                  strake_blob *looped);

/* Adds the places whose probes failed in the compiler's `log`. Returns whether any is new. */
bool strake_add_large_places(const char *log, strake_large_places *large);

#endif
