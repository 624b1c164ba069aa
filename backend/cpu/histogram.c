/* Each thread counts in a table of its own, and the tables are then added up. Where tables would
 * cost more than the items, one thread adds to `out`, or many do so atomically. */
#include <stdalign.h>
#include <string.h>

#include "backend/cpu/binner.h"
#include "backend/cpu/prefetch.h"
#include "backend/cpu/threads/parallel_for.h"
#include "backend/cpu/threads/task.h"
#include "backend/cpu/vector/convert.h"
#include "policy/error.h"
#include "tuning/cpu_settings.h"

enum {
  BATCH = STRAKE_BIN_BATCH,
  BYTE_VALUES = 256,
  /* Neighbours count in different copies, so that equal ones do not wait for each other's stores.
   */
  COPIES = 4,
  MAX_COPIED_BYTES = 20 << 10,
  MAX_WIDE_COUNTERS = 1 << 18,
  COUNTERS_PER_ITEM = 16, /* that clearing and adding up may cost, in all the tables */
  ATOMIC_COST = 4,        /* in plain additions */
  SPARSE_BINS = 4,        /* for each item, above which even one table costs more than it saves */
  MAX_TABLE_BYTES = 256 << 20
};

/* A thread may never join, so each clears its table when it first needs it. */
typedef struct table {
  bool is_used;
  /* What byte counters owe to one bin of `out`. Threads would otherwise fight over a common bin. */
  uint32_t owed_bin;
  uint64_t owed;
  alignas(STRAKE_LINE) char counters[];
} table;

typedef struct histogram {
  strake_binner binner;
  strake_cpu_plan plan;
  size_t n;
  bool by_byte;             /* tables count each value of a byte, and its bin is found afterwards */
  strake_type counter_type; /* U32 or U64, or U8 where those would not fit in a core's cache */
  size_t copies;
  size_t copy_length; /* in counters, with one for items in no bin */
  size_t table_bytes; /* 0: there are no tables */
  char *tables;
} histogram;

