/* Values of 4 or 8 bytes move with their keys. For any others their indices do, and each value then
 * moves once. */
#include <string.h>

#include "backend/cpu/sort/ranges.h"
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/tiles/schedule.h"
#include "backend/cpu/vector/by_size.h"
#include "backend/host/counts.h"
#include "policy/error.h"

typedef struct sort_run {
  const strake_sort_job *job;
  strake_cpu_plan plan;
  size_t index_size; /* 0 if the values move with the keys */
  char *indices;
  char *gathered; /* the values, in order */
} sort_run;

static size_t moved_size(const sort_run *run) {
  return run->index_size ? run->index_size : run->job->value_size;
}

static size_t column_bytes(const sort_run *run, size_t size) {
  return strake_aligned(run->job->n * size);
}

/* The bytes for each item that the spare columns need, or the values once the keys are sorted. */
static size_t spare_size(const sort_run *run) {
  const strake_sort_job *job = run->job;
  return strake_max(run->plan.call.item + moved_size(run),
                    run->index_size && job->values == job->sorted_values ? job->value_size : 0);
}

static size_t parts_bytes(const sort_run *run) {
  return strake_aligned(run->plan.threads * sizeof(strake_sort_part));
}

/* SIZE_MAX if it is more than any machine has. */
static size_t scratch_bytes(const sort_run *run) {
  ptrdiff_t bytes;
  const size_t unwanted = run->job->sorted_keys ? 0 : run->plan.call.item;
  if (__builtin_mul_overflow(run->job->n, run->index_size + unwanted + spare_size(run), &bytes))
    return SIZE_MAX;
  return parts_bytes(run) + (size_t)bytes + 3 * STRAKE_MAX_TYPE_ALIGN;
}

static void number_items(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_run *run = context;
  for (size_t i = first; i < first + count; i++) {
    if (moved_size(run) == sizeof(uint32_t))
      ((uint32_t *)run->indices)[i] = (uint32_t)i;
    else
      ((uint64_t *)run->indices)[i] = i;
  }
}

STRAKE_INLINE void gather_each(sort_run run, size_t first, size_t count, size_t size) {
  const char *values = run.job->values;
  for (size_t i = first; i < first + count; i++) {
    const size_t index = run.index_size == sizeof(uint32_t) ? ((const uint32_t *)run.indices)[i]
                                                            : ((const uint64_t *)run.indices)[i];
    memcpy(run.gathered + i * size, values + index * size, size);
  }
}

static void gather_values(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_run *run = context;
  STRAKE_BY_SIZE(run->job->value_size, gather_each, *run, first, count)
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
  run->indices = memory + parts_bytes(run);
  char *spare = run->indices + column_bytes(run, run->index_size);
  char *sorted_keys = job->sorted_keys;
  if (!sorted_keys) {
    sorted_keys = spare;
    spare += column_bytes(run, run->plan.call.item);
  }
  strake_sorter sorter = {.plan = &run->plan,
                          .order = strake_order_of(job, moved_size(run)),
                          .sorted = {sorted_keys, job->sorted_values},
                          .spare = {spare, spare + column_bytes(run, run->plan.call.item)},
                          .parts = (strake_sort_part *)memory};
  strake_columns given = {(char *)job->keys, (char *)job->values};
  if (!job->value_size) given.values = sorter.sorted.values = sorter.spare.values;
  if (job->values_are_indices) {
    given.values = run->indices = job->sorted_values;
    strake_cpu_parallel_for(&run->plan, job->n, job->value_size, number_items, run);
  }
  if (!run->index_size) {
    strake_sort_ranges(&sorter, given, job->n);
    return;
  }
  given.values = sorter.sorted.values = run->indices;
  strake_cpu_parallel_for(&run->plan, job->n, run->index_size, number_items, run);
  strake_sort_ranges(&sorter, given, job->n);
  run->gathered = job->values == job->sorted_values ? spare : job->sorted_values;
  strake_cpu_parallel_for(&run->plan, job->n, job->value_size, gather_values, run);
  if (run->gathered == spare)
    strake_cpu_parallel_for(&run->plan, job->n, job->value_size, copy_back, run);
}

strake_status strake_cpu_sort(strake_policy *policy, const strake_sort_job *given) {
  strake_sort_job limited = *given;
  const strake_sort_job *job = &limited;
  limited.n = strake_host_limited(policy, given->n, given->limit);
  if (job->n == 0) return STRAKE_OK;
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_tuning_key call = {.algorithm = STRAKE_SORT,
                                  .item = strake_type_size(job->key_type),
                                  .type = strake_type_name(job->key_type)};
  sort_run run = {job, .plan = strake_cpu_plan_call(cpu, call, job->n, 0)};
  if (job->value_size != 0 && job->value_size != 4 && job->value_size != 8)
    run.index_size = job->n <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
  strake_cpu_log_plan(&run.plan, "radix");
  return strake_cpu_run(cpu, run.plan.threads, scratch_bytes(&run), sort, &run);
}
