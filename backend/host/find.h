/* The search of a range of items for the first match, for seq and cpu. */
#ifndef STRAKE_HOST_FIND_H
#define STRAKE_HOST_FIND_H

#include <strake/backend.h>

/* The first match from `first` up to `end`, or else `end`. */
typedef size_t strake_find_loop(const strake_view *in, size_t first, size_t end);

/* Compiles only a `when`. */
strake_status strake_find_loop_of(const strake_policy *policy, const strake_transform_job *items,
                                  strake_find_loop **loop);

#endif
