#include <string.h>

#include "backend/seq/seq.h"
#include "policy/arithmetic.h"

enum { CACHED_BYTES = 16 << 10 };

/* Copies from the run's own start, doubling up to a length that stays in the cache. */
static void fill_run(const strake_fill_job *job, char *run) {
  memcpy(run, job->pattern, job->pattern_size);
  size_t step = job->pattern_size;
  for (size_t done = step; done < job->run_bytes;) {
    if (done <= CACHED_BYTES) step = done;
    memcpy(run + done, run, strake_min(step, job->run_bytes - done));
    done += step;
  }
}

static void fill_dimensions(const strake_fill_job *job, size_t rank, char *first) {
  if (rank == 0) {
    fill_run(job, first);
    return;
  }
  for (size_t i = 0; i < job->extents[rank - 1]; i++)
    fill_dimensions(job, rank - 1, first + i * job->strides[rank - 1]);
}

strake_status strake_seq_fill(strake_policy *policy, const strake_fill_job *job) {
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  fill_dimensions(job, job->rank, job->first);
  return STRAKE_OK;
}
