/* The serial backend: plain loops that define what every other backend must produce. */
#ifndef STRAKE_SEQ_SEQ_H
#define STRAKE_SEQ_SEQ_H

#include "backend/host/counts.h"

extern const strake_backend strake_seq_backend;

/* Whether calls on the policy stop once their kernel is loaded. */
static inline bool strake_seq_is_warm_up(const strake_policy *policy) {
  return ((const strake_host_policy *)policy)->is_warm_up;
}

strake_status strake_seq_fill(strake_policy *policy, const strake_fill_job *job);
strake_status strake_seq_transform(strake_policy *policy, const strake_transform_job *job);
strake_status strake_seq_segmented_transform(strake_policy *policy,
                                             const strake_segmented_transform_job *job);
strake_status strake_seq_scan(strake_policy *policy, const strake_scan_job *job);
strake_status strake_seq_segmented_scan(strake_policy *policy, const strake_segmented_job *job);
strake_status strake_seq_reduce_by_key(strake_policy *policy, const strake_reduce_by_key_job *job);
strake_status strake_seq_locate(strake_policy *policy, const strake_locate_job *job);
strake_status strake_seq_top_k(strake_policy *policy, const strake_top_k_job *job);
strake_status strake_seq_find(strake_policy *policy, const strake_find_job *job);
strake_status strake_seq_merge(strake_policy *policy, const strake_merge_job *job);
strake_status strake_seq_search(strake_policy *policy, const strake_search_job *job);
strake_status strake_seq_copy_if(strake_policy *policy, const strake_copy_if_job *job);
strake_status strake_seq_select(strake_policy *policy, const strake_select_job *job);
strake_status strake_seq_segmented_sort(strake_policy *policy,
                                        const strake_segmented_sort_job *job);
strake_status strake_seq_sort(strake_policy *policy, const strake_sort_job *job);

#endif
