/* A histogram's bins, item by item, for seq and cpu. */
#ifndef STRAKE_HOST_BINS_H
#define STRAKE_HOST_BINS_H

#include <strake/backend.h>

/* What the user's `bin` gives for `count` items from `first`. */
typedef void strake_bin_function(const strake_view *in, size_t first, size_t count, uint64_t *bins);

/* Compiles it, or gives NULL if the job has no `bin`. */
strake_status strake_bin_function_of(const strake_policy *policy, const strake_histogram_job *job,
                                     strake_bin_function **function);

/* The whole job, on its first n items. */
void strake_histogram_serially(const strake_histogram_job *job, strake_bin_function *function,
                               size_t n);

#endif
