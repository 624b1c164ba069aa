/* A row is scanned as if it were alone. With keys or offsets, the order of scan.c runs over the
 * whole array, on pairs of a value and whether it starts a segment. */
#include <string.h>

#include "backend/host/heads.h"
#include "backend/host/keys.h"
#include "backend/host/scalar.h"
#include "backend/seq/scan.h"
#include "backend/seq/seq.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

/* Some adjacent items, combined from the last one among them that starts a segment. */
typedef struct pair {
  strake_seq_accumulator value;
  bool has_start;
} pair;

typedef struct pair_scan {
  /* The items so far make `depth` blocks. prefix[d] covers the first d + 1 of them. */
  pair block[STRAKE_SEQ_MAX_BLOCKS], prefix[STRAKE_SEQ_MAX_BLOCKS];
  strake_seq_accumulator init; /* or the identity */
  size_t depth;
  const strake_scan_job *job;
  const strake_seq_scan_kernel *steps;
} pair_scan;

static void combine(const pair_scan *scan, pair *result, const pair *earlier, const pair *later) {
  if (later->has_start)
    memcpy(&result->value, &later->value, strake_type_size(scan->job->accumulator));
  else
    scan->steps->combine(scan->job, &result->value, &earlier->value, &later->value);
  result->has_start = earlier->has_start || later->has_start;
}

/* Takes in item i, which is in block[depth], and returns its inclusive prefix. */
static const void *push(pair_scan *scan, size_t i) {
  pair *block = scan->block, *prefix = scan->prefix;
  size_t last = scan->depth;
  for (size_t bits = i; bits & 1; bits >>= 1, last--)
    combine(scan, &block[last - 1], &block[last - 1], &block[last]);
  if (last > 0)
    combine(scan, &prefix[last], &prefix[last - 1], &block[last]);
  else
    prefix[0] = block[0];
  scan->depth = last + 1;
  return &prefix[last].value;
}

/* Segments come in order, with no gaps. `total` may be NULL. */
static void scan_segment(pair_scan *scan, size_t first, size_t end, void *total) {
  const strake_scan_job *job = scan->job;
  const strake_seq_scan_kernel *steps = scan->steps;
  const void *prefix = &scan->init;
  for (size_t i = first; i < end; i++) {
    pair *item = &scan->block[scan->depth];
    steps->read_item(job, &item->value, job->in, i);
    item->has_start = i == first;
    if (item->has_start && job->init.kind)
      steps->combine(job, &item->value, &scan->init, &item->value);
    if (job->exclusive) steps->write_item(job, prefix, job->in, &job->out, i);
    prefix = push(scan, i);
    if (!job->exclusive) steps->write_item(job, prefix, job->in, &job->out, i);
  }
  if (total) steps->write_total(job, prefix, total);
}

static void *total_of(const strake_segmented_job *job, size_t segment) {
  return job->scan.total.kind ? strake_view_item(job->scan.total, segment) : NULL;
}

static void scan_rows(const strake_segmented_job *job, const strake_seq_scan_kernel *steps) {
  for (size_t row = 0; row < job->segments; row++) {
    const size_t first = row * job->row_length;
    strake_seq_scan_items(&job->scan, steps, first,
                          strake_min(job->row_length, job->scan.n - first), total_of(job, row));
  }
}

static size_t end_of_run(const strake_head_finder *finder, size_t first, size_t n) {
  for (size_t end = first + 1; end < n; end++) {
    uint8_t is_head;
    strake_find_heads(finder, end, 1, &is_head);
    if (is_head) return end;
  }
  return n;
}

static void scan_by_key(const strake_head_finder *finder, size_t n, pair_scan *scan) {
  for (size_t first = 0, end; first < n; first = end) {
    end = end_of_run(finder, first, n);
    scan_segment(scan, first, end, NULL);
  }
}

static void scan_by_offsets(const strake_segmented_job *job, pair_scan *scan) {
  /* Whatever the offsets hold, this stays inside the arrays. */
  size_t first = strake_min(strake_host_offset(job, 0), job->scan.n);
  /* The blocks of the items before that keep their places. A head follows, so they are never read.
   */
  scan->depth = (size_t)__builtin_popcountll(first);
  for (size_t segment = 0; segment < job->segments; segment++) {
    const size_t end =
        strake_min(strake_max(strake_host_offset(job, segment + 1), first), job->scan.n);
    scan_segment(scan, first, end, total_of(job, segment));
    first = end;
  }
}

strake_status strake_seq_segmented_scan(strake_policy *policy, const strake_segmented_job *job) {
  const strake_seq_scan_kernel *steps;
  STRAKE_TRY(strake_seq_scan_steps(policy, &job->scan, &steps));
  strake_head_finder finder;
  STRAKE_TRY(strake_heads_of_segments(policy, job, strake_mark_heads, &finder));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  if (job->row_length) {
    scan_rows(job, steps);
    return STRAKE_OK;
  }
  pair_scan scan = {.job = &job->scan, .steps = steps};
  steps->read_init(&job->scan, &scan.init, job->scan.init.data);
  if (job->keys.kind)
    scan_by_key(&finder, strake_host_limited(policy, job->scan.n, job->scan.limit), &scan);
  else
    scan_by_offsets(job, &scan);
  return STRAKE_OK;
}

/* Item `run` of an optional output gets item i. */
static void copy_item(strake_view to, size_t run, strake_view from, size_t i) {
  if (!to.kind) return;
  if (from.kind == STRAKE_VIEW_INDEX)
    strake_scalar_read(to.type, strake_view_item(to, run), from, i);
  else
    memmove(strake_view_item(to, run), strake_view_item(from, i), strake_type_size(to.type));
}

/* In place, the outputs may cover the run's first item, so each is stored after all are read. */
static void reduce_run(const strake_reduce_by_key_job *job, pair_scan *scan, size_t run,
                       size_t first, size_t end) {
  strake_seq_accumulator total;
  scan_segment(scan, first, end, &total);
  for (size_t k = 0; k < job->key_count; k++) copy_item(job->out_keys[k], run, job->keys[k], first);
  copy_item(job->starts, run, strake_index(), first);
  copy_item(job->scan.total, run, strake_array(job->scan.total.type, &total), 0);
}

strake_status strake_seq_reduce_by_key(strake_policy *policy, const strake_reduce_by_key_job *job) {
  pair_scan scan = {.job = &job->scan};
  strake_head_finder finder;
  STRAKE_TRY(strake_seq_scan_steps(policy, &job->scan, &scan.steps));
  STRAKE_TRY(strake_heads_of_runs(policy, job->keys, job->key_count, &job->scan, strake_mark_heads,
                                  &finder));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  scan.steps->read_init(&job->scan, &scan.init, job->scan.init.data);
  const size_t n = strake_host_limited(policy, job->scan.n, job->scan.limit);
  uint64_t runs = 0;
  for (size_t first = 0, end; first < n; first = end, runs++) {
    end = end_of_run(&finder, first, n);
    if (runs < job->capacity) reduce_run(job, &scan, runs, first, end);
  }
  if (job->count.kind) strake_scalar_convert(job->count.type, job->count.data, STRAKE_U64, &runs);
  return STRAKE_OK;
}
