/* Passes blocks up and down a binary tree of the ranks. Each rank is one node, so whatever their
 * number it sends three messages at most, and receives as many. */
#ifndef STRAKE_MPI_EXCHANGE_H
#define STRAKE_MPI_EXCHANGE_H

#include "blocks.h"
#include "group.h"

typedef struct strake_exchange {
  strake_blocks own;     /* given: this rank's part */
  strake_blocks before;  /* found: the parts of all lower ranks */
  strake_blocks subtree; /* found: on the root, the whole array */
  strake_blocks left;
  strake_blocks right;
} strake_exchange;

static inline int strake_exchange_root(const strake_group *group) { return group->ranks / 2; }

/* Collective. A rank that fails still passes its messages on, spoiled, so that none waits. */
strake_status strake_exchange_blocks(const strake_group *group, const strake_algebra *algebra,
                                     strake_exchange *exchange);

#endif
