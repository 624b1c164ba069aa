/* The lists of settings that rows may hold. Algorithms that run alike share one. */
#ifndef STRAKE_TUNING_SCHEMAS_H
#define STRAKE_TUNING_SCHEMAS_H

#include "tuning/row.h"

extern const strake_schema strake_gpu_fill_schema, strake_gpu_transform_schema,
    strake_gpu_scan_schema, strake_gpu_sort_schema, strake_gpu_sort_segments_schema,
    strake_gpu_histogram_schema;

extern const strake_schema strake_cpu_fill_schema, strake_cpu_transform_schema,
    strake_cpu_scan_schema, strake_cpu_scan_segments_schema, strake_cpu_reduce_schema,
    strake_cpu_find_schema, strake_cpu_sort_schema, strake_cpu_histogram_schema;

extern const strake_schema strake_gpu_merge_schema, strake_gpu_search_schema,
    strake_cpu_merge_schema;

/* The names of the CPU's thresholds. Every schema uses these, so their addresses identify them. */
extern const char strake_stream_from[], strake_prefetch_from[], strake_tickets_from[];

extern const strake_schema strake_gpu_transform_segments_schema, strake_gpu_top_k_schema;

#endif
