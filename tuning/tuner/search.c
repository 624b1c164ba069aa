#include "tuning/tuner/search.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "policy/arithmetic.h"
#include "policy/cores.h"
#include "policy/error.h"
#include "tuning/tuner/check.h"

enum { FIRST_SAMPLES = 7, SECOND_SAMPLES = 21, WARM_UP_BYTES = 256 << 10, EVICTION_STEP = 8 << 20 };

/* The row in force is at place 0. */
typedef struct field {
  const strake_tuner *tuner;
  strake_cell *cell;
  strake_candidates candidates;
  strake_policy *policies[STRAKE_MAX_CANDIDATES];
  atomic_size_t next_to_compile;
  size_t offset; /* into the arrays, for the next timed run */
} field;

static bool has_time(const field *all) { return strake_seconds() < all->tuner->deadline; }

/* A policy on which `row` covers every call of its algorithm that the workload can make. */
static strake_status open_policy(const strake_tuner *tuner, strake_row row,
                                 strake_policy **policy) {
  row.size = (strake_range){0, UINT64_MAX};
  strake_tuning *tuning;
  STRAKE_TRY(strake_tuning_prepend(&row, tuner->hardware.tuning, &tuning));
  strake_status status = strake_policy_on(tuner->policy, NULL, policy);
  if (status == STRAKE_OK) status = tuner->tunable->retune(*policy, tuning);
  strake_tuning_release(tuning);
  return status;
}

/* A short run compiles the kernel. Any failure comes up again when the candidate is checked. */
static void *compile_candidates(void *context) {
  field *all = context;
  const strake_workload warm_up = strake_workload_shrunk(all->cell->workload, WARM_UP_BYTES);
  for (size_t i;
       (i = atomic_fetch_add(&all->next_to_compile, 1)) < all->candidates.count && has_time(all);)
    strake_workload_run(all->policies[i], &warm_up, all->tuner->arrays.in, all->tuner->arrays.out);
  return NULL;
}

static void compile_in_parallel(field *all) {
  const size_t cores = strake_cpu_cores();
  pthread_t threads[STRAKE_MAX_CANDIDATES];
  size_t started = 0;
  while (started + 1 < strake_min(cores, all->candidates.count) &&
         pthread_create(&threads[started], NULL, compile_candidates, all) == 0)
    started++;
  compile_candidates(all);
  while (started) pthread_join(threads[--started], NULL);
}

static strake_status run_once(strake_policy *policy, void *context) {
  field *all = context;
  const strake_workload *workload = &all->cell->workload;
  const strake_arrays *arrays = &all->tuner->arrays;
  const size_t bytes = workload->footprint;
  if (all->tuner->space->evicts_cache)
    all->offset += strake_round_up(strake_max(bytes, EVICTION_STEP), 256 * workload->item);
  if (all->offset + bytes > arrays->bytes) all->offset = 0;
  return strake_workload_run(policy, workload, arrays->in + all->offset, arrays->out + all->offset);
}

static int compare_seconds(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median time of each of one or two candidates, which take turns. */
static strake_status race(field *all, const size_t *places, size_t count, size_t samples,
                          double *medians) {
  double seconds[2][SECOND_SAMPLES];
  for (size_t sample = 0; sample < samples; sample++)
    for (size_t i = 0; i < count; i++)
      STRAKE_TRY(all->tuner->tunable->time(
          all->policies[places[i]], (strake_timed_work){run_once, all}, &seconds[i][sample]));
  for (size_t i = 0; i < count; i++) {
    qsort(seconds[i], samples, sizeof(double), compare_seconds);
    medians[i] = seconds[i][samples / 2];
  }
  return STRAKE_OK;
}

/* Sets *fastest to the best correct challenger, or to 0 if there is none. */
static strake_status find_challenger(field *all, size_t *fastest) {
  strake_reference reference = {.workload = &all->cell->workload,
                                .arrays = &all->tuner->arrays,
                                .is_on_host = all->tuner->hardware.target == STRAKE_TARGET_CPU};
  STRAKE_TRY(strake_reference_make(all->policies[0], &reference));
  double least = 0;
  for (size_t place = 1; place < all->candidates.count && has_time(all); place++) {
    bool matches = false;
    if (strake_reference_check(all->policies[place], &reference, &matches) != STRAKE_OK ||
        !matches) {
      all->cell->rejected++;
      continue;
    }
    double seconds;
    STRAKE_TRY(race(all, &place, 1, FIRST_SAMPLES, &seconds));
    all->cell->candidates++;
    if (*fastest && seconds >= least) continue;
    *fastest = place;
    least = seconds;
  }
  return STRAKE_OK;
}

static strake_status search(field *all) {
  const strake_row *rows = all->candidates.rows;
  for (size_t i = 0; i < all->candidates.count; i++)
    STRAKE_TRY(open_policy(all->tuner, rows[i], &all->policies[i]));
  /* On a CPU, all settings share one kernel. */
  if (all->tuner->hardware.target != STRAKE_TARGET_CPU) compile_in_parallel(all);
  size_t finalists[2] = {0, 0};
  STRAKE_TRY(find_challenger(all, &finalists[1]));

  /* The fastest of many was partly lucky, so only a fresh race counts. */
  double seconds[2];
  STRAKE_TRY(race(all, finalists, finalists[1] ? 2 : 1, SECOND_SAMPLES, seconds));
  strake_cell *cell = all->cell;
  if (cell->seconds_before == 0) cell->seconds_before = cell->seconds = seconds[0];
  if (finalists[1] &&
      strake_beats(all->tuner->space, &rows[finalists[1]], seconds[1], &rows[0], seconds[0])) {
    cell->best = rows[finalists[1]];
    cell->seconds = seconds[1];
  }
  return STRAKE_OK;
}

strake_status strake_search_step(const strake_tuner *tuner, unsigned step, strake_cell *cell) {
  field *all = calloc(1, sizeof *all);
  if (!all) return STRAKE_OUT_OF_MEMORY();
  all->tuner = tuner;
  all->cell = cell;
  all->candidates.rows[all->candidates.count++] = cell->best;
  strake_sweep_of(cell->best.algorithm, cell->best.target)
      ->propose(&cell->best, step, &all->candidates);
  const strake_status status = all->candidates.count > 1 ? search(all) : STRAKE_OK;
  for (size_t i = 0; i < all->candidates.count; i++) strake_policy_close(all->policies[i]);
  free(all);
  return status;
}
