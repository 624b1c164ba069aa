#include "backend/cpu/tiles/tickets.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#include "backend/cpu/threads/pool.h"
#include "backend/cpu/threads/waiting.h"

/* A longer pass takes several rounds, which bounds the memory for totals. */
enum { MAX_ROUND_TILES = 2048 };

typedef struct pass_round {
  const strake_tile_pass *pass;
  strake_prefix_stack *stack; /* at the round's start, until its last tile moves it to the end */
  size_t first;
  size_t tiles;
  char *slots; /* for each tile its total, then whether that is there yet */
  size_t slot_bytes;
  char *members; /* for each its stack, then its workspace */
  alignas(STRAKE_CPU_APART) atomic_size_t tickets;
} pass_round;

static size_t slot_bytes(const strake_tile_pass *pass) {
  return strake_aligned(pass->total_size + sizeof(atomic_bool));
}

static size_t member_bytes(const strake_tile_pass *pass) {
  return strake_tile_stack_bytes(pass) + pass->tile_bytes;
}

static size_t round_tiles(const strake_tile_pass *pass, size_t first) {
  return strake_min(strake_divide_up(pass->end - first, pass->tile_items), MAX_ROUND_TILES);
}

static char *total_of(const pass_round *round, size_t ticket) {
  return round->slots + ticket * round->slot_bytes;
}

static atomic_bool *is_published(const pass_round *round, size_t ticket) {
  return (atomic_bool *)(total_of(round, ticket) + round->pass->total_size);
}

static size_t first_item_of(const pass_round *round, size_t ticket) {
  return round->first + ticket * round->pass->tile_items;
}

static size_t take_ticket(pass_round *round) {
  return atomic_fetch_add_explicit(&round->tickets, 1, memory_order_relaxed);
}

static void load_and_publish(const pass_round *round, size_t ticket, void *tile) {
  const void *total = strake_load_tile(round->pass, tile, first_item_of(round, ticket));
  if (!total) return;
  memcpy(total_of(round, ticket), total, round->pass->total_size);
  atomic_store_explicit(is_published(round, ticket), true, memory_order_release);
}

static void gather_totals(const pass_round *round, size_t from, size_t to,
                          strake_prefix_stack *stack) {
  /* Each is in another core's cache, and this lets the misses overlap. */
  for (size_t ticket = from; ticket < to; ticket++) __builtin_prefetch(total_of(round, ticket));
  for (size_t ticket = from; ticket < to; ticket++) {
    strake_cpu_wait wait = {0};
    while (!atomic_load_explicit(is_published(round, ticket), memory_order_acquire))
      strake_cpu_pause(&wait);
    strake_prefix_stack_push(stack, total_of(round, ticket), round->pass->tile_items);
  }
}

static void take_part(void *context, size_t member) {
  pass_round *round = context;
  const strake_tile_pass *pass = round->pass;
  size_t ticket = take_ticket(round), gathered = 0;
  if (ticket >= round->tiles) return;
  strake_prefix_stack stack = {.memory = round->members + member * member_bytes(pass)};
  void *tile = stack.memory + strake_tile_stack_bytes(pass);
  pass->steps->start(tile, pass);
  /* Before this thread's first total, which the last tile waits for. */
  strake_prefix_stack_copy(&stack, round->stack);
  while (ticket < round->tiles) {
    const bool is_last = ticket == round->tiles - 1;
    load_and_publish(round, ticket, tile);
    if (pass->only_total && !is_last) {
      ticket = take_ticket(round);
      continue;
    }
    gather_totals(round, gathered, ticket, &stack);
    gathered = ticket + 1;
    /* A ticket taken early holds up later tiles, which only a prefetch makes worthwhile. */
    if (pass->prefetch) ticket = take_ticket(round);
    pass->steps->finish(tile, &stack, first_item_of(round, ticket));
    if (!pass->prefetch) ticket = take_ticket(round);
    if (is_last) strake_prefix_stack_copy(round->stack, &stack);
  }
  if (pass->stream) strake_end_streaming();
}

size_t strake_tickets_bytes(const strake_tile_pass *pass) {
  return pass->threads * member_bytes(pass) + round_tiles(pass, pass->first) * slot_bytes(pass);
}

void strake_run_by_tickets(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory) {
  pass_round round = {.pass = pass, .stack = stack, .first = pass->first};
  round.members = memory;
  round.slots = memory + pass->threads * member_bytes(pass);
  round.slot_bytes = slot_bytes(pass);
  for (; round.first < pass->end; round.first = first_item_of(&round, round.tiles)) {
    round.tiles = round_tiles(pass, round.first);
    atomic_init(&round.tickets, 0);
    for (size_t ticket = 0; ticket < round.tiles; ticket++)
      atomic_init(is_published(&round, ticket), false);
    strake_cpu_pool_run(pass->threads, take_part, &round);
  }
}
