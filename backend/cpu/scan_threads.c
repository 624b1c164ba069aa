/* Threads take tiles by ticket. Each publishes its tile's total before it waits for anything, and
 * folds the published totals into a stack of its own. So no chain runs from tile to tile, and a
 * thread only ever waits for tiles that another is already sweeping up. */
#include "backend/cpu/scan_threads.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#include "backend/cpu/pool.h"
#include "backend/cpu/waiting.h"
#include "policy/arithmetic.h"

/* A longer scan takes several rounds, which bounds the memory for totals. */
enum { MAX_ROUND_TILES = 2048 };

typedef struct scan_round {
  const strake_scan_setup *setup;
  strake_prefix_stack *stack; /* at the round's start, until its last tile moves it to the end */
  size_t first;
  size_t tiles;
  char *slots; /* for each tile its total, then whether that is there yet */
  size_t slot_bytes;
  char *workspaces;
  alignas(STRAKE_CPU_APART) atomic_size_t tickets;
} scan_round;

static size_t slot_bytes(const strake_scan_setup *setup) {
  return strake_round_up(setup->size + sizeof(atomic_bool), STRAKE_MAX_TYPE_ALIGN);
}

static size_t round_tiles(const strake_scan_setup *setup, size_t first) {
  return strake_min(strake_divide_up(setup->job->n - first, setup->tile_items), MAX_ROUND_TILES);
}

static char *total_of(const scan_round *round, size_t ticket) {
  return round->slots + ticket * round->slot_bytes;
}

static atomic_bool *is_published(const scan_round *round, size_t ticket) {
  return (atomic_bool *)(total_of(round, ticket) + round->setup->size);
}

static size_t first_item_of(const scan_round *round, size_t ticket) {
  return round->first + ticket * round->setup->tile_items;
}

static size_t take_ticket(scan_round *round) {
  return atomic_fetch_add_explicit(&round->tickets, 1, memory_order_relaxed);
}

static void publish_total(const scan_round *round, size_t ticket, strake_scan_tile *tile) {
  strake_scan_tile_sweep_up(tile);
  memcpy(total_of(round, ticket), tile->total, round->setup->size);
  atomic_store_explicit(is_published(round, ticket), true, memory_order_release);
}

static void gather_totals(const scan_round *round, size_t from, size_t to,
                          strake_prefix_stack *stack) {
  /* Each is in another core's cache, and this lets the misses overlap. */
  for (size_t ticket = from; ticket < to; ticket++) __builtin_prefetch(total_of(round, ticket));
  for (size_t ticket = from; ticket < to; ticket++) {
    strake_cpu_wait wait = {0};
    while (!atomic_load_explicit(is_published(round, ticket), memory_order_acquire))
      strake_cpu_pause(&wait);
    strake_prefix_stack_push(stack, total_of(round, ticket), round->setup->tile_items);
  }
}

static void take_part(void *context, size_t member) {
  scan_round *round = context;
  const strake_scan_setup *setup = round->setup;
  size_t ticket = take_ticket(round), gathered = 0;
  if (ticket >= round->tiles) return;
  strake_scan_tile tile;
  strake_scan_tile_start(&tile, setup, round->workspaces + member * strake_scan_tile_bytes(setup));
  /* Before this thread's first total, which the last tile waits for. */
  strake_prefix_stack_copy(&tile.stack, round->stack);
  while (ticket < round->tiles) {
    const bool is_last = ticket == round->tiles - 1;
    strake_scan_tile_load(&tile, first_item_of(round, ticket));
    if (tile.count == setup->tile_items) publish_total(round, ticket, &tile);
    gather_totals(round, gathered, ticket, &tile.stack);
    gathered = ticket + 1;
    /* A ticket taken early holds up later tiles, which only a prefetch makes worthwhile. */
    if (setup->prefetch) ticket = take_ticket(round);
    strake_scan_tile_finish(&tile, first_item_of(round, ticket));
    if (!setup->prefetch) ticket = take_ticket(round);
    if (is_last) strake_prefix_stack_copy(round->stack, &tile.stack);
  }
  if (setup->stream) strake_end_streaming();
}

size_t strake_scan_threads_bytes(const strake_scan_setup *setup, size_t threads) {
  return threads * strake_scan_tile_bytes(setup) + round_tiles(setup, 0) * slot_bytes(setup);
}

void strake_scan_on_threads(const strake_scan_setup *setup, size_t threads,
                            strake_prefix_stack *stack, void *memory) {
  scan_round round = {.setup = setup,
                      .stack = stack,
                      .slots = (char *)memory + threads * strake_scan_tile_bytes(setup),
                      .slot_bytes = slot_bytes(setup),
                      .workspaces = memory};
  for (; round.first < setup->job->n; round.first = first_item_of(&round, round.tiles)) {
    round.tiles = round_tiles(setup, round.first);
    atomic_init(&round.tickets, 0);
    for (size_t ticket = 0; ticket < round.tiles; ticket++)
      atomic_init(is_published(&round, ticket), false);
    strake_cpu_pool_run(threads, take_part, &round);
  }
}
