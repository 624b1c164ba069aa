/* Sorts the items' positions by their keys, and has the slot take the first k of each segment. */
#include "algorithms/top_k_sorting.h"

#include "policy/arithmetic.h"
#include "policy/types.h"
#include "policy/vtable.h"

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
  STRAKE_TRY(sort_all(policy, &job));
  if (job.unsorted) STRAKE_TRY(restore_input_order(policy, &job, rows));
  return policy->backend->top_k(policy, &job);
}
