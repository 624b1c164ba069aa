#include "backend/host/find.h"

#include "backend/seq/seq.h"
#include "policy/error.h"

strake_status strake_seq_find(strake_policy *policy, const strake_find_job *job) {
  const strake_transform_job *items = &job->items;
  strake_find_loop *loop;
  STRAKE_TRY(strake_find_loop_of(policy, items, &loop));
  if (strake_seq_is_warm_up(policy)) return STRAKE_OK;
  const uint64_t at = loop(items->in, 0, strake_host_limited(policy, items->n, items->limit));
  strake_scalar_convert(job->at.type, job->at.data, STRAKE_U64, &at);
  return STRAKE_OK;
}
