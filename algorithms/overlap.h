/* Decides whether strided items share bytes. Where a bounded search cannot tell, they do. */
#ifndef STRAKE_ALGORITHMS_OVERLAP_H
#define STRAKE_ALGORITHMS_OVERLAP_H

#include <strake/backend.h>

/* Whether any of the first a_count items of `a` shares a byte with one of the first b_count of `b`.
 * Both are checked views with addresses, and both counts are positive. */
bool strake_views_overlap(strake_view a, size_t a_count, strake_view b, size_t b_count);

/* Whether two items of the job's array, `size` bytes each, start 1 to size - 1 bytes apart. */
bool strake_items_partly_overlap(const strake_fill_job *job, size_t size);

#endif
