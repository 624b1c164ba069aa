/* The tuning keys of merges and searches, which are the same on a GPU and a CPU. */
#ifndef STRAKE_TUNING_ORDER_KEYS_H
#define STRAKE_TUNING_ORDER_KEYS_H

#include <strake/backend.h>

#include "tuning/lookup.h"

static inline strake_tuning_key strake_order_key(strake_algorithm algorithm,
                                                 const strake_order *order, size_t n) {
  const size_t item = strake_type_size(order->key_type);
  return (strake_tuning_key){algorithm, item, n > UINT64_MAX / item ? UINT64_MAX : n * item,
                             strake_type_name(order->key_type), order->less};
}

static inline strake_tuning_key strake_merge_key(const strake_merge_job *job) {
  return strake_order_key(job->keep == STRAKE_MERGE_ALL ? STRAKE_MERGE : STRAKE_SET_OPERATION,
                          &job->order, job->a_n + job->b_n);
}

#endif
