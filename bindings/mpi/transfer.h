/* Sends each rank the items between its cuts. They arrive in the order of their senders. */
#ifndef STRAKE_MPI_TRANSFER_H
#define STRAKE_MPI_TRANSFER_H

#include "share.h"

/* Each array has an entry for each rank to send to, and then for each to receive from. */
typedef struct strake_transfer {
  uint64_t *counts;
  int *small_counts, *places;
  MPI_Datatype *pieces;
} strake_transfer;

strake_status strake_transfer_prepare(strake_transfer *transfer, strake_share *share);

/* Collective. `longest` is the most items that any rank has. */
strake_status strake_transfer_items(const strake_transfer *transfer, const strake_share *share,
                                    uint64_t longest);

#endif
