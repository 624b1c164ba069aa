#include "backend/cpu/scan/tile.h"

#include <string.h>

#include "backend/cpu/prefetch.h"
#include "backend/cpu/scan/tree.h"
#include "policy/types.h"

enum { STRETCH_BYTES = 16 << 10 };

typedef struct scan_tile {
  const strake_tile_pass *pass;
  const strake_scan_setup *setup;
  strake_tree tree;
  char *stage;
  char *ends; /* two accumulators: the prefixes before and after a block */
  size_t first;
  size_t count;
  const char *items;
  const void *total; /* NULL until the tile is swept up */
} scan_tile;

static size_t stage_bytes(const strake_scan_setup *setup, size_t items) {
  return setup->stages_input || setup->stages_output ? strake_aligned(items * setup->size) : 0;
}

static size_t tile_bytes(const strake_scan_setup *setup, size_t items) {
  return strake_aligned(sizeof(scan_tile)) + strake_aligned(2 * setup->size) +
         stage_bytes(setup, items) +
         strake_aligned(strake_tree_bytes(setup->op, setup->size, items));
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const strake_scan_setup *setup = pass->setup;
  scan_tile *tile = workspace;
  tile->pass = pass;
  tile->setup = setup;
  tile->ends = (char *)workspace + strake_aligned(sizeof *tile);
  tile->stage = tile->ends + strake_aligned(2 * setup->size);
  tile->tree.op = setup->op;
  tile->tree.next_items = NULL;
  tile->tree.size = setup->size;
  tile->tree.memory = tile->stage + stage_bytes(setup, pass->tile_items);
}

/* The commonest widening reduction is converted in registers. */
static const void *total_of_stretch(scan_tile *tile, size_t first, size_t count) {
  const strake_scan_setup *setup = tile->setup;
  const strake_view in = setup->job->in[0];
  if (setup->kernel || in.kind != STRAKE_VIEW_ARRAY || in.type != STRAKE_F32 ||
      setup->op != setup->loops->operators[STRAKE_F64][STRAKE_OP_ADD]) {
    /* Shares are for items that are in the cores' caches already. */
    if (!tile->pass->share_tiles) strake_prefetch_batch(in, tile->pass->end, first, count);
    return strake_tree_sweep_up(&tile->tree, strake_scan_read(setup, first, count, tile->stage),
                                count);
  }
  setup->loops->sum_floats_in_doubles(strake_view_item(in, first), count, tile->stage);
  return strake_tree_sweep_up(&tile->tree, tile->stage, count / setup->op->wide.radix);
}

/* A reduction needs no item again, so a whole tile goes through a stage that stays in L1. */
static const void *total_by_stretches(scan_tile *tile, size_t stretch) {
  const strake_scan_setup *setup = tile->setup;
  char *totals = tile->stage + stretch * setup->size;
  for (size_t k = 0; k < tile->count / stretch; k++) {
    const size_t first = tile->first + k * stretch;
    memcpy(totals + k * setup->size, total_of_stretch(tile, first, stretch), setup->size);
  }
  return strake_tree_sweep_up(&tile->tree, totals, tile->count / stretch);
}

/* Where the order is free, nothing is staged but the total. A ragged tile becomes that one item. */
static const void *total_in_any_order(scan_tile *tile) {
  tile->setup->kernel->reduce(tile->setup->job->in, tile->first, tile->count, tile->stage);
  tile->items = tile->stage;
  if (tile->count == tile->pass->tile_items) return tile->stage;
  tile->count = 1;
  return NULL;
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  scan_tile *tile = workspace;
  const strake_scan_setup *setup = tile->setup;
  tile->first = first;
  tile->count = count;
  if (tile->pass->only_total && setup->stages_input && setup->start) {
    const size_t stretch = strake_floor_power_of_two(STRETCH_BYTES / setup->size);
    if (setup->kernel && setup->kernel->reduce) return tile->total = total_in_any_order(tile);
    if (count == tile->pass->tile_items && count > stretch)
      return tile->total = total_by_stretches(tile, stretch);
  }
  tile->items = strake_scan_read(tile->setup, first, count, tile->stage);
  tile->total = wants_total ? strake_tree_sweep_up(&tile->tree, tile->items, count) : NULL;
  return tile->total;
}

