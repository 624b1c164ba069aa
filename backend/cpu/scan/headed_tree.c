#include "backend/cpu/scan/headed_tree.h"

#include <string.h>

static size_t level_bytes(size_t size, size_t count) { return strake_aligned((count + 1) * size); }

static size_t levels_bytes(size_t size, size_t count) {
  return strake_aligned(2 * count * size + STRAKE_TREE_MAX_LEVELS * (size + STRAKE_MAX_TYPE_ALIGN));
}

size_t strake_headed_tree_bytes(const strake_scan_setup *scan, const strake_tile_pass *pass) {
  return strake_aligned(pass->total_size) + strake_aligned(2 * scan->size) +
         levels_bytes(scan->size, pass->tile_items) + levels_bytes(1, pass->tile_items);
}

void strake_headed_tree_start(strake_headed_tree *tree, const strake_scan_setup *scan,
                              const strake_tile_pass *pass, char *memory) {
  tree->scan = scan;
  tree->tile_items = pass->tile_items;
  tree->total = memory;
  tree->ends = tree->total + strake_aligned(pass->total_size);
  tree->stage = tree->ends + strake_aligned(2 * scan->size);
  tree->heads = (uint8_t *)tree->stage + levels_bytes(scan->size, pass->tile_items);
}

/* A whole tile ends in a level of one item, its total, and a ragged one in a level of none. */
static void sweep_up(strake_headed_tree *tree, size_t skipped) {
  const strake_scan_setup *scan = tree->scan;
  strake_cpu_headed_level *level = tree->levels;
  if (scan->job->init.kind) {
    const size_t at = skipped * scan->size;
    const strake_cpu_headed_level real = {(const char *)level->items + at, level->heads + skipped,
                                          level->count - skipped};
    scan->segment_loops->open(real, scan->empty, tree->stage + at);
    level->items = tree->stage;
  }
  char *totals = tree->stage;
  uint8_t *heads = tree->heads;
  for (size_t span = 1; span < tree->tile_items && level->count; span *= 2, level++) {
    totals += level_bytes(scan->size, level->count);
    heads += level_bytes(1, level->count);
    scan->segment_loops->reduce(*level, totals, heads);
    level[1] = (strake_cpu_headed_level){totals, heads, level->count / 2};
  }
  tree->height = (size_t)(level - tree->levels);
  if (level->count == 0) return;
  memcpy(tree->total, level->items, scan->size);
  tree->total[scan->size] = (char)level->heads[0];
}

/* Only the items from the last head on count. */
static void reduce_in_any_order(strake_headed_tree *tree) {
  const strake_scan_setup *scan = tree->scan;
  const strake_cpu_headed_level leaves = tree->levels[0];
  const uint8_t *head = memrchr(leaves.heads, 1, leaves.count);
  const size_t skipped = head ? (size_t)(head - leaves.heads) : 0;
  scan->op->wide.reduce((const char *)leaves.items + skipped * scan->size, leaves.count - skipped,
                        tree->total);
  if (head) scan->op->combine(tree->total, scan->empty, tree->total);
  tree->total[scan->size] = (char)(head != NULL);
  tree->height = 0;
}

void strake_headed_tree_up(strake_headed_tree *tree, const char *items, size_t count,
                           size_t skipped) {
  tree->levels[0] = (strake_cpu_headed_level){items, tree->heads, count};
  if (tree->scan->segment_loops->reduce)
    sweep_up(tree, skipped);
  else
    reduce_in_any_order(tree);
}

void strake_headed_tree_set_ends(strake_headed_tree *tree, strake_prefix_stack *stack,
                                 bool is_first, size_t count) {
  const size_t size = tree->scan->size;
  memcpy(tree->ends, is_first ? tree->scan->empty : strake_prefix_stack_top(stack), size);
  if (count < tree->tile_items) return;
  strake_prefix_stack_push(stack, tree->total, count);
  memcpy(tree->ends + size, strake_prefix_stack_top(stack), size);
}

void strake_headed_tree_down(strake_headed_tree *tree) {
  const strake_scan_setup *scan = tree->scan;
  const void *above = tree->ends;
  for (size_t level = strake_max(tree->height, 1); level-- > 0;) {
    void *prefixes = level ? (void *)tree->levels[level].items : tree->stage;
    scan->segment_loops->scan(tree->levels[level], scan->empty, above, prefixes);
    above = prefixes;
  }
}
