/* Runs pick their totals out of the tile's tree, and an encoding multiplies. */
#include "backend/cpu/scan/run_totals.h"

#include <string.h>

#include "backend/cpu/vector/by_size.h"
#include "backend/host/scalar.h"
#include "policy/runs.h"

enum { LONG_RUN = 48 }; /* items, on average */

/* An encoding's arithmetic wraps, so the low bytes of 64-bit numbers serve every width. */
static uint64_t low_bytes(const void *accumulator, size_t size) {
  uint64_t number = 0;
  memcpy(&number, accumulator, size);
  return number;
}

static uint64_t repeated_item(const strake_scan_setup *scan) {
  uint64_t item = 0;
  strake_scalar_read(scan->job->accumulator, &item, scan->job->in[0], 0);
  return item;
}

STRAKE_INLINE void multiply_lengths(const uint32_t *places, size_t count, uint64_t start,
                                    uint64_t item, char *restrict totals, size_t size) {
  for (size_t j = 0; j < count; j++) {
    const uint64_t total = start + item * (places[j + 1] - places[j]);
    memcpy(totals + j * size, &total, strake_min(size, sizeof total));
  }
}

static void encode(const strake_tile_runs *runs, size_t from, size_t count, char *totals) {
  const strake_scan_setup *scan = runs->tree.scan;
  const uint64_t item = repeated_item(scan);
  if (from == 0) {
    const uint64_t total = low_bytes(runs->tree.ends, scan->size) + item * runs->places[0];
    memcpy(totals, &total, scan->size);
    totals += scan->size;
    from++;
    count--;
  }
  STRAKE_BY_SIZE(scan->size, multiply_lengths, runs->places + from - 1, count,
                 low_bytes(scan->empty, scan->size), item, totals)
}

void strake_runs_load(strake_tile_runs *runs, bool keeps_items) {
  strake_headed_tree *tree = &runs->tree;
  const strake_scan_setup *scan = tree->scan;
  if (strake_is_encoding(scan->job)) {
    memset(tree->ends, 0, scan->size);
    encode(runs, runs->heads, 1, tree->total);
    tree->total[scan->size] = (char)(runs->heads > 0);
    return;
  }
  const char *items = strake_scan_read(scan, runs->first, runs->count, tree->stage);
  if (keeps_items && items != tree->stage)
    items = memcpy(tree->stage, items, runs->count * scan->size);
  strake_headed_tree_up(tree, items, runs->count, 0);
}

void strake_runs_get_ready(strake_tile_runs *runs) {
  const strake_scan_setup *scan = runs->tree.scan;
  runs->has_prefixes = !strake_is_encoding(scan->job) &&
                       (scan->segment_loops->radix || runs->heads * LONG_RUN > runs->count);
  if (runs->has_prefixes) strake_headed_tree_down(&runs->tree, runs->heads);
}

static void reduce_in_any_order(const strake_tile_runs *runs, size_t j, char *total) {
  const strake_scan_setup *scan = runs->tree.scan;
  const size_t start = j ? runs->places[j - 1] : 0;
  scan->op->wide.reduce((const char *)runs->tree.levels[0].items + start * scan->size,
                        runs->places[j] - start, total);
  scan->op->combine(total, j ? scan->empty : runs->tree.ends, total);
}

void strake_runs_totals(const strake_tile_runs *runs, size_t from, size_t count, char *totals) {
  const strake_scan_setup *scan = runs->tree.scan;
  if (strake_is_encoding(scan->job)) {
    encode(runs, from, count, totals);
  } else if (runs->has_prefixes) {
    strake_headed_tree_pick(&runs->tree, runs->places + from, count, totals);
  } else {
    for (size_t j = 0; j < count; j++) reduce_in_any_order(runs, from + j, totals + j * scan->size);
  }
}
