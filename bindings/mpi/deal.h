/* For ranks with few cores: deals built-in keys on the host into buckets, and sorts only those that
 * hold a cut. That is much cheaper than a first sort on one thread. */
#ifndef STRAKE_MPI_DEAL_H
#define STRAKE_MPI_DEAL_H

#include "share.h"

/* With fewer items the counts cost more than they save. With more ranks most bins hold a cut. */
enum { STRAKE_FEWEST_DEALT = 1 << 16, STRAKE_MOST_DEALING_RANKS = 1024 };

typedef struct strake_deal strake_deal;

strake_status strake_deal_prepare(strake_share *share, strake_deal **deal);

/* Collective, though a failure may be this rank's alone. Fills `outgoing`, and sets the windows. */
strake_status strake_deal_items(strake_share *share, strake_deal *deal, strake_view values);

#endif
