/* The parts of the serial scan that the segmented scan is built from. */
#ifndef STRAKE_SEQ_SCAN_H
#define STRAKE_SEQ_SCAN_H

#include <stdalign.h>
#include <strake/backend.h>

#include "backend/seq/kernels/interface.h"

enum { STRAKE_SEQ_MAX_BLOCKS = 64 }; /* one for each bit of a count */

typedef struct strake_seq_accumulator {
  alignas(STRAKE_MAX_TYPE_ALIGN) char bytes[STRAKE_MAX_ACCUMULATOR_SIZE];
} strake_seq_accumulator;

strake_status strake_seq_scan_steps(const strake_policy *policy, const strake_scan_job *job,
                                    const strake_seq_scan_kernel **steps);

/* Scans `count` items from `first` as if there were no others. `total` may be NULL. */
void strake_seq_scan_items(const strake_scan_job *job, const strake_seq_scan_kernel *steps,
                           size_t first, size_t count, void *total);

#endif
