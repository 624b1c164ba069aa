#include "backend/cpu/sort/sorter.h"

#include "backend/cpu/threads/pool.h"
#include "policy/arithmetic.h"
#include "tuning/cpu_settings.h"

enum {
  MIN_PIECE_ITEMS = 16,
  MIN_PIECE_BYTES = 192,    /* so that the table of pieces is at most 1/48 of the items */
  MIN_WORKSPACE = 32 << 10, /* for which a thread is worth having */
  FREE_BYTES = 1000 << 10,  /* of scratch, beyond 1.05 times the items */
  STREAMED_TILES = 64,      /* from so many, the items would not stay in the caches */
  RANGES_PER_THREAD = 4
};

static size_t aligned(size_t bytes) { return strake_round_up(bytes, STRAKE_CPU_APART); }

static size_t pieces_bytes(const strake_sorter *sorter) {
  return aligned(sorter->n / sorter->items_per_piece * sizeof *sorter->pieces);
}

static size_t list_bytes(const strake_sorter *sorter) {
  return aligned(sorter->n / sorter->workspace_items * sizeof(strake_sort_range));
}

static size_t smallest_tile(const strake_sorter *sorter) {
  return STRAKE_MIN_PIECES * sorter->items_per_piece;
}

/* A leaf may be twice a tile, since buckets vary. The workspaces share what is left of 1.05 times
 * the items and FREE_BYTES. */
static void size_workspaces(strake_sorter *sorter, strake_cpu_plan *plan) {
  const size_t item = strake_item_size(&sorter->kind), bytes = sorter->n * item;
  const size_t allowed = bytes / 21 + FREE_BYTES - pieces_bytes(sorter);
  plan->threads = strake_min(plan->threads, allowed / MIN_WORKSPACE);
  const size_t wanted = strake_min(strake_min(2 * plan->tile, bytes), allowed / plan->threads);
  const size_t needed = 2 * smallest_tile(sorter) * (item + sizeof(uint16_t));
  sorter->workspace_bytes = aligned(strake_max(wanted, needed));
  sorter->workspace_items = sorter->workspace_bytes / item;
  sorter->leaf_items = strake_max(sorter->workspace_items, 2 * plan->tile / item);
}

/* A workspace holds the bucket of each item in a tile, and a staged tile's items too. */
static void size_tiles(strake_sorter *sorter) {
  const size_t item = strake_item_size(&sorter->kind);
  const size_t wanted = strake_max(sorter->plan->tile / item, 2 * smallest_tile(sorter));
  const size_t staged = sorter->workspace_bytes / (item + sizeof(uint16_t));
  sorter->stages_tiles = sorter->plan->stream && staged >= wanted / 2;
  sorter->tile_items = strake_min(
      wanted, sorter->stages_tiles ? staged : sorter->workspace_bytes / sizeof(uint16_t));
}

size_t strake_size_sorter(strake_sorter *sorter, strake_cpu_plan *plan, strake_item_kind kind,
                          size_t n) {
  const size_t item = strake_item_size(&kind);
  if (n > PTRDIFF_MAX / 2 / item) return SIZE_MAX;
  *sorter = (strake_sorter){.plan = plan, .kind = kind, .n = n};
  sorter->items_per_piece = strake_max(MIN_PIECE_ITEMS, strake_divide_up(MIN_PIECE_BYTES, item));
  plan->stream = n * item / STREAMED_TILES >= plan->tile;
  if (n < smallest_tile(sorter)) plan->threads = 1;
  size_workspaces(sorter, plan);
  size_tiles(sorter);
  const size_t workspaces = plan->threads * sorter->workspace_bytes;
  sorter->is_one_leaf = plan->threads == 1 && n <= sorter->workspace_items;
  if (sorter->is_one_leaf) return workspaces;
  return workspaces + pieces_bytes(sorter) + 2 * list_bytes(sorter) +
         aligned(n * kind.order.key_size) + n * kind.value_size;
}

static void *take(char **scratch, size_t bytes) {
  *scratch += bytes;
  return *scratch - bytes;
}

void strake_place_sorter(strake_sorter *sorter, strake_items sorted, char *scratch) {
  sorter->sorted = sorted;
  sorter->workspaces = take(&scratch, sorter->plan->threads * sorter->workspace_bytes);
  if (sorter->is_one_leaf) return;
  sorter->pieces = take(&scratch, pieces_bytes(sorter));
  sorter->lists[0] = take(&scratch, list_bytes(sorter));
  sorter->lists[1] = take(&scratch, list_bytes(sorter));
  sorter->spare.keys = take(&scratch, aligned(sorter->n * sorter->kind.order.key_size));
  sorter->spare.values = scratch;
}

size_t strake_threads_for(const strake_sorter *sorter, size_t count) {
  const strake_cpu_plan *plan = sorter->plan;
  if (count <= sorter->n / (RANGES_PER_THREAD * plan->threads)) return 1;
  const size_t worthwhile = count * plan->call.item / plan->row->settings[STRAKE_CPU_THREAD_BYTES];
  return strake_max(strake_min(worthwhile, plan->threads), 1);
}

void strake_for_each(strake_sort_team team, size_t count, strake_cpu_body *body,
                     const void *context) {
  const strake_cpu_plan plan = {.threads = strake_min(team.threads, count), .tile = 1};
  if (count) strake_cpu_parallel_for(&plan, count, 1, body, context);
}
