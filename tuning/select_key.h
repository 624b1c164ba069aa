/* A select goes by the rows of the call that it serves. */
#ifndef STRAKE_TUNING_SELECT_KEY_H
#define STRAKE_TUNING_SELECT_KEY_H

#include "policy/select_job.h"
#include "tuning/lookup.h"

/* For n items, whose outputs come to `item` bytes each. */
static inline strake_tuning_key strake_select_key(const strake_select_job *job, size_t item,
                                                  size_t n) {
  const strake_transform_job *items = &job->items;
  return (strake_tuning_key){
      .algorithm = job->keys              ? STRAKE_UNIQUE
                   : strake_has_rest(job) ? STRAKE_PARTITION
                                          : STRAKE_COPY_IF,
      .item = item,
      .size = n * item,
      .type = strake_type_name(items->outputs ? items->out[0].type : items->in[0].type),
      .op = job->keys ? job->equal : items->when};
}

#endif
