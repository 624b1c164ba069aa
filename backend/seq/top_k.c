#include "backend/host/top_k.h"

#include "backend/seq/seq.h"
#include "policy/error.h"

static void select_each(const strake_top_k_job *job, strake_ranked *room) {
  const strake_key_codes codes = strake_key_codes_of(job);
  const size_t size = strake_type_size(job->keys.type);
  for (size_t segment = 0; segment < job->segments; segment++) {
    const strake_span span = strake_top_k_span(job, segment);
    strake_best_items best = strake_no_best_items(job->k, room);
    for (size_t i = 0; i < span.length; i++)
      strake_best_offer(
          &best, strake_rank_item(&codes, strake_view_item(job->keys, span.first + i), size, i));
    strake_store_best(job, segment, span, &best);
  }
}

strake_status strake_seq_top_k(strake_policy *policy, const strake_top_k_job *job) {
  strake_top_k_job limited = *job;
  limited.n = strake_host_limited(policy, limited.n, limited.limit);
  if (limited.chosen.kind) {
    if (!strake_seq_is_warm_up(policy))
      strake_store_chosen(&limited, 0, limited.segments * limited.k);
    return STRAKE_OK;
  }
  const size_t bytes = strake_best_room(limited.k) * sizeof(strake_ranked);
  void *room;
  STRAKE_TRY(strake_host_borrow(policy, bytes, &room));
  if (!strake_seq_is_warm_up(policy)) select_each(&limited, room);
  strake_host_give_back(policy, room, bytes);
  return STRAKE_OK;
}
