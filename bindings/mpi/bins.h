/* Bins of built-in keys on the host, in the keys' order and the same on every rank. */
#ifndef STRAKE_MPI_BINS_H
#define STRAKE_MPI_BINS_H

#include "order.h"
#include "share.h"

/* Few bins keep their counts in the first-level cache. */
enum { STRAKE_MAX_BINS = 1 << 14, STRAKE_BIN_BATCH = 512, STRAKE_LINE_BYTES = 64 };

/* Bins are of even width between the sampled codes, and the outer two take all beyond. Most codes
 * of reals are of magnitudes below any in the sample, so that gap is closed first. */
typedef struct strake_bins {
  strake_coding coding;
  uint64_t least, gap_start, gap_end;
  unsigned shift;
  size_t count;
} strake_bins;

/* Collective. */
strake_status strake_choose_bins(const strake_share *share, strake_bins *bins);

/* For the share's next batch of keys from `first` on. Returns how many it has. */
int strake_find_bins(const strake_share *share, const strake_bins *bins, size_t first,
                     uint16_t found[STRAKE_BIN_BATCH]);

#endif
