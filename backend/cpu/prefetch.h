/* For a loop that works on one batch of items for a while, during which the processor's own
 * prefetching stops. */
#ifndef STRAKE_CPU_PREFETCH_H
#define STRAKE_CPU_PREFETCH_H

#include "backend/cpu/vector/loops.h"
#include "policy/types.h"

/* Asks for the batch after next, if an array of n items has one. */
static inline void strake_prefetch_batch(strake_view view, size_t n, size_t first, size_t batch) {
  if (view.kind != STRAKE_VIEW_ARRAY || first + 3 * batch > n) return;
  const char *end = strake_view_item(view, first + 3 * batch);
  for (const char *line = strake_view_item(view, first + 2 * batch); line < end;
       line += STRAKE_LINE)
    __builtin_prefetch(line, 0, 2);
}

#endif
