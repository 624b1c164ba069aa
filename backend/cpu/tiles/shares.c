/* A member loads its whole share and publishes the totals, gathers those of the shares before it,
 * and finishes. A share whose owner has not come is done by the first member who needs it, in
 * the owner's workspaces. So no total waits for another, and such shares form no chain. */
#include "backend/cpu/tiles/shares.h"

#include <stdatomic.h>
#include <string.h>

#include "backend/cpu/threads/pool.h"
#include "backend/cpu/threads/waiting.h"

enum { FREE, TAKEN, PUBLISHED };

typedef struct shared_pass {
  strake_tile_pass pass;      /* a copy, which saves each member a cache miss */
  strake_prefix_stack *stack; /* at the start, until the last share moves it to the end */
  size_t tiles;
  char *slots; /* for each share the totals of its tiles, then its state */
  size_t slot_bytes;
  char *members; /* for each its stack, and then a workspace for each tile of its share */
} shared_pass;

typedef struct member {
  const shared_pass *shared;
  strake_prefix_stack stack;
  size_t gathered; /* the shares that are on the stack */
} member;

static size_t slot_bytes(const strake_tile_pass *pass) {
  return strake_aligned(pass->share_tiles * pass->total_size + sizeof(atomic_uchar));
}

static size_t member_bytes(const strake_tile_pass *pass) {
  return strake_tile_stack_bytes(pass) + pass->share_tiles * pass->tile_bytes;
}

static char *total_of(const shared_pass *shared, size_t share, size_t tile) {
  return shared->slots + share * shared->slot_bytes + tile * shared->pass.total_size;
}

static atomic_uchar *state_of(const shared_pass *shared, size_t share) {
  return (atomic_uchar *)total_of(shared, share, shared->pass.share_tiles);
}

static size_t first_tile_of(const shared_pass *shared, size_t share) {
  return share * shared->tiles / shared->pass.threads;
}

static size_t tiles_in(const shared_pass *shared, size_t share) {
  return first_tile_of(shared, share + 1) - first_tile_of(shared, share);
}

static bool take(const shared_pass *shared, size_t share) {
  unsigned char expected = FREE;
  return atomic_compare_exchange_strong(state_of(shared, share), &expected, TAKEN);
}

/* An owner that is only a little late is worth waiting for, since its cache has the data. */
static bool take_if_abandoned(const shared_pass *shared, size_t share, strake_cpu_wait *patience) {
  while (atomic_load_explicit(state_of(shared, share), memory_order_relaxed) == FREE)
    if (!strake_cpu_linger(patience)) return take(shared, share);
  return false;
}

static char *workspace_of(const shared_pass *shared, size_t share, size_t tile) {
  const strake_tile_pass *pass = &shared->pass;
  return shared->members + share * member_bytes(pass) + strake_tile_stack_bytes(pass) +
         tile * pass->tile_bytes;
}

static void load_share(const shared_pass *shared, size_t share) {
  const strake_tile_pass *pass = &shared->pass;
  for (size_t tile = 0, tiles = tiles_in(shared, share); tile < tiles; tile++) {
    void *workspace = workspace_of(shared, share, tile);
    pass->steps->start(workspace, pass);
    const void *total = strake_load_tile(
        pass, workspace, pass->first + (first_tile_of(shared, share) + tile) * pass->tile_items);
    if (total) memcpy(total_of(shared, share, tile), total, pass->total_size);
  }
  atomic_store_explicit(state_of(shared, share), PUBLISHED, memory_order_release);
}

static void gather_before(member *self, size_t share) {
  const shared_pass *shared = self->shared;
  for (; self->gathered < share; self->gathered++) {
    strake_cpu_wait wait = {0};
    while (atomic_load_explicit(state_of(shared, self->gathered), memory_order_acquire) !=
           PUBLISHED)
      strake_cpu_pause(&wait);
    for (size_t tile = 0, tiles = tiles_in(shared, self->gathered); tile < tiles; tile++)
      strake_prefix_stack_push(&self->stack, total_of(shared, self->gathered, tile),
                               shared->pass.tile_items);
  }
}

static void finish_share(member *self, size_t share) {
  const shared_pass *shared = self->shared;
  gather_before(self, share);
  for (size_t tile = 0, tiles = tiles_in(shared, share); tile < tiles; tile++)
    shared->pass.steps->finish(workspace_of(shared, share, tile), &self->stack, shared->pass.end);
  if (++self->gathered == shared->pass.threads)
    strake_prefix_stack_copy(shared->stack, &self->stack);
}

static void do_abandoned_shares(member *self, size_t from, size_t to) {
  strake_cpu_wait patience = {0};
  /* Each is in another core's cache, and this lets the misses overlap. */
  for (size_t share = from; share < to; share++) __builtin_prefetch(state_of(self->shared, share));
  for (size_t share = from; share < to; share++) {
    if (!take_if_abandoned(self->shared, share, &patience)) continue;
    load_share(self->shared, share);
    finish_share(self, share);
  }
}

static void take_part(void *context, size_t own) {
  const shared_pass *shared = context;
  const strake_tile_pass *pass = &shared->pass;
  if (own > 0 && !take(shared, own)) return;
  member self = {shared, .stack = {.memory = shared->members + own * member_bytes(pass)}};
  /* Before this share's totals, which the last share waits for. */
  strake_prefix_stack_copy(&self.stack, shared->stack);
  load_share(shared, own);
  do_abandoned_shares(&self, 0, own);
  finish_share(&self, own);
  if (own == 0) do_abandoned_shares(&self, 1, pass->threads);
  if (pass->stream) strake_end_streaming();
}

size_t strake_shares_bytes(const strake_tile_pass *pass) {
  return pass->threads * (member_bytes(pass) + slot_bytes(pass));
}

void strake_run_in_shares(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory) {
  shared_pass shared = {.pass = *pass, .stack = stack, .tiles = strake_tile_count(pass)};
  shared.members = memory;
  shared.slots = memory + pass->threads * member_bytes(pass);
  shared.slot_bytes = slot_bytes(pass);
  for (size_t share = 0; share < pass->threads; share++)
    atomic_init(state_of(&shared, share), share ? FREE : TAKEN);
  strake_cpu_pool_run(pass->threads, take_part, &shared);
}
