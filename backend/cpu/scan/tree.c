#include "backend/cpu/scan/tree.h"

#include <string.h>

#include "policy/arithmetic.h"

enum { STRETCH_BYTES = 4096 };

/* On the way down, a level's totals turn into the prefixes before them, and one after. */
static size_t level_bytes(size_t size, size_t count) {
  return strake_round_up((count + 1) * size, STRAKE_MAX_TYPE_ALIGN);
}

/* The wide steps' levels, those of the pairs below a unit, and each level's end and padding. */
size_t strake_tree_bytes(const strake_cpu_operator *op, size_t size, size_t count) {
  const size_t totals = op->wide.radix ? count / (op->wide.radix - 1) + op->wide.unit : 1;
  return totals * size + STRAKE_TREE_MAX_LEVELS * (size + STRAKE_MAX_TYPE_ALIGN);
}

static const strake_cpu_step *step_above(const strake_tree *tree, size_t level) {
  return tree->counts[level] >= tree->op->wide.unit ? &tree->op->wide : &tree->op->pairs;
}

const void *strake_tree_sweep_up(strake_tree *tree, const void *items, size_t count) {
  char *room = tree->memory;
  size_t level = 0;
  tree->levels[0] = (char *)items;
  for (tree->counts[0] = count; count > 1; level++) {
    const strake_cpu_step *step = step_above(tree, level);
    if (level > 0 || items != tree->next_items) step->reduce(tree->levels[level], count, room);
    count = step->radix ? count >> __builtin_ctzll(step->radix) : 1;
    tree->counts[level + 1] = count;
    tree->levels[level + 1] = room;
    room += level_bytes(tree->size, count);
  }
  tree->height = level;
  tree->next_items = NULL;
  return tree->levels[level];
}

/* Memory would be idle during a sweep up of its own. So each stretch of the next block is reduced
 * soon after its prefetch, into the part of level 1 that the scan has finished with. */
static void scan_while_reducing(strake_tree *tree, strake_cpu_level leaves,
                                const char *next_items) {
  const strake_cpu_step *step = step_above(tree, 0);
  const size_t length =
      strake_max(strake_floor_power_of_two(STRETCH_BYTES / tree->size), step->unit);
  strake_cpu_level stretch = leaves;
  stretch.count = strake_min(length, leaves.count);
  const size_t bytes = stretch.count * tree->size, total_bytes = bytes / step->radix;
  const size_t stretches = leaves.count / stretch.count;
  for (size_t i = 0; i <= stretches; i++) {
    if (i < stretches) {
      stretch.items = (const char *)leaves.items + i * bytes;
      stretch.prefixes = tree->levels[1] + i * total_bytes;
      stretch.out = (char *)leaves.out + i * bytes;
      stretch.ahead.from = next_items + i * bytes;
      step->scan(&stretch);
    }
    if (i > 0)
      step->reduce(next_items + (i - 1) * bytes, stretch.count,
                   tree->levels[1] + (i - 1) * total_bytes);
  }
  tree->next_items = next_items;
}

void strake_tree_sweep_down(strake_tree *tree, const void *before, const void *after,
                            strake_cpu_level leaves, const void *next_items) {
  const size_t size = tree->size;
  if (tree->height == 0) {
    memcpy(leaves.out, leaves.exclusive ? before : after, size);
    return;
  }
  memcpy(tree->levels[tree->height], before, size);
  for (size_t level = tree->height; level-- > 0;) {
    const strake_cpu_level inner = {.items = tree->levels[level],
                                    .count = tree->counts[level],
                                    .out = tree->levels[level],
                                    .exclusive = true};
    strake_cpu_level each = level ? inner : leaves;
    each.prefixes = tree->levels[level + 1];
    memcpy(tree->levels[level + 1] + tree->counts[level + 1] * size, after, size);
    if (level == 0 && next_items)
      scan_while_reducing(tree, each, next_items);
    else
      step_above(tree, level)->scan(&each);
  }
}
