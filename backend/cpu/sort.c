/* Small values move with their keys. For larger ones their indices do, and each value then moves
 * once. */
#include <string.h>

#include "backend/cpu/sort/rounds.h"
#include "backend/cpu/tiles/schedule.h"
#include "backend/host/counts.h"
#include "policy/arithmetic.h"

enum { VALUES_AHEAD = 16 };

typedef struct sort_run {
  const strake_sort_job *job;
  strake_cpu_plan plan;
  strake_sorter sorter;
  size_t index_size; /* 0 if the values move with the keys */
  char *indices;
  char *gathered; /* the values, in order */
} sort_run;

static size_t discarded_size(const sort_run *run) {
  return run->job->sorted_keys ? 0 : run->plan.call.item;
}

static bool gathers_in_place(const sort_run *run) {
  return run->index_size && run->job->values == run->job->sorted_values;
}

/* The indices, any keys that the caller discards, and the sorter's. Values that are gathered in
 * place then reuse all but the indices. SIZE_MAX if it is more than any machine has. */
static size_t scratch_bytes(const sort_run *run, size_t sorter_bytes) {
  const size_t n = run->job->n;
  if (sorter_bytes == SIZE_MAX || n > PTRDIFF_MAX / strake_max(run->job->value_size, 1))
    return SIZE_MAX;
  return strake_aligned(n * run->index_size) +
         strake_max(strake_aligned(n * discarded_size(run)) + sorter_bytes,
                    gathers_in_place(run) ? n * run->job->value_size : 0);
}

static void number_items(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_run *run = context;
  for (size_t i = first; i < first + count; i++) {
    if (run->sorter.kind.value_size == sizeof(uint32_t))
      ((uint32_t *)run->indices)[i] = (uint32_t)i;
    else
      ((uint64_t *)run->indices)[i] = i;
  }
}

static const char *value_at(const sort_run *run, size_t place) {
  const size_t index = strake_load_key(run->indices, place, run->index_size);
  return (const char *)run->job->values + index * run->job->value_size;
}

static void gather_values(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_run *run = context;
  const size_t size = run->job->value_size, end = first + count;
  for (size_t i = first; i < end; i++) {
    if (i + VALUES_AHEAD < end) __builtin_prefetch(value_at(run, i + VALUES_AHEAD));
    memcpy(run->gathered + i * size, value_at(run, i), size);
  }
}

static void copy_back(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_run *run = context;
  const size_t size = run->job->value_size;
  memcpy((char *)run->job->sorted_values + first * size, run->gathered + first * size,
         count * size);
}

static void sort(void *context, char *memory) {
  sort_run *run = context;
  const strake_sort_job *job = run->job;
  char *after_indices = memory + strake_aligned(job->n * run->index_size);
  strake_items given = {(char *)job->keys, (char *)job->values};
  strake_items sorted = {job->sorted_keys ? job->sorted_keys : after_indices, job->sorted_values};
  if (!job->value_size) given.values = sorted.values = memory;
  if (run->index_size || job->values_are_indices) {
    run->indices = run->index_size ? memory : job->sorted_values;
    given.values = sorted.values = run->indices;
    strake_cpu_parallel_for(&run->plan, job->n, run->sorter.kind.value_size, number_items, run);
  }
  strake_place_sorter(&run->sorter, sorted,
                      after_indices + strake_aligned(job->n * discarded_size(run)));
  strake_sort_in_rounds(&run->sorter, given);
  if (!run->index_size) return;
  run->gathered = gathers_in_place(run) ? after_indices : job->sorted_values;
  strake_cpu_parallel_for(&run->plan, job->n, job->value_size, gather_values, run);
  if (gathers_in_place(run))
    strake_cpu_parallel_for(&run->plan, job->n, job->value_size, copy_back, run);
}

static strake_status plan_and_sort(const strake_cpu_policy *cpu, const strake_sort_job *job) {
  const strake_tuning_key call = {.algorithm = STRAKE_SORT,
                                  .item = strake_type_size(job->key_type),
                                  .type = strake_type_name(job->key_type)};
  sort_run run = {job, .plan = strake_cpu_plan_call(cpu, call, job->n, 0)};
  if (job->value_size > STRAKE_MAX_MOVED_VALUE)
    run.index_size = job->n <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
  const strake_item_kind kind = {cpu->loops, strake_order_of(job),
                                 run.index_size ? run.index_size : job->value_size};
  const size_t bytes =
      scratch_bytes(&run, strake_size_sorter(&run.sorter, &run.plan, kind, job->n));
  strake_cpu_log_plan(&run.plan, cpu->loops->name);
  return strake_cpu_run(cpu, run.plan.threads, bytes, sort, &run);
}

strake_status strake_cpu_sort(strake_policy *policy, const strake_sort_job *job) {
  strake_sort_job limited = *job;
  limited.n = strake_host_limited(policy, job->n, job->limit);
  return limited.n ? plan_and_sort((const strake_cpu_policy *)policy, &limited) : STRAKE_OK;
}
