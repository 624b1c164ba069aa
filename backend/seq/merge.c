#include "backend/host/merge.h"

#include "backend/seq/seq.h"
#include "policy/error.h"

enum { TILE_ITEMS = 2048 };

strake_status strake_seq_merge(strake_policy *policy, const strake_merge_job *job) {
  strake_host_merge merge;
  STRAKE_TRY(strake_merge_prepare(policy, job, &merge));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  const size_t n = job->a_n + job->b_n;
  uint32_t entries[TILE_ITEMS + 1];
  strake_kept_items kept = {.entries = entries};
  size_t place = 0;
  for (size_t first = 0; first < n; first += TILE_ITEMS, place += kept.count) {
    strake_merge_list(&merge, first, strake_min(n - first, TILE_ITEMS), &kept);
    strake_merge_store(&merge, &kept, place);
  }
  strake_merge_store_count(job, place);
  return STRAKE_OK;
}
