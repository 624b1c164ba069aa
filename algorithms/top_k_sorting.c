/* Sorts the items' positions by their keys, and has the slot take the first k of each segment. In
 * a long array, only the items that reach a threshold are sorted. */
#include "algorithms/top_k_sorting.h"

#include "policy/arithmetic.h"
#include "policy/types.h"
#include "policy/vtable.h"

/* The threshold is the k-th of the best items of many rows, so at least k items reach it. A row
 * gives twice its share of k, which leaves few others if the best are spread evenly. */
enum { ROW_BEST = 16, ROW_SHARE = ROW_BEST / 2 };

/* In the job's order, with its limit and segments. */
static strake_sort_args sort_of(const strake_top_k_job *job, strake_view keys, strake_view values) {
  return (strake_sort_args){.n = job->n,
                            .keys = keys,
                            .values = values,
                            .descending = !job->smallest,
                            .nans_greatest = job->nans_greatest,
                            .limit = job->limit,
                            .row_length = job->row_length,
                            .offsets = job->offsets,
                            .segments = job->offsets.kind ? job->segments : 0,
                            .offset_base = job->offset_base};
}

static strake_status sort_all(strake_policy *policy, const strake_top_k_job *job) {
  strake_sort_args sort = sort_of(job, job->keys, strake_position());
  sort.sorted_keys = strake_discard();
  sort.sorted_values = job->chosen;
  return strake_sort(policy, &sort);
}

static strake_status find_threshold(strake_temporaries *temporaries, const strake_top_k_job *job,
                                    strake_view *threshold) {
  strake_top_k_job rows = *job;
  rows.segments = strake_divide_up(job->k, ROW_SHARE);
  rows.row_length = job->n / rows.segments;
  rows.n = rows.segments * rows.row_length;
  rows.k = rows.pitch = ROW_BEST;
  rows.outputs = rows.segments * ROW_BEST;
  rows.values = rows.top_values = rows.chosen = (strake_view){0};
  STRAKE_TRY(strake_borrow(temporaries, job->keys.type, rows.outputs, &rows.top_keys));
  STRAKE_TRY(temporaries->policy->backend->top_k(temporaries->policy, &rows));
  *threshold = strake_array(job->keys.type, strake_view_item(rows.top_keys, job->k - 1));
  strake_sort_args sort = sort_of(job, rows.top_keys, (strake_view){0});
  sort.n = rows.outputs;
  return strake_sort(temporaries->policy, &sort);
}

static strake_status sort_contenders(strake_temporaries *temporaries, const strake_top_k_job *job) {
  strake_policy *policy = temporaries->policy;
  strake_view flags, keys, count, threshold;
  STRAKE_TRY(strake_borrow(temporaries, STRAKE_U8, job->n, &flags));
  STRAKE_TRY(strake_borrow(temporaries, job->keys.type, job->n, &keys));
  STRAKE_TRY(strake_borrow(temporaries, STRAKE_U64, 1, &count));
  STRAKE_TRY(find_threshold(temporaries, job, &threshold));
  /* A search of one item is a comparison that needs no compiler. */
  STRAKE_TRY(strake_search(policy, &(strake_search_args){.n = job->n,
                                                         .needles = job->keys,
                                                         .sorted_n = 1,
                                                         .sorted = threshold,
                                                         .upper = flags,
                                                         .descending = job->smallest,
                                                         .nans_greatest = job->nans_greatest}));
  STRAKE_TRY(strake_copy_if(
      policy,
      &(strake_copy_if_args){
          .n = job->n, .in = {strake_index(), flags}, .out = {job->chosen}, .count = count}));
  /* So few are kept that this costs less than reading every key again. */
  const strake_gather_job gather = {.n = job->n,
                                    .columns = 1,
                                    .column = {{job->keys, keys, job->chosen, "keys", "keys"}},
                                    .limit = count};
  STRAKE_REQUIRE_SLOT(policy, gather);
  STRAKE_TRY(policy->backend->gather(policy, &gather));
  strake_sort_args sort = sort_of(job, keys, job->chosen);
  sort.limit = count;
  return strake_sort(policy, &sort);
}

/* Puts each segment's first k positions in a row of `rows`, ascending. Ones pad the short rows. */
static strake_status restore_input_order(strake_policy *policy, strake_top_k_job *job,
                                         strake_view rows) {
  static const uint64_t ones = UINT64_MAX;
  const size_t n = job->segments * job->k;
  strake_top_k_job positions = *job;
  positions.pitch = job->k;
  positions.outputs = n;
  positions.values = strake_position();
  positions.top_keys = (strake_view){0};
  positions.top_values = rows;
  STRAKE_TRY(strake_fill_n(policy, rows.data, n, &ones, strake_type_size(rows.type)));
  STRAKE_TRY(policy->backend->top_k(policy, &positions));
  job->chosen = rows;
  job->chosen_are_in_rows = true;
  return strake_sort(
      policy,
      &(strake_sort_args){.n = n, .keys = rows, .row_length = job->segments > 1 ? job->k : 0});
}

strake_status strake_top_k_by_sorting(strake_temporaries *temporaries, strake_top_k_job job) {
  strake_policy *policy = temporaries->policy;
  const strake_type position = job.n - 1 > UINT32_MAX ? STRAKE_U64 : STRAKE_U32;
  strake_view rows = {0};
  STRAKE_TRY(strake_borrow(temporaries, position, job.n, &job.chosen));
  if (job.unsorted) STRAKE_TRY(strake_borrow(temporaries, position, job.segments * job.k, &rows));
  const bool is_long_array = !job.row_length && !job.offsets.kind && !job.limit.kind &&
                             job.n / job.k >= STRAKE_SPARSE_TOP_K;
  STRAKE_TRY(is_long_array ? sort_contenders(temporaries, &job) : sort_all(policy, &job));
  if (job.unsorted) STRAKE_TRY(restore_input_order(policy, &job, rows));
  return policy->backend->top_k(policy, &job);
}
