#include "backend/cpu/scan/headed_tree.h"

#include <string.h>

#include "backend/cpu/vector/convert.h"

/* A pick costs about as much as a sweep down of ITEMS_PER_PICK. */
enum { ITEMS_PER_PICK = 16, PICK_BYTES = 4096, PICK_BATCH = 128, MAX_RADIX = 4 };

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

static void set_total(strake_headed_tree *tree, const strake_cpu_headed_level *top) {
  const size_t size = tree->scan->size, last = top->count - 1;
  const char *later = (const char *)top->items + last * size;
  if (last && !top->heads[last])
    tree->scan->op->combine(tree->total, top->items, later);
  else
    memcpy(tree->total, later, size);
  tree->total[size] = (char)(top->heads[0] | top->heads[last]);
}

/* A ragged tile ends in a level of no items. A whole one ends in its total, or in a level of none
 * above two items that make no group. */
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
  const size_t radix = scan->segment_loops->radix;
  char *totals = tree->stage;
  uint8_t *heads = tree->heads;
  const strake_cpu_headed_level *top = level;
  for (size_t span = 1; span < tree->tile_items && level->count; span *= radix, level++) {
    totals += level_bytes(scan->size, level->count);
    heads += level_bytes(1, level->count);
    scan->segment_loops->reduce(*level, totals, heads);
    level[1] = (strake_cpu_headed_level){totals, heads, level->count / radix};
    if (level[1].count) top = level + 1;
  }
  tree->height = (size_t)(level - tree->levels);
  if (tree->levels[0].count == tree->tile_items) set_total(tree, top);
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
  if (tree->scan->segment_loops->radix)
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

static char *prefixes_of(const strake_headed_tree *tree, size_t level) {
  return level ? (char *)tree->levels[level].items : tree->stage;
}

void strake_headed_tree_down(strake_headed_tree *tree, size_t wanted) {
  const strake_scan_setup *scan = tree->scan;
  const bool is_whole = tree->levels[0].count == tree->tile_items;
  const char *above = tree->ends;
  size_t level = strake_max(tree->height, 1);
  do {
    const strake_cpu_headed_level items = tree->levels[--level];
    char *prefixes = prefixes_of(tree, level);
    scan->segment_loops->scan(items, scan->empty, above, prefixes);
    /* The prefix after a tile comes from higher blocks than its own. */
    if (is_whole && tree->height && above == tree->ends)
      memcpy(prefixes + items.count * scan->size, above + scan->size, scan->size);
    above = prefixes;
  } while (level && tree->levels[level - 1].count / ITEMS_PER_PICK <= wanted);
  tree->swept = level;
}

/* Copies of the groups that some places lie in, as a level of their own. */
typedef struct picked_groups {
  alignas(STRAKE_MAX_TYPE_ALIGN) char items[PICK_BYTES];
  alignas(STRAKE_MAX_TYPE_ALIGN) char prefixes[PICK_BYTES / 2];
  uint8_t heads[PICK_BATCH * MAX_RADIX + STRAKE_LINE];
} picked_groups;

/* Moves each place's prefix from the start of its group, in a level of items that are 1 << shift
 * places long, to the start of its item. */
STRAKE_INLINE void descend(const strake_scan_setup *scan, strake_cpu_headed_level level,
                           unsigned shift, const uint32_t *places, size_t count,
                           picked_groups *groups, size_t radix, size_t size) {
  for (size_t j = 0; j < count; j++) {
    const size_t digit = (places[j] >> shift) % radix, first = (places[j] >> shift) - digit;
    const char *from = (const char *)level.items + first * size;
    if (first + radix <= level.count)
      memcpy(groups->items + j * radix * size, from, radix * size);
    else
      memcpy(groups->items + j * radix * size, from, digit * size);
    /* The items from the place on become heads, so that no operator sees them. */
    uint32_t heads;
    memcpy(&heads, level.heads + first, sizeof heads);
    heads |= 0x01010101u << 8 * digit;
    memcpy(groups->heads + j * radix, &heads, sizeof heads);
  }
  scan->segment_loops->scan((strake_cpu_headed_level){groups->items, groups->heads, count * radix},
                            scan->empty, groups->prefixes, groups->items);
  for (size_t j = 0; j < count; j++)
    memcpy(groups->prefixes + j * size,
           groups->items + (j * radix + (places[j] >> shift) % radix) * size, size);
}

STRAKE_INLINE void pick_batch(const strake_headed_tree *tree, const uint32_t *places, size_t count,
                              char *prefixes, size_t radix, size_t size) {
  const unsigned bits = (unsigned)__builtin_ctzll(radix);
  unsigned shift = bits * (unsigned)tree->swept;
  const char *swept = prefixes_of(tree, tree->swept);
  picked_groups groups;
  for (size_t j = 0; j < count; j++)
    memcpy(groups.prefixes + j * size, swept + (places[j] >> shift) * size, size);
  for (size_t level = tree->swept; level-- > 0;)
    descend(tree->scan, tree->levels[level], shift -= bits, places, count, &groups, radix, size);
  memcpy(prefixes, groups.prefixes, count * size);
}

void strake_headed_tree_pick(const strake_headed_tree *tree, const uint32_t *places, size_t count,
                             char *prefixes) {
  const strake_type type = tree->scan->job->accumulator;
  if (tree->swept == 0) {
    strake_cpu_pick(strake_array(type, prefixes), 0, strake_array(type, tree->stage), 0, places,
                    count);
    return;
  }
  const size_t size = tree->scan->size, radix = tree->scan->segment_loops->radix;
  const size_t batch = strake_min(PICK_BYTES / (radix * size) - 1, PICK_BATCH);
  for (size_t done = 0; done < count; done += batch) {
    const size_t length = strake_min(batch, count - done);
    char *out = prefixes + done * size;
    if (radix == 2)
      pick_batch(tree, places + done, length, out, 2, size);
    else if (size == 4)
      pick_batch(tree, places + done, length, out, MAX_RADIX, 4);
    else
      pick_batch(tree, places + done, length, out, MAX_RADIX, 8);
  }
}
