#include "backend/host/search.h"

#include "backend/seq/seq.h"
#include "policy/error.h"

strake_status strake_seq_search(strake_policy *policy, const strake_search_job *job) {
  strake_host_search search;
  STRAKE_TRY(strake_search_prepare(policy, job, &search));
  if (!strake_seq_is_warm_up(policy)) strake_search_range(&search, 0, search.n);
  return STRAKE_OK;
}
