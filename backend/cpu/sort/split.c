#include "backend/cpu/sort/split.h"

#include "backend/cpu/sort/leaf.h"
#include "backend/cpu/sort/pieces.h"
#include "backend/cpu/sort/sample.h"
#include "policy/arithmetic.h"

enum {
  BUCKET_BYTES = 16 << 10, /* so that it is sorted in the first-level cache */
  BUCKETS_PER_THREAD = 8
};

typedef struct split {
  const strake_sorter *sorter;
  strake_sort_team team;
  const strake_bucket_map *map;
  size_t first;
  strake_items given; /* these three start at the range */
  strake_pieces pieces;
  strake_items sorted;
  strake_range_list *unsorted;
  bool *is_large; /* for each bucket: it is left for several threads to gather */
} split;

strake_split_shape strake_shape_split(const strake_sorter *sorter, size_t count, size_t threads) {
  const size_t most_pieces = count / sorter->items_per_piece;
  const size_t even = strake_round_up(strake_divide_up(count, sorter->tile_items), threads);
  const size_t tiles = strake_min(even, most_pieces / STRAKE_MIN_PIECES);
  const size_t wanted = strake_max(count * strake_item_size(&sorter->kind) / BUCKET_BYTES,
                                   BUCKETS_PER_THREAD * threads);
  const size_t room =
      strake_min(most_pieces / tiles - 1, sorter->workspace_bytes / STRAKE_BYTES_PER_SAMPLE);
  const size_t buckets = strake_min(strake_min(2 * wanted - 1, room), STRAKE_MAX_BUCKETS);
  return (strake_split_shape){tiles, strake_bit_width(buckets) - 1};
}

static void deal_tiles(const void *context, size_t member, size_t first, size_t count) {
  const split *self = context;
  char *workspace = strake_workspace_of(self->sorter, self->team, member);
  for (size_t tile = first; tile < first + count; tile++)
    strake_deal_tile(&self->pieces, tile, self->given, self->map, workspace,
                     self->sorter->stages_tiles);
  strake_end_streaming();
}

/* The next round may use the spare items, which other buckets are still reading in this one. */
static void put_off(const split *self, strake_sort_range bucket) {
  const size_t place = atomic_fetch_add_explicit(&self->unsorted->count, 1, memory_order_relaxed);
  self->unsorted->ranges[place] = (strake_sort_range){self->first + bucket.first, bucket.count};
}

/* With room for it twice, a streamed bucket is sorted wholly in the workspace. Its place is then
 * never read. */
static void sort_bucket(const split *self, size_t bucket, strake_items place, size_t count,
                        char *workspace) {
  const strake_sorter *sorter = self->sorter;
  const strake_item_kind *kind = &sorter->kind;
  const bool is_staged = sorter->plan->stream && 2 * count <= sorter->workspace_items;
  const strake_items spare = strake_items_at(kind, workspace, is_staged ? 2 * count : count);
  const strake_items items = is_staged ? strake_items_from(kind, spare, count) : place;
  strake_gather(&self->pieces, bucket, (strake_sort_range){0, self->pieces.tiles}, items, false);
  strake_sort_leaf(kind, items, count, spare);
  if (is_staged) strake_write_items(kind, place, items, count, true);
}

static void finish_bucket(const split *self, size_t bucket, char *workspace) {
  const strake_sorter *sorter = self->sorter;
  const strake_sort_range range = strake_measure_bucket(&self->pieces, bucket, self->pieces.tiles);
  const strake_items place = strake_items_from(&sorter->kind, self->sorted, range.first);
  if (range.count <= sorter->workspace_items) {
    if (range.count) sort_bucket(self, bucket, place, range.count, workspace);
  } else if (self->team.threads > 1 && strake_threads_for(sorter, range.count) > 1) {
    self->is_large[bucket] = true;
  } else if (!strake_gather_and_check(&self->pieces, bucket, place, sorter->plan->stream)) {
    put_off(self, range);
  }
}

static void finish_buckets(const void *context, size_t member, size_t first, size_t count) {
  const split *self = context;
  for (size_t bucket = first; bucket < first + count; bucket++)
    finish_bucket(self, bucket, strake_workspace_of(self->sorter, self->team, member));
  strake_end_streaming();
}

/* Each part is one thread's share of the tiles. */
static void gather_large_buckets(const void *context, size_t member, size_t part, size_t parts) {
  (void)member;
  const split *self = context;
  const strake_pieces *pieces = &self->pieces;
  const size_t first = part * pieces->tiles / self->team.threads;
  const size_t end = (part + parts) * pieces->tiles / self->team.threads;
  for (size_t bucket = 0; bucket < pieces->buckets; bucket++) {
    if (!self->is_large[bucket]) continue;
    const strake_sort_range before = strake_measure_bucket(pieces, bucket, first);
    strake_gather(pieces, bucket, (strake_sort_range){first, end - first},
                  strake_items_from(pieces->kind, self->sorted, before.first + before.count),
                  self->sorter->plan->stream);
    if (part == 0) put_off(self, strake_measure_bucket(pieces, bucket, pieces->tiles));
  }
  strake_end_streaming();
}

void strake_split(const strake_sorter *sorter, strake_sort_team team, strake_items given,
                  strake_sort_range range, size_t tiles, const strake_bucket_map *map,
                  strake_range_list *unsorted) {
  const strake_item_kind *kind = &sorter->kind;
  const strake_pieces pieces = {.kind = kind,
                                .tiles = tiles,
                                .tile_length = range.count / tiles,
                                .long_tiles = range.count % tiles,
                                .buckets = (size_t)1 << map->bits,
                                .items = strake_items_from(kind, sorter->spare, range.first),
                                .starts = sorter->pieces + range.first / sorter->items_per_piece};
  bool is_large[STRAKE_MAX_BUCKETS] = {false};
  const split self = {.sorter = sorter,
                      .team = team,
                      .map = map,
                      .first = range.first,
                      .given = given,
                      .pieces = pieces,
                      .sorted = strake_items_from(kind, sorter->sorted, range.first),
                      .unsorted = unsorted,
                      .is_large = is_large};
  strake_for_each(team, tiles, deal_tiles, &self);
  strake_for_each(team, pieces.buckets, finish_buckets, &self);
  if (memchr(is_large, true, pieces.buckets))
    strake_for_each(team, team.threads, gather_large_buckets, &self);
}
