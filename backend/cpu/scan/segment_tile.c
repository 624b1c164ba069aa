#include "backend/cpu/scan/segment_tile.h"

#include <string.h>

#include "backend/cpu/scan/keys.h"
#include "backend/cpu/scan/offsets.h"
#include "backend/cpu/scan/tree.h"

typedef struct segment_tile {
  const strake_tile_pass *pass;
  const strake_segment_setup *setup;
  char *total;  /* with its head */
  char *ends;   /* two accumulators: the prefixes before and after the tile */
  char *totals; /* a batch of segments' */
  /* The items if they are staged, and then each level above. On the way down, each turns into the
   * prefixes before its items, and one after. */
  char *stage;
  uint8_t *heads; /* of each level */
  size_t first;
  size_t skipped; /* items before the first segment. They count as heads, and nothing sees them */
  strake_tile_offsets offsets;
  size_t height;
  strake_cpu_headed_level levels[STRAKE_TREE_MAX_LEVELS];
} segment_tile;

static size_t total_size(const strake_scan_setup *scan) {
  return scan->size + strake_type_align(scan->job->accumulator);
}

static size_t totals_bytes(const strake_segment_setup *setup) {
  return setup->job->scan.total.kind ? STRAKE_OFFSET_BATCH * setup->scan->size : 0;
}

static size_t level_bytes(size_t size, size_t count) { return strake_aligned((count + 1) * size); }

static size_t levels_bytes(size_t size, size_t count) {
  return strake_aligned(2 * count * size + STRAKE_TREE_MAX_LEVELS * (size + STRAKE_MAX_TYPE_ALIGN));
}

static size_t tile_bytes(const strake_segment_setup *setup, size_t items) {
  const size_t size = setup->scan->size;
  return strake_aligned(sizeof(segment_tile)) + strake_aligned(total_size(setup->scan)) +
         strake_aligned(2 * size) + totals_bytes(setup) + levels_bytes(size, items) +
         levels_bytes(1, items);
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const strake_segment_setup *setup = pass->setup;
  const size_t size = setup->scan->size;
  segment_tile *tile = workspace;
  tile->pass = pass;
  tile->setup = setup;
  tile->total = (char *)workspace + strake_aligned(sizeof *tile);
  tile->ends = tile->total + strake_aligned(total_size(setup->scan));
  tile->totals = tile->ends + strake_aligned(2 * size);
  tile->stage = tile->totals + totals_bytes(setup);
  tile->heads = (uint8_t *)tile->stage + levels_bytes(size, pass->tile_items);
}

static void find_heads(segment_tile *tile, size_t count) {
  const strake_segment_setup *setup = tile->setup;
  if (setup->job->keys.kind) {
    strake_heads_from_keys(setup->job->keys, tile->first, count, tile->heads);
    return;
  }
  tile->offsets = strake_find_offsets(setup->scan, setup->job, tile->first, count);
  if (strake_heads_from_offsets(&tile->offsets, tile->heads))
    atomic_store_explicit(setup->has_empty_runs, true, memory_order_relaxed);
  if (tile->first <= setup->begin) memset(tile->heads, 1, tile->skipped + 1);
}

/* A whole tile ends in a level of one item, its total, and a ragged one in a level of none. */
static void sweep_up(segment_tile *tile) {
  const strake_scan_setup *scan = tile->setup->scan;
  strake_cpu_headed_level *level = tile->levels;
  if (scan->job->init.kind) {
    const size_t at = tile->skipped * scan->size;
    const strake_cpu_headed_level real = {(const char *)level->items + at,
                                          level->heads + tile->skipped,
                                          level->count - tile->skipped};
    scan->segment_loops->open(real, scan->empty, tile->stage + at);
    level->items = tile->stage;
  }
  char *totals = tile->stage;
  uint8_t *heads = tile->heads;
  for (size_t span = 1; span < tile->pass->tile_items && level->count; span *= 2, level++) {
    totals += level_bytes(scan->size, level->count);
    heads += level_bytes(1, level->count);
    scan->segment_loops->reduce(*level, totals, heads);
    level[1] = (strake_cpu_headed_level){totals, heads, level->count / 2};
  }
  tile->height = (size_t)(level - tile->levels);
  if (level->count == 0) return;
  memcpy(tile->total, level->items, scan->size);
  tile->total[scan->size] = (char)level->heads[0];
}

