/* Checks of the calls that find runs of equal keys, and of the columns that calls only move. */
#ifndef STRAKE_ALGORITHMS_KEYS_H
#define STRAKE_ALGORITHMS_KEYS_H

#include "algorithms/arguments.h"

/* For `count` checked views: that there is a key, that the keys are within the limit, and that
 * `equal`, if any, could be in `source`. Only `equal` makes keys need a source. */
strake_status strake_check_keys(const char *const *names, const strake_view *keys, size_t count,
                                const char *equal, const char *source);

/* For checked views of n items: that `to` has the type of `from`, or holds its indices. Any `to`
 * outside the policy's memory passes. */
strake_status strake_check_moved(const char *from_name, strake_view from, const char *to_name,
                                 strake_view to, size_t n);

#endif
