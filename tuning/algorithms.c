#include "tuning/algorithms.h"

#include <stdio.h>
#include <strake/backend.h>
#include <string.h>
#include <strings.h>

#include "tuning/schemas.h"

const strake_algorithm_entry strake_algorithms[STRAKE_ALGORITHM_COUNT] = {
    [STRAKE_FILL] = {.name = "fill",
                     .gpu = {.schema = &strake_gpu_fill_schema},
                     .cpu = {.schema = &strake_cpu_fill_schema},
                     .is_untyped = true},
    [STRAKE_FILL_ROWS] = {.name = "fill_rows",
                          .gpu = {.schema = &strake_gpu_fill_schema},
                          .cpu = {.schema = &strake_cpu_fill_schema},
                          .is_untyped = true},
    [STRAKE_TRANSFORM] = {.name = "transform",
                          .gpu = {.schema = &strake_gpu_transform_schema},
                          .cpu = {.schema = &strake_cpu_transform_schema}},
    [STRAKE_TRANSFORM_SEGMENTS] = {.name = "transform_segments",
                                   .gpu = {.schema = &strake_gpu_transform_segments_schema},
                                   .cpu = {.schema = &strake_cpu_transform_schema},
                                   .lender = &strake_algorithms[STRAKE_TRANSFORM]},
    [STRAKE_SCAN] = {.name = "scan",
                     .gpu = {.schema = &strake_gpu_scan_schema},
                     .cpu = {.schema = &strake_cpu_scan_schema},
                     .item_limit = STRAKE_MAX_ACCUMULATOR_SIZE},
    [STRAKE_SCAN_ROWS] = {.name = "scan_rows",
                          .gpu = {.schema = &strake_gpu_scan_schema},
                          .cpu = {.schema = &strake_cpu_scan_schema},
                          .item_limit = STRAKE_MAX_ACCUMULATOR_SIZE},
    [STRAKE_SCAN_SEGMENTS] = {.name = "scan_segments",
                              .gpu = {.schema = &strake_gpu_scan_schema},
                              .cpu = {.schema = &strake_cpu_scan_segments_schema},
                              .item_limit = STRAKE_MAX_ACCUMULATOR_SIZE},
    [STRAKE_REDUCE] = {.name = "reduce",
                       .gpu = {.schema = &strake_gpu_scan_schema},
                       .cpu = {.schema = &strake_cpu_reduce_schema},
                       .item_limit = STRAKE_MAX_ACCUMULATOR_SIZE},
    [STRAKE_REDUCE_SEGMENTS] = {.name = "reduce_segments",
                                .gpu = {.schema = &strake_gpu_scan_schema},
                                .item_limit = STRAKE_MAX_ACCUMULATOR_SIZE,
                                .lender = &strake_algorithms[STRAKE_SCAN_SEGMENTS]},
    [STRAKE_COPY_IF] = {.name = "copy_if",
                        .gpu = {.schema = &strake_gpu_scan_schema},
                        .cpu = {.schema = &strake_cpu_reduce_schema}},
    [STRAKE_SORT] = {.name = "sort",
                     .gpu = {.schema = &strake_gpu_sort_schema},
                     .cpu = {.schema = &strake_cpu_sort_schema}},
    [STRAKE_SORT_SEGMENTS] = {.name = "sort_segments",
                              .gpu = {.schema = &strake_gpu_sort_segments_schema},
                              .cpu = {.schema = &strake_cpu_sort_schema},
                              .lender = &strake_algorithms[STRAKE_SORT]},
    [STRAKE_ADJACENT_DIFFERENCE] = {.name = "adjacent_difference",
                                    .gpu = {.schema = &strake_gpu_transform_schema},
                                    .cpu = {.schema = &strake_cpu_transform_schema},
                                    .lender = &strake_algorithms[STRAKE_TRANSFORM]},
    [STRAKE_UNIQUE] = {.name = "unique",
                       .gpu = {.schema = &strake_gpu_scan_schema},
                       .cpu = {.schema = &strake_cpu_reduce_schema},
                       .lender = &strake_algorithms[STRAKE_COPY_IF]},
    [STRAKE_PARTITION] = {.name = "partition",
                          .gpu = {.schema = &strake_gpu_scan_schema},
                          .cpu = {.schema = &strake_cpu_reduce_schema},
                          .lender = &strake_algorithms[STRAKE_COPY_IF]},
    [STRAKE_REDUCE_BY_KEY] = {.name = "reduce_by_key",
                              .gpu = {.schema = &strake_gpu_scan_schema},
                              .cpu = {.schema = &strake_cpu_reduce_schema},
                              .lender = &strake_algorithms[STRAKE_COPY_IF]},
    [STRAKE_TOP_K] = {.name = "top_k",
                      .gpu = {.schema = &strake_gpu_top_k_schema},
                      .cpu = {.schema = &strake_cpu_find_schema}},
    [STRAKE_MERGE] = {.name = "merge",
                      .gpu = {.schema = &strake_gpu_merge_schema},
                      .cpu = {.schema = &strake_cpu_merge_schema},
                      .item_limit = STRAKE_MAX_KEY_BYTES},
    [STRAKE_SET_OPERATION] = {.name = "set_operation",
                              .gpu = {.schema = &strake_gpu_merge_schema},
                              .cpu = {.schema = &strake_cpu_scan_segments_schema},
                              .item_limit = STRAKE_MAX_KEY_BYTES},
    [STRAKE_SEARCH] = {.name = "search",
                       .gpu = {.schema = &strake_gpu_search_schema},
                       .cpu = {.schema = &strake_cpu_find_schema},
                       .item_limit = STRAKE_MAX_KEY_BYTES},
    [STRAKE_FIND] = {.name = "find",
                     .gpu = {.schema = &strake_gpu_transform_schema},
                     .cpu = {.schema = &strake_cpu_find_schema}},
    [STRAKE_HISTOGRAM] = {.name = "histogram",
                          .gpu = {.schema = &strake_gpu_histogram_schema},
                          .cpu = {.schema = &strake_cpu_histogram_schema}},
};

bool strake_algorithm_lender(strake_algorithm algorithm, uint32_t target,
                             strake_algorithm *lender) {
  if (!strake_algorithms[algorithm].lender) return false;
  *lender = (strake_algorithm)(strake_algorithms[algorithm].lender - strake_algorithms);
  const strake_schema *schema = strake_algorithm_on(algorithm, target)->schema;
  return schema && schema == strake_algorithm_on(*lender, target)->schema;
}

bool strake_algorithm_named(const char *name, strake_algorithm *algorithm) {
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++) {
    if (strcasecmp(name, strake_algorithms[i].name) != 0) continue;
    *algorithm = (strake_algorithm)i;
    return true;
  }
  return false;
}

const char *strake_algorithm_list(char list[STRAKE_NAME_LIST_SIZE]) {
  *list = '\0';
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++) {
    const size_t used = strlen(list);
    snprintf(list + used, STRAKE_NAME_LIST_SIZE - used, "%s%s", i ? ", " : "",
             strake_algorithms[i].name);
  }
  return list;
}
