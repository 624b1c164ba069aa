/* A scan on several threads, in one pass over memory. */
#ifndef STRAKE_CPU_SCAN_THREADS_H
#define STRAKE_CPU_SCAN_THREADS_H

#include "backend/cpu/scan_tile.h"

size_t strake_scan_threads_bytes(const strake_scan_setup *setup, size_t threads);

/* Takes `stack` from the initial value to the total. */
void strake_scan_on_threads(const strake_scan_setup *setup, size_t threads,
                            strake_prefix_stack *stack, void *memory);

#endif
