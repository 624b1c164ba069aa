#include "backend/cpu/scan_tile.h"

#include <string.h>

#include "backend/cpu/convert.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

static size_t aligned(size_t bytes) { return strake_round_up(bytes, STRAKE_MAX_TYPE_ALIGN); }

static size_t stage_bytes(const strake_scan_setup *setup) {
  return setup->stages_input || setup->stages_output ? aligned(setup->tile_items * setup->size) : 0;
}

size_t strake_scan_tile_bytes(const strake_scan_setup *setup) {
  return aligned(2 * setup->size) + aligned(strake_prefix_stack_bytes(setup->size)) +
         stage_bytes(setup) + aligned(strake_tree_bytes(setup->size, setup->tile_items));
}

void strake_scan_tile_start(strake_scan_tile *tile, const strake_scan_setup *setup, char *memory) {
  tile->setup = setup;
  tile->ends = memory;
  tile->stack = (strake_prefix_stack){
      .op = setup->op, .size = setup->size, .memory = tile->ends + aligned(2 * setup->size)};
  tile->stage = tile->stack.memory + aligned(strake_prefix_stack_bytes(setup->size));
  tile->tree.op = setup->op;
  tile->tree.next_items = NULL;
  tile->tree.size = setup->size;
  tile->tree.memory = tile->stage + stage_bytes(setup);
}

static strake_view stage_view(const strake_scan_tile *tile) {
  return strake_array(tile->setup->job->accumulator, tile->stage);
}

void strake_scan_tile_load(strake_scan_tile *tile, size_t first) {
  const strake_scan_setup *setup = tile->setup;
  const strake_scan_job *job = setup->job;
  tile->first = first;
  tile->count = strake_min(setup->tile_items, job->n - first);
  tile->total = NULL;
  tile->items = setup->stages_input ? tile->stage : strake_view_item(job->in[0], first);
  if (!setup->stages_input) return;
  if (setup->kernel)
    setup->kernel->read(job->in, first, tile->count, tile->stage);
  else
    strake_cpu_convert(setup->loops, stage_view(tile), 0, job->in[0], first, tile->count, false);
}

static void store_stage(const strake_scan_tile *tile) {
  const strake_scan_setup *setup = tile->setup;
  const strake_scan_job *job = setup->job;
  if (setup->kernel)
    setup->kernel->write(job->in, &job->out, tile->first, tile->count, tile->stage);
  else
    strake_cpu_convert(setup->loops, job->out, tile->first, stage_view(tile), 0, tile->count,
                       setup->stream);
}

void strake_scan_tile_sweep_up(strake_scan_tile *tile) {
  tile->total = strake_tree_sweep_up(&tile->tree, tile->items, tile->count);
}

/* The whole tile as a level. `out` is NULL if the scan has only a total. */
static strake_cpu_level leaves_of(const strake_scan_tile *tile, size_t next) {
  const strake_scan_setup *setup = tile->setup;
  const strake_scan_job *job = setup->job;
  strake_cpu_level leaves = {
      .items = tile->items, .count = tile->count, .exclusive = job->exclusive};
  if (setup->stages_output) {
    leaves.out = tile->stage;
  } else if (job->out.kind) {
    leaves.out = strake_view_item(job->out, tile->first);
    leaves.stream = setup->stream;
  }
  if (setup->prefetch && next < job->n && job->n - next >= setup->tile_items) {
    const size_t narrowing = setup->size / (size_t)job->in[0].stride;
    leaves.ahead =
        (strake_cpu_lookahead){strake_view_item(job->in[0], next),
                               (unsigned)__builtin_ctzll(strake_floor_power_of_two(narrowing))};
  }
  return leaves;
}

/* `block` has been swept up to `total`. */
static void finish_block(strake_scan_tile *tile, strake_cpu_level block, const void *total) {
  memcpy(tile->ends, strake_prefix_stack_top(&tile->stack), tile->setup->size);
  strake_prefix_stack_push(&tile->stack, total, block.count);
  if (!block.out) return;
  const strake_scan_setup *setup = tile->setup;
  const bool starts_on_next =
      block.count == setup->tile_items && !setup->stages_input && setup->op->wide.radix;
  strake_tree_sweep_down(&tile->tree, tile->ends, strake_prefix_stack_top(&tile->stack), block,
                         starts_on_next ? block.ahead.from : NULL);
}

/* With nothing before it, the first item is a block alone, and is its own prefix. */
static size_t next_block_length(const strake_prefix_stack *stack, size_t left) {
  const size_t longest = strake_floor_power_of_two(left);
  if (stack->items == 0) return stack->has_initial_value ? longest : 1;
  return strake_min(longest, stack->items & (0 - stack->items));
}

/* A whole tile is one block. A ragged one is several, as is a first without an initial value. */
static void finish_in_blocks(strake_scan_tile *tile, strake_cpu_level rest) {
  while (rest.count > 0) {
    strake_cpu_level block = rest;
    block.count = next_block_length(&tile->stack, rest.count);
    finish_block(tile, block, strake_tree_sweep_up(&tile->tree, block.items, block.count));
    const size_t bytes = block.count * tile->setup->size;
    rest.items = (const char *)rest.items + bytes;
    if (rest.out) rest.out = (char *)rest.out + bytes;
    rest.count -= block.count;
  }
}

/* Needs no totals, and so only one pass. Only the stack's top stays meaningful. */
static void finish_in_any_order(strake_scan_tile *tile, strake_cpu_level leaves) {
  const size_t size = tile->setup->size;
  char *prefix = strake_prefix_stack_top(&tile->stack);
  leaves.prefixes = memcpy(tile->ends, prefix, size);
  tile->setup->op->wide.scan(&leaves);
  memcpy(prefix, tile->ends + size, size);
}

void strake_scan_tile_finish(strake_scan_tile *tile, size_t next) {
  const strake_scan_setup *setup = tile->setup;
  const strake_cpu_level leaves = leaves_of(tile, next);
  if (tile->total && strake_prefix_stack_has_top(&tile->stack))
    finish_block(tile, leaves, tile->total);
  else if (setup->op->wide.radix == 0 && leaves.out)
    finish_in_any_order(tile, leaves);
  else
    finish_in_blocks(tile, leaves);
  if (tile->first == 0 && setup->first_output && leaves.out)
    memcpy(leaves.out, setup->first_output, setup->size);
  if (setup->stages_output) store_stage(tile);
}
