/* The loop under everything whose items do not depend on each other. */
#ifndef STRAKE_CPU_PARALLEL_FOR_H
#define STRAKE_CPU_PARALLEL_FOR_H

#include "backend/cpu/plan.h"

/* `member` is below the plan's threads, and no two calls that overlap have the same. */
typedef void strake_cpu_body(const void *context, size_t member, size_t first, size_t count);

/* Calls `body` on ranges that together cover [0, n) once. An index stands for `item` bytes. */
void strake_cpu_parallel_for(const strake_cpu_plan *plan, size_t n, size_t item,
                             strake_cpu_body *body, const void *context);

#endif