/* The whole tile as a level. `out` is NULL if the scan has only a total. */
static strake_cpu_level leaves_of(const scan_tile *tile, size_t next) {
  const strake_tile_pass *pass = tile->pass;
  const strake_scan_setup *setup = tile->setup;
  const strake_scan_job *job = setup->job;
  strake_cpu_level leaves = {
      .items = tile->items, .count = tile->count, .exclusive = job->exclusive};
  if (setup->stages_output) {
    leaves.out = tile->stage;
  } else if (job->out.kind) {
    leaves.out = strake_view_item(job->out, tile->first);
    leaves.stream = pass->stream;
  }
  if (pass->prefetch && next < pass->end && pass->end - next >= pass->tile_items) {
    const size_t narrowing = setup->size / (size_t)job->in[0].stride;
    leaves.ahead =
        (strake_cpu_lookahead){strake_view_item(job->in[0], next),
                               (unsigned)__builtin_ctzll(strake_floor_power_of_two(narrowing))};
  }
  return leaves;
}

/* `block` has been swept up to `total`. */
static void finish_block(scan_tile *tile, strake_prefix_stack *stack, strake_cpu_level block,
                         const void *total) {
  memcpy(tile->ends, strake_prefix_stack_top(stack), tile->setup->size);
  strake_prefix_stack_push(stack, total, block.count);
  if (!block.out) return;
  const strake_scan_setup *setup = tile->setup;
  const bool starts_on_next =
      block.count == tile->pass->tile_items && !setup->stages_input && setup->op->wide.radix;
  strake_tree_sweep_down(&tile->tree, tile->ends, strake_prefix_stack_top(stack), block,
                         starts_on_next ? block.ahead.from : NULL);
}

/* With nothing before it, the first item is a block alone, and is its own prefix. */
static size_t next_block_length(const strake_prefix_stack *stack, size_t left) {
  const size_t longest = strake_floor_power_of_two(left);
  if (stack->items == 0) return stack->has_initial_value ? longest : 1;
  return strake_min(longest, strake_lowest_bit(stack->items));
}

/* A whole tile is one block. A ragged one is several, as is a first without an initial value. */
static void finish_in_blocks(scan_tile *tile, strake_prefix_stack *stack, strake_cpu_level rest) {
  while (rest.count > 0) {
    strake_cpu_level block = rest;
    block.count = next_block_length(stack, rest.count);
    finish_block(tile, stack, block, strake_tree_sweep_up(&tile->tree, block.items, block.count));
    const size_t bytes = block.count * tile->setup->size;
    rest.items = (const char *)rest.items + bytes;
    if (rest.out) rest.out = (char *)rest.out + bytes;
    rest.count -= block.count;
  }
}

/* Needs no totals, and so only one pass. Only the stack's top stays meaningful. */
static void finish_in_any_order(scan_tile *tile, strake_prefix_stack *stack,
                                strake_cpu_level leaves) {
  const size_t size = tile->setup->size;
  char *prefix = strake_prefix_stack_top(stack);
  leaves.prefixes = memcpy(tile->ends, prefix, size);
  tile->setup->op->wide.scan(&leaves);
  memcpy(prefix, tile->ends + size, size);
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  scan_tile *tile = workspace;
  const strake_scan_setup *setup = tile->setup;
  const strake_cpu_level leaves = leaves_of(tile, next);
  if (tile->total && strake_prefix_stack_has_top(stack))
    finish_block(tile, stack, leaves, tile->total);
  else if (setup->op->wide.radix == 0 && leaves.out)
    finish_in_any_order(tile, stack, leaves);
  else
    finish_in_blocks(tile, stack, leaves);
  if (tile->first == tile->pass->first && leaves.exclusive && leaves.out)
    memcpy(leaves.out, setup->empty, setup->size);
  if (setup->stages_output)
    strake_scan_write(setup, tile->first, tile->count, tile->stage, tile->pass->stream);
}

strake_tile_pass strake_scan_pass(const strake_scan_setup *setup, strake_cpu_plan *plan, size_t n) {
  static const strake_tile_steps steps = {start, load, finish};
  const strake_scan_job *job = setup->job;
  /* An integer scan aligns its own stores, but the others' are tied to the blocks of the order. */
  const size_t starts = (uintptr_t)job->out.data | (n < job->n ? n * setup->size : 0);
  if (!setup->stages_output && setup->op->wide.radix && starts % STRAKE_STREAM_ALIGN)
    plan->stream = false;
  strake_tile_pass pass = {.steps = &steps,
                           .setup = setup,
                           .end = n,
                           .total_size = setup->size,
                           .only_total = strake_scan_is_reduction(job)};
  strake_tile_pass_fit(&pass, plan, setup->size);
  pass.tile_bytes = tile_bytes(setup, pass.tile_items);
  return pass;
}

void strake_scan_range(const strake_tile_pass *pass, size_t total, char *memory) {
  const strake_scan_setup *setup = pass->setup;
  strake_prefix_stack stack = {.op = setup->op};
  strake_tile_pass_run(pass, &stack, pass->end ? setup->start : setup->empty, memory);
  strake_scan_write_totals(setup, total, 1, strake_prefix_stack_top(&stack), 1);
}
