/* The pass of a scan by keys or offsets: the fixed order over the whole array. */
#ifndef STRAKE_CPU_SEGMENT_TILE_H
#define STRAKE_CPU_SEGMENT_TILE_H

#include <stdatomic.h>

#include "backend/cpu/scan/setup.h"
#include "backend/cpu/tiles/schedule.h"
#include "backend/host/heads.h"

typedef struct strake_segment_setup {
  const strake_segmented_job *job;
  const strake_scan_setup *scan;
  atomic_bool *has_empty_runs; /* set if the pass leaves totals to strake_store_empty_totals */
  size_t begin;                /* the first segment's first item */
  strake_head_finder finder;   /* with keys */
} strake_segment_setup;

/* The plan is changed to what the pass can do. Its stack has heads, and no initial value. */
strake_tile_pass strake_segment_pass(const strake_segment_setup *setup, strake_cpu_plan *plan);

#endif
