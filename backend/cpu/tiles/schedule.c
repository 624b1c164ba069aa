#include "backend/cpu/tiles/schedule.h"

#include <string.h>

#include "backend/cpu/tiles/shares.h"
#include "backend/cpu/tiles/tickets.h"

enum { SHORTEST_TILE = 16, SMALLEST_BALANCED_TILE = 8 << 10, MAX_SHARE_TILES = 64 };

static size_t longest_share(const strake_tile_pass *pass, size_t threads) {
  return strake_divide_up(strake_tile_count(pass), threads);
}

/* Smaller tiles cost more in all, so they are only for threads that would have none, or for shares
 * that would be over an eighth longer than even ones. */
static bool wants_smaller_tiles(const strake_tile_pass *pass, const strake_cpu_plan *plan,
                                size_t item) {
  const size_t n = pass->end - pass->first, even = n / plan->threads;
  if (plan->threads == 1 || pass->tile_items == SHORTEST_TILE) return false;
  if (n / pass->tile_items <= plan->threads / 2) return true;
  return plan->in_shares && pass->tile_items * item > SMALLEST_BALANCED_TILE &&
         longest_share(pass, plan->threads) * pass->tile_items > even + even / 8;
}

void strake_tile_pass_fit(strake_tile_pass *pass, strake_cpu_plan *plan, size_t item) {
  const size_t begin = pass->first;
  pass->tile_items = strake_max(strake_floor_power_of_two(plan->tile / item), SHORTEST_TILE);
  while (wants_smaller_tiles(pass, plan, item)) pass->tile_items /= 2;
  pass->first = begin / pass->tile_items * pass->tile_items;
  plan->threads = strake_max(strake_min(plan->threads, strake_tile_count(pass)), 1);
  const size_t share_tiles = longest_share(pass, plan->threads);
  plan->in_shares = plan->in_shares && plan->threads > 1 && share_tiles <= MAX_SHARE_TILES;
  plan->prefetch = plan->prefetch && !plan->in_shares;
  pass->share_tiles = plan->in_shares ? share_tiles : 0;
  pass->threads = plan->threads;
  pass->prefetch = plan->prefetch;
  pass->stream = plan->stream;
}

size_t strake_tile_pass_bytes(const strake_tile_pass *pass) {
  return strake_tile_stack_bytes(pass) + (pass->threads == 1  ? pass->tile_bytes
                                          : pass->share_tiles ? strake_shares_bytes(pass)
                                                              : strake_tickets_bytes(pass));
}

static void run_alone(const strake_tile_pass *pass, strake_prefix_stack *stack, void *tile) {
  pass->steps->start(tile, pass);
  for (size_t first = pass->first; first < pass->end; first += pass->tile_items) {
    pass->steps->load(tile, first, strake_min(pass->tile_items, pass->end - first), false);
    pass->steps->finish(tile, stack, first + pass->tile_items);
  }
}

void strake_tile_pass_run(const strake_tile_pass *pass, strake_prefix_stack *stack,
                          const void *initial, char *memory) {
  stack->size = pass->total_size;
  stack->memory = memory;
  stack->has_initial_value = initial != NULL;
  if (initial) memcpy(memory, initial, pass->total_size);
  memory += strake_tile_stack_bytes(pass);
  if (pass->threads == 1)
    run_alone(pass, stack, memory);
  else if (pass->share_tiles)
    strake_run_in_shares(pass, stack, memory);
  else
    strake_run_by_tickets(pass, stack, memory);
}