/* Only the items from the last head on count. */
static void reduce_in_any_order(segment_tile *tile) {
  const strake_scan_setup *scan = tile->setup->scan;
  const strake_cpu_headed_level leaves = tile->levels[0];
  const uint8_t *head = memrchr(leaves.heads, 1, leaves.count);
  const size_t skipped = head ? (size_t)(head - leaves.heads) : 0;
  scan->op->wide.reduce((const char *)leaves.items + skipped * scan->size, leaves.count - skipped,
                        tile->total);
  if (head) scan->op->combine(tile->total, scan->empty, tile->total);
  tile->total[scan->size] = (char)(head != NULL);
  tile->height = 0;
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  (void)wants_total; /* the next tile needs it even on the same thread */
  segment_tile *tile = workspace;
  const strake_scan_setup *scan = tile->setup->scan;
  tile->first = first;
  tile->skipped = strake_max(tile->setup->begin, first) - first;
  find_heads(tile, count);
  const size_t at = tile->skipped * scan->size;
  const char *items =
      strake_scan_read(scan, first + tile->skipped, count - tile->skipped, tile->stage + at);
  tile->levels[0] = (strake_cpu_headed_level){items - at, tile->heads, count};
  if (scan->segment_loops->reduce)
    sweep_up(tile);
  else
    reduce_in_any_order(tile);
  return tile->total;
}

static void sweep_down(segment_tile *tile) {
  const strake_scan_setup *scan = tile->setup->scan;
  const void *above = tile->ends;
  for (size_t level = strake_max(tile->height, 1); level-- > 0;) {
    void *prefixes = level ? (void *)tile->levels[level].items : tile->stage;
    scan->segment_loops->scan(tile->levels[level], scan->empty, above, prefixes);
    above = prefixes;
  }
}

/* Heads come at random, so a blend is much faster than a branch. */
#define DEFINE_RESTART(T)                                                                      \
  static void restart_##T(void *prefixes, strake_cpu_headed_level leaves, const void *empty) { \
    typedef strake_##T __attribute__((may_alias)) bits;                                        \
    const bits start = *(const bits *)empty;                                                   \
    STRAKE_INDEPENDENT                                                                         \
    for (size_t i = 0; i < leaves.count; i++)                                                  \
      ((bits *)prefixes)[i] ^=                                                                 \
          (((bits *)prefixes)[i] ^ start) & (bits)(0 - (bits)leaves.heads[i]);                 \
  }
DEFINE_RESTART(u32)
DEFINE_RESTART(u64)

static void restart_at_heads(char *prefixes, strake_cpu_headed_level leaves,
                             const strake_scan_setup *scan) {
  if (scan->size == sizeof(uint32_t)) {
    restart_u32(prefixes, leaves, scan->empty);
  } else if (scan->size == sizeof(uint64_t)) {
    restart_u64(prefixes, leaves, scan->empty);
  } else {
    for (size_t i = 0; i < leaves.count; i++)
      if (leaves.heads[i]) memcpy(prefixes + i * scan->size, scan->empty, scan->size);
  }
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  (void)next;
  segment_tile *tile = workspace;
  const strake_scan_setup *scan = tile->setup->scan;
  const strake_scan_job *job = scan->job;
  const size_t size = scan->size, count = tile->levels[0].count;
  memcpy(tile->ends, tile->first > tile->pass->first ? strake_prefix_stack_top(stack) : scan->empty,
         size);
  if (count == tile->pass->tile_items) {
    strake_prefix_stack_push(stack, tile->total, count);
    memcpy(tile->ends + size, strake_prefix_stack_top(stack), size);
  }
  sweep_down(tile);
  if (job->total.kind) strake_store_segment_totals(&tile->offsets, tile->stage, tile->totals);
  if (job->exclusive) restart_at_heads(tile->stage, tile->levels[0], scan);
  strake_scan_write(scan, tile->first + tile->skipped, count - tile->skipped,
                    tile->stage + (tile->skipped + !job->exclusive) * size, tile->pass->stream);
}

strake_tile_pass strake_segment_pass(const strake_segment_setup *setup, strake_cpu_plan *plan) {
  static const strake_tile_steps steps = {start, load, finish};
  strake_tile_pass pass = {.steps = &steps,
                           .setup = setup,
                           .first = setup->begin,
                           .end = setup->job->scan.n,
                           .total_size = total_size(setup->scan)};
  strake_tile_pass_fit(&pass, plan, setup->scan->size);
  pass.tile_bytes = tile_bytes(setup, pass.tile_items);
  return pass;
}
