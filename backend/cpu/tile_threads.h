/* The two ways in which threads divide a pass. Both take `stack` from its start to its end. */
#ifndef STRAKE_CPU_TILE_THREADS_H
#define STRAKE_CPU_TILE_THREADS_H

#include "backend/cpu/tile_pass.h"

/* Each takes the next tile that is free, which evens out their speeds. */
size_t strake_tickets_bytes(const strake_tile_pass *pass);
void strake_run_by_tickets(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory);

/* Each takes the same run of tiles in every call, and so finds it in its own cache. */
size_t strake_shares_bytes(const strake_tile_pass *pass);
void strake_run_in_shares(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory);

static inline size_t strake_tile_count(const strake_tile_pass *pass) {
  return strake_divide_up(pass->end - pass->first, pass->tile_items);
}

static inline size_t strake_tile_stack_bytes(const strake_tile_pass *pass) {
  return strake_aligned(strake_prefix_stack_bytes(pass->total_size));
}

/* Returns the tile's total, or NULL if it is ragged, and so the last. */
static inline const void *strake_load_tile(const strake_tile_pass *pass, void *tile, size_t first) {
  const size_t count = strake_min(pass->tile_items, pass->end - first);
  const bool is_whole = count == pass->tile_items;
  const void *total = pass->steps->load(tile, first, count, is_whole);
  return is_whole ? total : NULL;
}

#endif
