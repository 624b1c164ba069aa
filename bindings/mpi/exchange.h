/* Passes blocks up and down a binary tree of the ranks. Each rank is one node, so whatever their
 * number it sends three messages at most, and receives as many. */
#ifndef STRAKE_MPI_EXCHANGE_H
#define STRAKE_MPI_EXCHANGE_H

#include "blocks.h"
#include "group.h"

typedef struct strake_message {
  strake_range range;
  char totals[STRAKE_MAX_BLOCKS * STRAKE_MAX_ACCUMULATOR_SIZE];
} strake_message;

typedef struct strake_exchange {
  strake_message *message; /* given: room for one */
  strake_blocks own;       /* given: this rank's part */
  strake_blocks before;    /* found on the way down: the parts of all lower ranks */
  strake_blocks subtree;   /* found: on the root, the whole array */
} strake_exchange;

static inline int strake_exchange_root(const strake_group *group) { return group->ranks / 2; }

/* Collective. A rank that fails still passes its messages on, spoiled, so that none waits. The
 * algebra is run only for what is sent, so it may be left with steps pending. */
strake_status strake_exchange_blocks(const strake_group *group, strake_algebra *algebra,
                                     bool goes_down, strake_exchange *exchange);

#endif
