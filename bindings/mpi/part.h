/* The work on one rank's own items. */
#ifndef STRAKE_MPI_PART_H
#define STRAKE_MPI_PART_H

#include "blocks.h"

typedef struct strake_part {
  strake_algebra algebra;
  strake_scan_args scan;
  uint64_t first; /* the part's place in the whole array */
  uint64_t end;
  void *indices; /* in the policy's memory, if an input is strake_index() */
} strake_part;

static inline bool strake_part_has_outputs(const strake_part *part) {
  return part->scan.n && (part->scan.out.kind || part->scan.finish);
}

/* Replaces strake_index(), which counts from 0 in each call, with an array of whole-array indices.
 */
strake_status strake_part_number(strake_part *part);

/* The part's blocks. Without `with_tail`, only those that strake_part_scan needs. */
strake_status strake_part_reduce(const strake_part *part, bool with_tail, strake_blocks *own);

/* Finds what would stop the outputs being written, such as memory out of the policy's reach or a
 * compile error, while the other ranks can still be stopped. */
strake_status strake_part_rehearse(const strake_part *part);

/* Writes the outputs. `before` is all that precedes the part, and grows. */
strake_status strake_part_scan(const strake_part *part, const strake_blocks *own,
                               strake_blocks *before, strake_prefixes *prefixes);

#endif
