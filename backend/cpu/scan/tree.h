/* The fixed order within one block of a power of two of accumulators. */
#ifndef STRAKE_CPU_TREE_H
#define STRAKE_CPU_TREE_H

#include "backend/cpu/vector/loops.h"

enum { STRAKE_TREE_MAX_LEVELS = 22 };

typedef struct strake_tree {
  const strake_cpu_operator *op;
  size_t size; /* of an accumulator */
  char *memory;
  /* Level 0 is the block's items, and level `height` is its total. */
  size_t height;
  char *levels[STRAKE_TREE_MAX_LEVELS];
  size_t counts[STRAKE_TREE_MAX_LEVELS];
  const void *next_items; /* if not NULL, level 1 already has their totals */
} strake_tree;

/* The memory that a block of `count` needs. */
size_t strake_tree_bytes(const strake_cpu_operator *op, size_t size, size_t count);

/* Returns the block's total. */
const void *strake_tree_sweep_up(strake_tree *tree, const void *items, size_t count);

/* Scans the block that was swept up. `leaves` gives all but the prefixes, which come from the ones
 * before and after the block. `next_items`, if not NULL, is a block of the same length that will be
 * swept up next; this call starts on it. */
void strake_tree_sweep_down(strake_tree *tree, const void *before, const void *after,
                            strake_cpu_level leaves, const void *next_items);

#endif
