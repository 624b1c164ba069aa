/* Threads and streaming for a transform, with or without segments. */
#ifndef STRAKE_CPU_TRANSFORM_PLAN_H
#define STRAKE_CPU_TRANSFORM_PLAN_H

#include "backend/cpu/plan.h"

/* To stream, a thread holds a batch of each output on its stack. */
enum { STRAKE_MAX_STREAMED_ITEM = 64 };

/* Whether the job is of a kind that may stream. */
bool strake_cpu_writes_whole_arrays(const strake_transform_job *job);

strake_cpu_plan strake_cpu_plan_transform(const strake_cpu_policy *cpu, strake_algorithm algorithm,
                                          const strake_transform_job *job, size_t n);

#endif
