#include "backend/cpu/scan/segment_tile.h"

#include <string.h>

#include "backend/cpu/scan/headed_tree.h"
#include "backend/cpu/scan/offsets.h"

typedef struct segment_tile {
  const strake_tile_pass *pass;
  const strake_segment_setup *setup;
  char *totals; /* a batch of segments' */
  size_t first;
  size_t skipped; /* items before the first segment. They count as heads, and nothing sees them */
  strake_tile_offsets offsets;
  strake_headed_tree tree;
} segment_tile;

static size_t total_size(const strake_scan_setup *scan) {
  return scan->size + strake_type_align(scan->job->accumulator);
}

static size_t totals_bytes(const strake_segment_setup *setup) {
  return setup->job->scan.total.kind ? STRAKE_OFFSET_BATCH * setup->scan->size : 0;
}

static size_t tile_bytes(const strake_segment_setup *setup, const strake_tile_pass *pass) {
  return strake_aligned(sizeof(segment_tile)) + totals_bytes(setup) +
         strake_headed_tree_bytes(setup->scan, pass);
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const strake_segment_setup *setup = pass->setup;
  segment_tile *tile = workspace;
  tile->pass = pass;
  tile->setup = setup;
  tile->totals = (char *)workspace + strake_aligned(sizeof *tile);
  strake_headed_tree_start(&tile->tree, setup->scan, pass, tile->totals + totals_bytes(setup));
}

static void find_heads(segment_tile *tile, size_t count) {
  const strake_segment_setup *setup = tile->setup;
  if (setup->job->keys.kind) {
    strake_find_heads(&setup->finder, tile->first, count, tile->tree.heads);
    return;
  }
  tile->offsets = strake_find_offsets(setup->scan, setup->job, tile->first, count);
  if (strake_heads_from_offsets(&tile->offsets, tile->tree.heads))
    atomic_store_explicit(setup->has_empty_runs, true, memory_order_relaxed);
  if (tile->first <= setup->begin) memset(tile->tree.heads, 1, tile->skipped + 1);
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
      strake_scan_read(scan, first + tile->skipped, count - tile->skipped, tile->tree.stage + at);
  strake_headed_tree_up(&tile->tree, items - at, count, tile->skipped);
  return tile->tree.total;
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
  const size_t size = scan->size, count = tile->tree.levels[0].count;
  strake_headed_tree_set_ends(&tile->tree, stack, tile->first == tile->pass->first, count);
  const bool is_reduction = strake_scan_is_reduction(job);
  strake_headed_tree_down(&tile->tree,
                          is_reduction ? tile->offsets.end - tile->offsets.first : count);
  if (job->total.kind) strake_store_segment_totals(&tile->offsets, &tile->tree, tile->totals);
  if (is_reduction) return;
  if (job->exclusive) restart_at_heads(tile->tree.stage, tile->tree.levels[0], scan);
  strake_scan_write(scan, tile->first + tile->skipped, count - tile->skipped,
                    tile->tree.stage + (tile->skipped + !job->exclusive) * size,
                    tile->pass->stream);
}

strake_tile_pass strake_segment_pass(const strake_segment_setup *setup, strake_cpu_plan *plan) {
  static const strake_tile_steps steps = {start, load, finish};
  strake_tile_pass pass = {.steps = &steps,
                           .setup = setup,
                           .first = setup->begin,
                           .end = setup->job->scan.n,
                           .total_size = total_size(setup->scan)};
  strake_tile_pass_fit(&pass, plan, setup->scan->size);
  pass.tile_bytes = tile_bytes(setup, &pass);
  return pass;
}
