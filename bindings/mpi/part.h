/* One rank's items in a scan. A part is a run of ever longer full blocks, each as long as its
 * position allows, and then a tail, whose blocks are ever shorter. */
#ifndef STRAKE_MPI_PART_H
#define STRAKE_MPI_PART_H

#include "blocks.h"

typedef struct strake_part {
  strake_policy *policy;
  strake_scan_args scan;
  size_t size;    /* of the accumulator */
  uint64_t first; /* the part's place in the whole array */
  uint64_t end;
  bool takes_any_order; /* a built-in operator on integers, for which blocks do not matter */
  bool is_sketch;       /* the place is made up for a compiler, and has more items than the views */
} strake_part;

static inline bool strake_part_has_outputs(const strake_part *part) {
  return part->first < part->end && (part->scan.out.kind || part->scan.finish);
}

/* The length of the full block at `position`, or 0 at the tail. */
uint64_t strake_part_full_block(const strake_part *part, uint64_t position);

/* The scan of `n` items from `position`, with neither init nor total. */
strake_scan_args strake_part_piece(const strake_part *part, uint64_t position, uint64_t n);

/* Replaces strake_index() with an array of whole-array indices. */
strake_status strake_part_number(strake_part *part, strake_scratch *scratch);

/* These write accumulators in the policy's memory: each of those items as mapped, or the total of
 * each row of them. A `row_length` of 0 gives one total. */
strake_status strake_part_map(const strake_part *part, uint64_t position, uint64_t n, void *items);
strake_status strake_part_reduce(const strake_part *part, uint64_t position, uint64_t n,
                                 uint64_t row_length, void *totals);

#endif
