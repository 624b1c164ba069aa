/* Finds exactly where each rank's items part, so that every rank gets as many as it gave. */
#ifndef STRAKE_MPI_CUTS_H
#define STRAKE_MPI_CUTS_H

#include "share.h"

typedef struct strake_cuts {
  strake_share *share;
  size_t count;              /* of windows that are still open */
  size_t *open;              /* their numbers */
  uint64_t *before, *totals; /* for each, its items on lower ranks and on all */
  char *pivots;              /* a few keys for each, which every rank has */
  uint64_t *places, *sums; /* for each pivot, the window's items before it here and on all ranks */
  uint64_t *bounds;        /* with `less`: for each pivot, its lower and upper bound */
  char *policy_pivots;     /* and those two arrays in the policy's memory */
  uint64_t *policy_bounds;
} strake_cuts;

strake_status strake_cuts_prepare(strake_cuts *cuts, strake_share *share);

/* Gets a warm-up policy to compile what strake_cuts_find needs. */
strake_status strake_cuts_warm_up(strake_cuts *cuts);

/* Collective. Narrows each window until it is empty, and so is the cut. If a rank fails, all stop,
 * and only that one says so. */
strake_status strake_cuts_find(strake_cuts *cuts);

#endif
