/* One rank's items in a sort. */
#ifndef STRAKE_MPI_SHARE_H
#define STRAKE_MPI_SHARE_H

#include "group.h"
#include "scratch.h"

enum { STRAKE_KEYS, STRAKE_VALUES, STRAKE_COLUMNS };

/* A cut parts this rank's items that go to lower ranks from those that go to one rank and above. It
 * lies in a window of `outgoing` whose keys are in order. */
typedef struct strake_window {
  uint64_t first, end;
  uint64_t wanted; /* how many items of all the ranks' windows lie before the cut */
} strake_window;

typedef struct strake_share {
  strake_group *group;
  strake_policy *policy;
  strake_scratch scratch;
  strake_sort_args sort;
  strake_type types[STRAKE_COLUMNS]; /* as they travel; 0 with no values */
  uint64_t *starts;                  /* each rank's place in the whole array, and then its length */
  strake_window *windows;            /* one for each of `starts` */
  /* In the policy's memory: the items in the order of their ranks, and as they have arrived. */
  char *sorted[STRAKE_COLUMNS], *arrived[STRAKE_COLUMNS];
  /* Those two on the host, which for a host policy are the same arrays. */
  char *outgoing[STRAKE_COLUMNS], *incoming[STRAKE_COLUMNS];
} strake_share;

/* The share's sort, in place, of `n` items from `first` on in those columns. */
static inline strake_sort_args strake_share_sort_of(const strake_share *share, char *const *columns,
                                                    size_t first, size_t n) {
  strake_sort_args sort = share->sort;
  strake_view views[STRAKE_COLUMNS] = {{0}};
  for (size_t j = 0; j < STRAKE_COLUMNS && share->types[j]; j++)
    views[j] = strake_array(share->types[j],
                            n ? columns[j] + first * strake_type_size(share->types[j]) : NULL);
  sort.n = n;
  sort.keys = sort.sorted_keys = views[STRAKE_KEYS];
  sort.values = sort.sorted_values = views[STRAKE_VALUES];
  return sort;
}

#endif
