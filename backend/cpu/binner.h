/* Finds the bins of a histogram's items, a batch at a time. */
#ifndef STRAKE_CPU_BINNER_H
#define STRAKE_CPU_BINNER_H

#include "backend/cpu/vector/loops.h"
#include "backend/host/bins.h"

enum { STRAKE_BIN_BATCH = 256 };

/* The caller sets the first three. The job has at most STRAKE_CPU_MAX_BINS bins. */
typedef struct strake_binner {
  const strake_histogram_job *job;
  const strake_cpu_loops *loops;
  strake_bin_function *function;
  strake_cpu_range range;
  strake_view edges; /* widened to 8 bytes */
} strake_binner;

size_t strake_binner_bytes(const strake_histogram_job *job);

/* `memory` has that many bytes, and lasts as long as the binner. */
void strake_binner_start(strake_binner *binner, void *memory);

/* For up to a batch of the items of `in`, which is like the job's. An item in no bin gets `bins`.
 */
void strake_binner_find(const strake_binner *binner, const strake_view *in, size_t first,
                        size_t count, uint32_t *bins);

/* Those items of a view as `type`: where they are if that will do, and else in `batch`. */
const void *strake_batch_as(const strake_cpu_loops *loops, strake_type type, strake_view view,
                            size_t first, size_t count, void *batch);

#endif
