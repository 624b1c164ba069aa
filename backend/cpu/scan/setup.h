/* What every kind of scan goes by, and how its items get to and from arrays of accumulators. */
#ifndef STRAKE_CPU_SCAN_SETUP_H
#define STRAKE_CPU_SCAN_SETUP_H

#include <stdalign.h>

#include "backend/cpu/plan.h"
#include "backend/cpu/vector/loops.h"
#include "policy/operators.h"

typedef struct strake_scan_setup {
  const strake_scan_job *job;
  const strake_cpu_loops *loops;
  const strake_cpu_scan_kernel *kernel; /* NULL without source */
  const strake_cpu_operator *op;
  const strake_cpu_segment_loops *segment_loops;
  size_t items;      /* that the call works on: the job's n, at first */
  size_t size;       /* of an accumulator */
  bool stages_input; /* these two: it is not just an array of accumulators */
  bool stages_output;
  /* What the first prefix builds on: `init`, else a value that changes no bit of any item, which
   * spares the first item its special case. NULL if the operator has none. */
  const void *start;
  uint64_t neutral;
  /* What an empty prefix is stored as. For a real sum that is +0, while `start` is -0. */
  alignas(STRAKE_MAX_TYPE_ALIGN) char empty[STRAKE_MAX_ACCUMULATOR_SIZE];
} strake_scan_setup;

/* Finds or compiles the loops that `algorithm` needs. It leaves `start` and `empty` to the next
 * function, since a warm-up may not read `init`. */
strake_status strake_scan_prepare(strake_scan_setup *setup, const strake_cpu_policy *cpu,
                                  const strake_scan_job *job, strake_algorithm algorithm);
void strake_scan_read_init(strake_scan_setup *setup);

/* `size` is as in a strake_tuning_key. `extra` is the bytes for each item besides the job's views.
 */
strake_cpu_plan strake_scan_plan(const strake_scan_setup *setup, const strake_cpu_policy *cpu,
                                 strake_algorithm algorithm, size_t size, size_t extra);
void strake_scan_log_plan(const strake_scan_setup *setup, const strake_cpu_plan *plan);

/* Returns where the items are: in the input itself, or else in `stage`. */
const char *strake_scan_read(const strake_scan_setup *setup, size_t first, size_t count,
                             char *stage);

/* Does nothing in a reduction. */
void strake_scan_write(const strake_scan_setup *setup, size_t first, size_t count,
                       const void *prefixes, bool stream);

/* Stores the totals from number `first` on, which are every `step`th of the prefixes. */
void strake_scan_write_totals(const strake_scan_setup *setup, size_t first, size_t count,
                              const void *prefixes, size_t step);

#endif