static table *table_of(const histogram *work, size_t member) {
  return (table *)(void *)(work->tables + member * work->table_bytes);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_COUNT(name, Counter, Bin, weight)                                                   \
  static void name(const histogram *work, void *counters, const Bin *bins, const Counter *weights, \
                   size_t count) {                                                                 \
    (void)weights;                                                                                 \
    const size_t apart = work->copies > 1 ? work->copy_length : 0;                                 \
    Counter *const a = counters, *const b = a + apart, *const c = b + apart, *const d = c + apart; \
    size_t i = 0;                                                                                  \
    for (; i + COPIES <= count; i += COPIES) {                                                     \
      const size_t w = bins[i], x = bins[i + 1], y = bins[i + 2], z = bins[i + 3];                 \
      a[w] += weight(i);                                                                           \
      b[x] += weight(i + 1);                                                                       \
      c[y] += weight(i + 2);                                                                       \
      d[z] += weight(i + 3);                                                                       \
    }                                                                                              \
    for (; i < count; i++) a[bins[i]] += weight(i);                                                \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
#define ONE(i) 1
#define WEIGHT(i) weights[i]
DEFINE_COUNT(count_bytes_in_words, uint32_t, uint8_t, ONE)
DEFINE_COUNT(count_bytes_in_longs, uint64_t, uint8_t, ONE)
DEFINE_COUNT(count_in_words, uint32_t, uint32_t, ONE)
DEFINE_COUNT(count_in_longs, uint64_t, uint32_t, ONE)
DEFINE_COUNT(sum_in_words, uint32_t, uint32_t, WEIGHT)
DEFINE_COUNT(sum_in_longs, uint64_t, uint32_t, WEIGHT)

static void add_to_out(const strake_histogram_job *job, size_t bin, uint64_t sum) {
  if (bin == job->bins) return;
  void *to = strake_view_item(job->out, bin);
  if (strake_type_size(job->out.type) == 4)
    __atomic_fetch_add((uint32_t *)to, (uint32_t)sum, __ATOMIC_RELAXED);
  else
    __atomic_fetch_add((uint64_t *)to, sum, __ATOMIC_RELAXED);
}

static void add_alone(const strake_histogram_job *job, const uint32_t *bins,
                      const uint64_t *weights, size_t count) {
  const strake_view out = job->out;
  const size_t no_bin = job->bins;
  const bool has_words = strake_type_size(out.type) == 4;
  for (size_t i = 0; i < count; i++) {
    if (bins[i] == no_bin) continue;
    void *to = strake_view_item(out, bins[i]);
    const uint64_t weight = weights ? weights[i] : 1;
    if (has_words)
      *(uint32_t *)to += (uint32_t)weight;
    else
      *(uint64_t *)to += weight;
  }
}

/* A run of one bin takes one addition, so that threads seldom fight over it. */
static void add_runs(const strake_histogram_job *job, const uint32_t *bins, const uint64_t *weights,
                     size_t count) {
  for (size_t i = 0; i < count; i++)
    __builtin_prefetch(strake_view_item(job->out, bins[i] * (bins[i] < job->bins)), 1);
  uint64_t sum = 0;
  for (size_t i = 0; i < count; i++) {
    sum += weights ? weights[i] : 1;
    if (i + 1 < count && bins[i + 1] == bins[i]) continue;
    add_to_out(job, bins[i], sum);
    sum = 0;
  }
}

static void carry(const strake_histogram_job *job, table *own, uint32_t bin, size_t count) {
  if (own->owed && own->owed_bin != bin) {
    add_to_out(job, own->owed_bin, own->owed);
    own->owed = 0;
  }
  own->owed_bin = bin;
  own->owed += count;
}

static void count_with_carries(const strake_histogram_job *job, table *own, const uint32_t *bins,
                               size_t count) {
  uint8_t *counters = (uint8_t *)own->counters;
  for (size_t i = 0; i < count; i++)
    if (++counters[bins[i]] == 0) carry(job, own, bins[i], BYTE_VALUES);
}

static void settle_carries(const histogram *work) {
  for (size_t member = 0; member < work->plan.threads; member++) {
    const table *each = table_of(work, member);
    if (each->is_used && each->owed) add_to_out(work->binner.job, each->owed_bin, each->owed);
  }
}

/* As in sorted items. The counter would otherwise wait for its own store each time. */
static bool is_one_run(const uint32_t *bins, size_t count) {
  return bins[0] == bins[count - 1] && memcmp(bins, bins + 1, (count - 1) * sizeof *bins) == 0;
}

static void count_batch(const histogram *work, table *own, size_t first, size_t count) {
  void *counters = own ? own->counters : NULL;
  const strake_histogram_job *job = work->binner.job;
  const strake_cpu_loops *loops = work->binner.loops;
  alignas(STRAKE_LINE) uint32_t bins[BATCH];
  alignas(STRAKE_LINE) uint64_t converted[BATCH];
  strake_binner_find(&work->binner, job->in, first, count, bins);
  strake_prefetch_batch(job->in[0], work->n, first, BATCH);
  const void *weights = job->weights.kind ? strake_batch_as(loops, work->counter_type, job->weights,
                                                            first, count, converted)
                                          : NULL;
  if (!counters)
    (work->plan.threads == 1 ? add_alone : add_runs)(job, bins, weights, count);
  else if (work->counter_type == STRAKE_U8 && is_one_run(bins, count))
    carry(job, own, bins[0], count);
  else if (work->counter_type == STRAKE_U8)
    count_with_carries(job, own, bins, count);
  else if (!weights && work->counter_type == STRAKE_U32 && is_one_run(bins, count))
    ((uint32_t *)counters)[bins[0]] += (uint32_t)count;
  else if (work->counter_type == STRAKE_U32)
    (weights ? sum_in_words : count_in_words)(work, counters, bins, weights, count);
  else
    (weights ? sum_in_longs : count_in_longs)(work, counters, bins, weights, count);
}

/* The caller adds up the tables alone, and each line that it reads is in another core's cache. */
static void fold_copies(const histogram *work, uint32_t *counters) {
  for (size_t copy = 1; copy < work->copies; copy++) {
    uint32_t *from = counters + copy * work->copy_length;
    for (size_t i = 0; i < BYTE_VALUES; i++) counters[i] += from[i];
    memset(from, 0, BYTE_VALUES * sizeof *from);
  }
}

static void store_bins(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const strake_binner *binner = &((const histogram *)context)->binner;
  alignas(STRAKE_LINE) uint32_t bins[BATCH];
  for (const size_t end = first + count; first < end; first += BATCH) {
    const size_t length = strake_min(BATCH, end - first);
    strake_binner_find(binner, binner->job->in, first, length, bins);
    strake_cpu_convert(binner->loops, binner->job->item_bins, first, strake_array(STRAKE_U32, bins),
                       0, length, false);
  }
}

static void count_range(const void *context, size_t member, size_t first, size_t count) {
  const histogram *work = context;
  table *own = work->table_bytes ? table_of(work, member) : NULL;
  if (own && !own->is_used) {
    memset(own->counters, 0, work->table_bytes - sizeof(table));
    own->is_used = true;
    own->owed = 0;
  }
  if (own && work->by_byte) {
    char *counters = own->counters;
    const uint8_t *bytes = (const uint8_t *)work->binner.job->in[0].data + first;
    if (work->counter_type == STRAKE_U64) {
      count_bytes_in_longs(work, counters, bytes, NULL, count);
    } else {
      count_bytes_in_words(work, counters, bytes, NULL, count);
      fold_copies(work, (uint32_t *)(void *)counters);
    }
    return;
  }
  for (size_t done = 0; done < count; done += BATCH)
    count_batch(work, own, first + done, strake_min(BATCH, count - done));
}

/* Items `first` onwards of `to` get the sums of those counters. */
static void add_tables(const histogram *work, strake_view to, size_t first, size_t count) {
  const size_t size = strake_type_size(work->counter_type);
  const size_t copies = work->by_byte && size == 4 ? 1 : work->copies;
  for (const size_t end = first + count; first < end; first += BATCH) {
    union {
      uint32_t words[BATCH];
      uint64_t longs[BATCH];
    } sums = {.longs = {0}};
    const size_t length = strake_min(BATCH, end - first);
    for (size_t member = 0; member < work->plan.threads; member++) {
      const table *each = table_of(work, member);
      for (size_t copy = 0; each->is_used && copy < copies; copy++) {
        const void *from = each->counters + (copy * work->copy_length + first) * size;
        if (size == 4)
          for (size_t i = 0; i < length; i++) sums.words[i] += ((const uint32_t *)from)[i];
        else
          for (size_t i = 0; i < length; i++) sums.longs[i] += ((const uint64_t *)from)[i];
      }
    }
    strake_cpu_convert(work->binner.loops, to, first, strake_array(work->counter_type, &sums), 0,
                       length, false);
  }
}

static void add_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const histogram *work = context;
  add_tables(work, work->binner.job->out, first, count);
}

/* `out` already has the carries. */
static void add_byte_tables(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const histogram *work = context;
  const strake_view out = work->binner.job->out;
  uint32_t batch[BATCH] = {0};
  const strake_view sums = strake_array(STRAKE_U32, batch);
  for (const size_t end = first + count; first < end; first += BATCH) {
    const size_t length = strake_min(BATCH, end - first);
    strake_cpu_convert(work->binner.loops, sums, 0, out, first, length, false);
    for (size_t each = 0; each < work->plan.threads; each++) {
      const table *own = table_of(work, each);
      if (!own->is_used) continue;
      const uint8_t *counters = (const uint8_t *)own->counters + first;
      for (size_t i = 0; i < length; i++) batch[i] += counters[i];
    }
    strake_cpu_convert(work->binner.loops, out, first, sums, 0, length, false);
  }
}

static void clear_range(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const strake_binner *binner = &((const histogram *)context)->binner;
  static const uint64_t zero = 0;
  const strake_view out = binner->job->out;
  if (out.kind == STRAKE_VIEW_ARRAY)
    memset(strake_view_item(out, first), 0, count * strake_type_size(out.type));
  else
    strake_cpu_convert(binner->loops, out, first, strake_value(out.type, &zero), 0, count, false);
}

/* Runs `body` on the bins, each of which stands for `bytes` of work. */
static void for_each_bin(const histogram *work, size_t bytes, strake_cpu_body *body) {
  const size_t bins = work->binner.job->bins;
  strake_cpu_plan plan = work->plan;
  const size_t worthwhile = bins * bytes / 4 / plan.row->settings[STRAKE_CPU_THREAD_BYTES];
  plan.threads = strake_max(strake_min(plan.threads, strake_min(worthwhile, bins)), 1);
  strake_cpu_parallel_for(&plan, bins, 4, body, work);
}

static void add_bytes_to_bins(const histogram *work) {
  const strake_histogram_job *job = work->binner.job;
  uint8_t values[BYTE_VALUES];
  uint32_t bins[BYTE_VALUES];
  uint64_t counts[BYTE_VALUES] = {0};
  for (size_t i = 0; i < BYTE_VALUES; i++) values[i] = (uint8_t)i;
  const strake_view in = strake_array(job->in[0].type, values);
  strake_binner_find(&work->binner, &in, 0, BYTE_VALUES, bins);
  add_tables(work, strake_array(STRAKE_U64, counts), 0, BYTE_VALUES);
  add_alone(job, bins, counts, BYTE_VALUES);
}

static void run(void *context, char *memory) {
  histogram *work = context;
  work->tables = memory;
  strake_binner_start(&work->binner, memory + work->plan.threads * work->table_bytes);
  if (work->binner.job->item_bins.kind) {
    strake_cpu_parallel_for(&work->plan, work->n, work->plan.call.item, store_bins, work);
    return;
  }
  for (size_t member = 0; work->table_bytes && member < work->plan.threads; member++)
    table_of(work, member)->is_used = false;
  const bool carries = work->counter_type == STRAKE_U8;
  if (!work->table_bytes || work->by_byte || carries) for_each_bin(work, 4, clear_range);
  strake_cpu_parallel_for(&work->plan, work->n, work->plan.call.item, count_range, work);
  if (carries) settle_carries(work);
  if (work->by_byte)
    add_bytes_to_bins(work);
  else if (carries)
    for_each_bin(work, work->plan.threads + 4, add_byte_tables);
  else if (work->table_bytes)
    for_each_bin(work, work->plan.threads * work->copies * 4, add_range);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a strake_cpu_work
static void run_serially(void *context, char *memory) {
  (void)memory;
  const histogram *work = context;
  strake_histogram_serially(work->binner.job, work->binner.function, work->n);
}

static void plan_tables(histogram *work) {
  const strake_histogram_job *job = work->binner.job;
  const bool is_wide = job->weights.kind ? strake_type_size(job->out.type) == 8 : work->n >> 32;
  work->by_byte = !job->bin && job->in[0].kind == STRAKE_VIEW_ARRAY && job->in[0].stride == 1 &&
                  !job->weights.kind;
  const size_t slots = work->by_byte ? BYTE_VALUES : job->bins;
  work->counter_type = is_wide                                           ? STRAKE_U64
                       : !job->weights.kind && slots > MAX_WIDE_COUNTERS ? STRAKE_U8
                                                                         : STRAKE_U32;
  const size_t size = strake_type_size(work->counter_type);
  work->copy_length = strake_round_up(slots + 1, STRAKE_LINE / 4);
  work->copies = COPIES * slots * size <= MAX_COPIED_BYTES ? COPIES : 1;
  work->table_bytes =
      strake_round_up(sizeof(table) + work->copies * work->copy_length * size, STRAKE_CPU_APART);
  const size_t affordable = strake_min(work->n / strake_divide_up(slots, COUNTERS_PER_ITEM),
                                       MAX_TABLE_BYTES / work->table_bytes);
  /* Plain additions are several times as fast as atomics, so it is worth leaving threads idle. */
  const bool is_sparse = !work->by_byte && slots / SPARSE_BINS > work->n;
  const size_t plain_threads = is_sparse ? 1 : affordable;
  const bool has_atomics = !work->by_byte && ATOMIC_COST * plain_threads < work->plan.threads;
  if (!has_atomics)
    work->plan.threads = strake_max(strake_min(work->plan.threads, plain_threads), 1);
  if (has_atomics || is_sparse) {
    work->table_bytes = 0;
    work->counter_type = STRAKE_U64;
  }
}

strake_status strake_cpu_histogram(strake_policy *policy, const strake_histogram_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  histogram work = {.binner = {.job = job, .loops = cpu->loops},
                    .n = strake_host_limited(policy, job->n, job->limit)};
  STRAKE_TRY(strake_bin_function_of(policy, job, &work.binner.function));
  if (job->bins > STRAKE_CPU_MAX_BINS) return strake_cpu_run(cpu, 1, 1, run_serially, &work);

  const strake_tuning_key key = {.algorithm = STRAKE_HISTOGRAM,
                                 .item = strake_type_size(job->in[0].type),
                                 .type = strake_type_name(job->in[0].type),
                                 .op = job->bin};
  work.plan = strake_cpu_plan_call(cpu, key, work.n, strake_cpu_footprint(job->in, job->inputs));
  work.plan.in_shares = false;
  if (job->out.kind) plan_tables(&work);
  strake_cpu_log_plan(&work.plan, !job->out.kind           ? "bins"
                                  : work.table_bytes       ? "tables"
                                  : work.plan.threads == 1 ? "direct"
                                                           : "atomics");
  const size_t bytes = work.plan.threads * work.table_bytes + strake_binner_bytes(job);
  return strake_cpu_run(cpu, work.plan.threads, strake_max(bytes, 1), run, &work);
}
