/* The fixed order across blocks: the prefix so far folds the initial value and the totals of the
 * aligned power-of-two blocks that make up the items so far, largest first. */
#ifndef STRAKE_CPU_PREFIX_STACK_H
#define STRAKE_CPU_PREFIX_STACK_H

#include "backend/cpu/vector/loops.h"

typedef struct strake_prefix_stack {
  const strake_cpu_operator *op;
  size_t size; /* of a total */
  /* 0, or in a segmented scan the size of an accumulator. The byte after each then says whether a
   * segment starts among its items, and it covers only those from the last such start. */
  size_t head_at;
  size_t count_at; /* 0, or where a total also has an unaligned uint64_t, which always adds up */
  char *memory;    /* the initial value, then for each block its total and the prefix after it */
  size_t depth;
  size_t items;
  bool has_initial_value;
} strake_prefix_stack;

static inline size_t strake_prefix_stack_bytes(size_t size) { return (2 * 64 + 1) * size; }

/* The prefix so far. In an empty stack, where the initial value goes. */
static inline char *strake_prefix_stack_top(const strake_prefix_stack *stack) {
  return stack->memory + 2 * stack->depth * stack->size;
}

static inline bool strake_prefix_stack_has_top(const strake_prefix_stack *stack) {
  return stack->depth > 0 || stack->has_initial_value;
}

/* `count` is a power of two that divides the number of items so far. */
void strake_prefix_stack_push(strake_prefix_stack *stack, const void *total, size_t count);

/* Into `to`, which keeps its own memory. */
void strake_prefix_stack_copy(strake_prefix_stack *to, const strake_prefix_stack *from);

#endif
