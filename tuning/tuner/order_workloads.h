/* The tuner's merges, set operations and searches. Each half of the input is one array of keys. */
#ifndef STRAKE_TUNER_ORDER_WORKLOADS_H
#define STRAKE_TUNER_ORDER_WORKLOADS_H

#include <strake/strake.h>

#include "tuning/tuner/space.h"
#include "tuning/tuner/workload.h"

extern const strake_grid strake_gpu_order_grid, strake_cpu_order_grid;

strake_proposer strake_gpu_propose_merge, strake_gpu_propose_search;

/* A workload entry's `prepare`, and two that are its `run`. */
strake_status strake_prepare_sorted_halves(strake_policy *policy, const strake_workload *workload,
                                           strake_view in, size_t n);
strake_status strake_run_merge(strake_policy *policy, const strake_workload *workload,
                               strake_view in, strake_view out);
strake_status strake_run_search(strake_policy *policy, const strake_workload *workload,
                                strake_view in, strake_view out);

#endif
