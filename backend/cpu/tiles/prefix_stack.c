#include "backend/cpu/tiles/prefix_stack.h"

#include <string.h>

static void combine_values(const strake_prefix_stack *stack, char *result, const char *earlier,
                           const char *later) {
  const size_t head_at = stack->head_at;
  if (head_at && later[head_at]) {
    memcpy(result, later, stack->size);
    return;
  }
  stack->op->combine(result, earlier, later);
  if (head_at) result[head_at] = earlier[head_at];
}

static void combine(const strake_prefix_stack *stack, char *result, const char *earlier,
                    const char *later) {
  const size_t at = stack->count_at;
  uint64_t counts[2] = {0, 0};
  if (at) {
    memcpy(&counts[0], earlier + at, sizeof *counts);
    memcpy(&counts[1], later + at, sizeof *counts);
  }
  combine_values(stack, result, earlier, later);
  if (at) memcpy(result + at, &(uint64_t){counts[0] + counts[1]}, sizeof *counts);
}

void strake_prefix_stack_push(strake_prefix_stack *stack, const void *total, size_t count) {
  const size_t size = stack->size;
  memcpy(strake_prefix_stack_top(stack) + size, total, size);
  /* Each trailing 1 is a block as long as the new one, and the two merge. */
  for (size_t bit = count; stack->items & bit; bit *= 2, stack->depth--) {
    char *top = strake_prefix_stack_top(stack);
    combine(stack, top - size, top - size, top + size);
  }
  char *before = strake_prefix_stack_top(stack);
  if (strake_prefix_stack_has_top(stack))
    combine(stack, before + 2 * size, before, before + size);
  else
    memcpy(before + 2 * size, before + size, size);
  stack->depth++;
  stack->items += count;
}

void strake_prefix_stack_copy(strake_prefix_stack *to, const strake_prefix_stack *from) {
  char *memory = to->memory;
  *to = *from;
  to->memory = memcpy(memory, from->memory, (2 * from->depth + 1) * from->size);
}
