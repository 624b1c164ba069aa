/* Short segments are shared out by where they start, and each thread sorts a batch of them at a
 * time in its cache. All the threads then sort each long segment in turn. */
#include "backend/cpu/sort/leaf.h"
#include "backend/cpu/sort/merge_sort.h"
#include "backend/cpu/sort/rounds.h"
#include "backend/cpu/sort/stage.h"
#include "backend/cpu/threads/pool.h"
#include "backend/cpu/threads/task.h"
#include "backend/host/sort_segments.h"
#include "policy/error.h"
#include "tuning/cpu_settings.h"

enum { BATCH_BYTES = 32 << 10, TILES_IN_SHORT_SEGMENT = 4, OFFSETS_FOR_A_THREAD = 16 << 10 };

typedef struct sort_run {
  const strake_segmented_sort_job *job;
  strake_cpu_plan plan;
  strake_stage_form form;
  strake_item_kind kind;      /* without `less` */
  strake_merge_sorter merger; /* with it */
  size_t longest_short, batch_items;
  size_t thread_bytes; /* of scratch */
  char *memory;
} sort_run;

static size_t start_of(const sort_run *run, size_t segment) {
  return strake_sort_start(run->job, segment);
}

/* The first segment from `low` on that starts at or after the item, or else their count. */
static size_t first_from(const sort_run *run, size_t low, size_t item) {
  for (size_t high = run->job->segments; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (start_of(run, middle) < item)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The segment, or the first after it that has items, or else the last. A long stretch of empty ones
 * is passed by a search. */
static size_t skip_empty(const sort_run *run, size_t segment, size_t start) {
  for (size_t tries = 0; tries < 16; tries++, segment++)
    if (segment + 1 == run->job->segments || start_of(run, segment + 1) > start) return segment;
  return first_from(run, segment, start + 1) - 1;
}

static void sort_short(const sort_run *run, const strake_stage *stage, size_t first, size_t count) {
  strake_number_stage(stage, first, first, count);
  if (count < 2) return;
  const strake_items items = {strake_view_item(stage->keys, first),
                              strake_view_item(stage->values, first)};
  if (run->job->order.less)
    strake_merge_sort(&run->merger, 1, items.keys, stage->spare, count);
  else if (count <= STRAKE_FEW_KEYS)
    strake_sort_few(&run->kind, items, count);
  else
    strake_sort_leaf(&run->kind, items, count, strake_items_at(&run->kind, stage->spare, count));
}

/* The segments from `first` up to `end`, none of which is long. */
static void sort_batch(const sort_run *run, size_t member, size_t first, size_t end) {
  const size_t origin = start_of(run, first), count = start_of(run, end) - origin;
  const strake_stage stage =
      strake_stage_at(&run->form, origin, count, run->memory + member * run->thread_bytes);
  strake_fill_stage(&stage, 0, count);
  for (size_t segment = first, done = 0; done < count;) {
    segment = skip_empty(run, segment, origin + done) + 1;
    const size_t length = start_of(run, segment) - origin - done;
    sort_short(run, &stage, done, length);
    done += length;
  }
  strake_drain_stage(&stage, 0, count);
}

/* A batch has no more items than a short segment may. */
static void sort_short_segments(const void *context, size_t member, size_t first, size_t count) {
  const sort_run *run = context;
  const size_t end = first_from(run, 0, first + count);
  for (size_t segment = first_from(run, 0, first); segment < end;) {
    const size_t start = start_of(run, segment);
    size_t next = strake_min(first_from(run, segment, start + run->batch_items), end);
    const bool is_too_long = start_of(run, next) - start > run->longest_short;
    if (is_too_long && next - 1 > segment) next--;
    if (start_of(run, next) - start <= run->longest_short) sort_batch(run, member, segment, next);
    segment = next;
  }
}

/* The first long segment that starts at or after the item, or else an empty range. Each holds one
 * of the items that are tried. */
static strake_sort_range next_long(const sort_run *run, size_t item) {
  const size_t end = start_of(run, run->job->segments);
  for (item = strake_max(item, start_of(run, 0)); item < end; item += run->longest_short) {
    const size_t next = first_from(run, 0, item + 1), first = start_of(run, next - 1);
    const size_t count = start_of(run, next) - first;
    if (count > run->longest_short) return (strake_sort_range){first, count};
  }
  return (strake_sort_range){0, 0};
}

/* Plans a long segment, and returns its bytes of scratch. */
static size_t plan_long(const sort_run *run, size_t count, strake_cpu_plan *plan,
                        strake_sorter *sorter) {
  *plan = run->plan;
  const size_t worthwhile = count * plan->call.item / plan->row->settings[STRAKE_CPU_THREAD_BYTES];
  plan->threads = strake_max(strake_min(worthwhile, plan->threads), 1);
  return strake_size_stage(&run->form, count) +
         (run->job->order.less ? count * run->form.item_size
                               : strake_size_sorter(sorter, plan, run->kind, count));
}

static void fill_long(const void *stage, size_t member, size_t first, size_t count) {
  (void)member;
  strake_fill_stage(stage, first, count);
  strake_number_stage(stage, 0, first, count);
}

static void drain_long(const void *stage, size_t member, size_t first, size_t count) {
  (void)member;
  strake_drain_stage(stage, first, count);
}

static void sort_long(const sort_run *run, strake_sort_range range) {
  strake_cpu_plan plan;
  strake_sorter sorter;
  plan_long(run, range.count, &plan, &sorter);
  const strake_stage stage = strake_stage_at(&run->form, range.first, range.count, run->memory);
  const strake_items items = {stage.keys.data, stage.values.data};
  strake_cpu_parallel_for(&plan, range.count, run->form.item_size, fill_long, &stage);
  if (run->job->order.less) {
    strake_merge_sort(&run->merger, plan.threads, items.keys, stage.spare, range.count);
  } else {
    strake_place_sorter(&sorter, items, stage.spare);
    strake_sort_in_rounds(&sorter, items);
  }
  strake_cpu_parallel_for(&plan, range.count, run->form.item_size, drain_long, &stage);
}

static void sort(void *context, char *memory) {
  sort_run *run = context;
  run->memory = memory;
  strake_cpu_plan in_batches = run->plan;
  in_batches.tile = run->batch_items;
  strake_cpu_parallel_for(&in_batches, run->job->n, 1, sort_short_segments, run);
  for (strake_sort_range range = next_long(run, 0); range.count;
       range = next_long(run, range.first + range.count))
    sort_long(run, range);
}

/* A warm-up reads no offsets, so it gets ready for one segment of all the items. */
static size_t scratch_bytes(const sort_run *run, bool is_warm_up) {
  strake_cpu_plan plan;
  strake_sorter sorter;
  size_t bytes = run->plan.threads * run->thread_bytes;
  if (is_warm_up && run->job->offsets.kind)
    return strake_max(bytes, plan_long(run, run->job->n, &plan, &sorter));
  if (run->job->row_length) {
    const size_t lengths[] = {run->job->row_length, run->job->n % run->job->row_length};
    for (size_t i = 0; i < 2 && lengths[i] > run->longest_short; i++)
      bytes = strake_max(bytes, plan_long(run, lengths[i], &plan, &sorter));
    return bytes;
  }
  for (strake_sort_range range = next_long(run, 0); range.count;
       range = next_long(run, range.first + range.count))
    bytes = strake_max(bytes, plan_long(run, range.count, &plan, &sorter));
  return bytes;
}

/* A segment is long if it would hold up the other threads, or leave one's cache. */
static void size_batches(sort_run *run) {
  const strake_segmented_sort_job *job = run->job;
  const size_t item = run->form.item_size + run->form.gathered_size, threads = run->plan.threads;
  const size_t share = threads == 1 ? job->n : job->n / (2 * threads);
  size_t longest = strake_min(TILES_IN_SHORT_SEGMENT * run->plan.tile / item, share);
  if (job->row_length) longest = strake_min(longest, job->row_length + BATCH_BYTES / item);
  run->longest_short = strake_max(longest, 1);
  run->batch_items = strake_max(strake_min(BATCH_BYTES / item, run->longest_short / 2), 1);
  run->thread_bytes = strake_size_stage(&run->form, run->longest_short) +
                      strake_round_up(run->longest_short * run->form.item_size, STRAKE_CPU_APART);
}

typedef struct offset_check {
  const strake_segmented_sort_job *job;
  atomic_bool *is_wrong;
} offset_check;

static void check_some_offsets(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const offset_check *check = context;
  if (strake_has_wrong_offsets(check->job, first, count)) atomic_store(check->is_wrong, true);
}

static strake_status check_offsets(const strake_cpu_policy *cpu,
                                   const strake_segmented_sort_job *job) {
  if (!job->offsets.kind || cpu->host.is_warm_up) return STRAKE_OK;
  strake_cpu_pool_confine(cpu->cores);
  const strake_cpu_plan plan = {
      .threads = strake_min(job->segments / OFFSETS_FOR_A_THREAD + 1, cpu->threads),
      .tile = OFFSETS_FOR_A_THREAD};
  atomic_bool is_wrong = false;
  strake_cpu_parallel_for(&plan, job->segments, 1, check_some_offsets,
                          &(offset_check){job, &is_wrong});
  return is_wrong ? strake_check_sort_offsets(job) : STRAKE_OK;
}

static strake_status choose_sorter(const strake_cpu_policy *cpu, sort_run *run) {
  const strake_order *order = &run->job->order;
  if (order->less) {
    STRAKE_TRY(
        strake_open_merge_sorter(&cpu->host.base, order, run->form.value_size, &run->merger));
    run->form.item_size = run->merger.item_size;
    return STRAKE_OK;
  }
  const strake_sort_job plain = {.key_type = order->key_type,
                                 .descending = order->descending,
                                 .low_bit = run->job->low_bit,
                                 .bits = run->job->bits,
                                 .nans_greatest = order->nans_greatest};
  run->kind = (strake_item_kind){cpu->loops, strake_order_of(&plain), run->form.value_size};
  return STRAKE_OK;
}

strake_status strake_cpu_segmented_sort(strake_policy *policy,
                                        const strake_segmented_sort_job *given) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_segmented_sort_job job = strake_limited_sort(policy, given);
  sort_run run = {&job, .form = strake_stage_form_of(&job)};
  STRAKE_TRY(choose_sorter(cpu, &run));
  if (job.n == 0) return STRAKE_OK;
  if (job.n > PTRDIFF_MAX / 4 / (run.form.item_size + run.form.gathered_size))
    return STRAKE_OUT_OF_MEMORY();
  STRAKE_TRY(check_offsets(cpu, &job));
  const strake_tuning_key call = {.algorithm = STRAKE_SORT_SEGMENTS,
                                  .item = run.form.key_size,
                                  .size = strake_divide_up(job.n, job.segments) * run.form.key_size,
                                  .type = strake_type_name(job.keys.type),
                                  .op = job.order.less};
  run.plan = strake_cpu_plan_call(cpu, call, job.n, 0);
  size_batches(&run);
  strake_cpu_log_plan(&run.plan, job.order.less ? "kernel" : cpu->loops->name);
  return strake_cpu_run(cpu, run.plan.threads, scratch_bytes(&run, cpu->host.is_warm_up), sort,
                        &run);
}
