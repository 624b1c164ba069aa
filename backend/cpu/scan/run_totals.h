/* The totals of the runs that end in a tile, in the fixed order. */
#ifndef STRAKE_CPU_RUN_TOTALS_H
#define STRAKE_CPU_RUN_TOTALS_H

#include "backend/cpu/scan/headed_tree.h"

typedef struct strake_tile_runs {
  strake_headed_tree tree; /* whose heads are set */
  size_t first;
  size_t count;
  const uint32_t *places; /* of the heads in the tile, and then `count` */
  size_t heads;
  bool has_prefixes; /* the tree has been swept down */
} strake_tile_runs;

/* Reads the items, and sets the tree's total. With `keeps_items`, the inputs may then change. */
void strake_runs_load(strake_tile_runs *runs, bool keeps_items);

/* Call it once the tree has its ends, and before the next function. */
void strake_runs_get_ready(strake_tile_runs *runs);

/* The totals of the runs that end before places[from], places[from + 1], and so on. */
void strake_runs_totals(const strake_tile_runs *runs, size_t from, size_t count, char *totals);

#endif
