/* The pass that scans a range of items as if there were no others. */
#ifndef STRAKE_CPU_SCAN_TILE_H
#define STRAKE_CPU_SCAN_TILE_H

#include "backend/cpu/scan/setup.h"
#include "backend/cpu/tiles/schedule.h"

/* For the first `n` items. The plan is changed to what the pass can do. */
strake_tile_pass strake_scan_pass(const strake_scan_setup *setup, strake_cpu_plan *plan, size_t n);

/* Runs such a pass, and stores its total as number `total`. The calling thread has yet to end its
 * streaming. */
void strake_scan_range(const strake_tile_pass *pass, size_t total, char *memory);

#endif
