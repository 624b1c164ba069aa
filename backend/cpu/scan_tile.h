/* One thread's work on one tile of a scan. */
#ifndef STRAKE_CPU_SCAN_TILE_H
#define STRAKE_CPU_SCAN_TILE_H

#include "backend/cpu/prefix_stack.h"
#include "backend/cpu/tree.h"

/* What all the threads of a scan go by. */
typedef struct strake_scan_setup {
  const strake_scan_job *job;
  const strake_cpu_loops *loops;
  const strake_cpu_scan_kernel *kernel; /* NULL without source */
  const strake_cpu_operator *op;
  size_t size;       /* of an accumulator */
  size_t tile_items; /* a power of two */
  bool stages_input; /* these two: it is not just an array of accumulators */
  bool stages_output;
  bool stream;
  bool prefetch;
  const void *first_output; /* stored in place of the initial value, if not NULL */
} strake_scan_setup;

typedef struct strake_scan_tile {
  const strake_scan_setup *setup;
  strake_prefix_stack stack; /* this thread's own */
  strake_tree tree;
  char *stage;
  char *ends; /* two accumulators: the prefixes before and after a block */
  size_t first;
  size_t count;
  const char *items;
  const void *total; /* NULL until the tile is swept up */
} strake_scan_tile;

/* The memory that a thread needs: a multiple of any alignment. */
size_t strake_scan_tile_bytes(const strake_scan_setup *setup);

/* Leaves the stack empty. */
void strake_scan_tile_start(strake_scan_tile *tile, const strake_scan_setup *setup, char *memory);

void strake_scan_tile_load(strake_scan_tile *tile, size_t first);

/* Optional, and only for a whole tile: sets its total ahead of the rest of the work. */
void strake_scan_tile_sweep_up(strake_scan_tile *tile);

/* Stores the tile's outputs and moves the stack from its start to its end, while it prefetches the
 * tile that starts at item `next`, if there is one. */
void strake_scan_tile_finish(strake_scan_tile *tile, size_t next);

#endif
