/* A scan of rows, each as if it were alone. */
#ifndef STRAKE_CPU_SCAN_ROWS_H
#define STRAKE_CPU_SCAN_ROWS_H

#include "backend/cpu/policy.h"

strake_status strake_cpu_scan_rows(const strake_cpu_policy *cpu, const strake_segmented_job *job);

#endif
