#include "backend/cpu/sort/pieces.h"

#include "backend/cpu/sort/digits.h"
#include "policy/arithmetic.h"

enum {
  KEYS_AHEAD = 1024,
  PREFETCHED_TOGETHER = 32, /* items: many more would stall the core until they came */
  PIECES_AHEAD = 8,
  PREFETCHED_BYTES = 1 << 10 /* of a piece: the processor follows a longer one by itself */
};

typedef struct piece {
  strake_items items;
  size_t count;
} piece;

static size_t tile_start(const strake_pieces *self, size_t tile) {
  return tile * self->tile_length + strake_min(tile, self->long_tiles);
}

static uint32_t *starts_in(const strake_pieces *self, size_t tile) {
  return self->starts + tile * (self->buckets + 1);
}

static piece piece_of(const strake_pieces *self, size_t tile, size_t bucket) {
  const uint32_t *start = starts_in(self, tile) + bucket;
  return (piece){strake_items_from(self->kind, self->items, tile_start(self, tile) + start[0]),
                 start[1] - start[0]};
}

/* The counting hides the wait for later keys, and for all that the scatter will touch. */
static void count_buckets(const strake_item_kind *kind, strake_items to, strake_items from,
                          size_t count, const strake_bucket_map *map, uint16_t *buckets,
                          uint32_t *counts, bool stage) {
  for (size_t done = 0; done < count; done += STRAKE_SORT_BATCH) {
    const size_t end = strake_min(done + STRAKE_SORT_BATCH, count);
    kind->loops->sort.buckets(&kind->order, strake_items_from(kind, from, done).keys, end - done,
                              map, buckets + done);
    for (size_t at = done; at < end; at += PREFETCHED_TOGETHER) {
      const strake_items ahead = {
          strake_items_from(kind, from, strake_min(at + KEYS_AHEAD, count)).keys,
          strake_items_from(kind, from, at).values};
      strake_prefetch_items(kind, ahead, PREFETCHED_TOGETHER);
      if (!stage) strake_claim_items(kind, strake_items_from(kind, to, at), PREFETCHED_TOGETHER);
      strake_count_digits(buckets + at, strake_min(PREFETCHED_TOGETHER, end - at), counts);
    }
  }
}

void strake_deal_tile(const strake_pieces *pieces, size_t tile, strake_items given,
                      const strake_bucket_map *map, char *workspace, bool stage) {
  const strake_item_kind *kind = pieces->kind;
  const size_t first = tile_start(pieces, tile), count = tile_start(pieces, tile + 1) - first;
  const strake_items from = strake_items_from(kind, given, first);
  const strake_items to = strake_items_from(kind, pieces->items, first);
  const strake_items dealt = stage ? strake_items_at(kind, workspace, count) : to;
  uint16_t *buckets =
      (uint16_t *)workspace + (stage ? strake_divide_up(count * strake_item_size(kind), 2) : 0);
  /* The scatter moves each place on to its piece's end, which is the next one's start. */
  uint32_t *starts = starts_in(pieces, tile), *places = starts + 1;
  memset(starts, 0, (pieces->buckets + 1) * sizeof *starts);
  count_buckets(kind, to, from, count, map, buckets, places, stage);
  strake_assign_places(places, pieces->buckets);
  strake_scatter(kind, dealt, from, count, buckets, places, true);
  if (stage) strake_write_items(kind, to, dealt, count, true);
}

strake_sort_range strake_measure_bucket(const strake_pieces *pieces, size_t bucket, size_t end) {
  strake_sort_range range = {0, 0};
  for (size_t tile = 0; tile < pieces->tiles; tile++) {
    const uint32_t *start = starts_in(pieces, tile) + bucket;
    range.first += start[0];
    range.count += tile < end ? start[1] - start[0] : 0;
  }
  return range;
}

/* Each piece is checked as it passes through the cache, until one is out of order. */
static bool gather(const strake_pieces *self, size_t bucket, strake_sort_range tiles,
                   strake_items to, bool stream, bool is_sorted) {
  const strake_item_kind *kind = self->kind;
  const size_t end = tiles.first + tiles.count;
  const size_t most_prefetched = PREFETCHED_BYTES / strake_item_size(kind);
  const size_t line_items = STRAKE_LINE / kind->order.key_size; /* a piece starts within a line */
  uint64_t last = 0;
  for (size_t tile = tiles.first, ahead = tile; tile < end; tile++) {
    for (; ahead < strake_min(tile + PIECES_AHEAD, end); ahead++) {
      const piece later = piece_of(self, ahead, bucket);
      strake_prefetch_items(kind, later.items,
                            strake_min(later.count + line_items, most_prefetched));
    }
    const piece next = piece_of(self, tile, bucket);
    if (next.count == 0) continue;
    strake_write_items(kind, to, next.items, next.count, stream);
    to = strake_items_from(kind, to, next.count);
    if (!is_sorted) continue;
    is_sorted = last <= strake_rank_64(kind->order, next.items.keys, 0) &&
                strake_is_sorted(kind, next.items.keys, next.count);
    last = strake_rank_64(kind->order, next.items.keys, next.count - 1);
  }
  return is_sorted;
}

void strake_gather(const strake_pieces *pieces, size_t bucket, strake_sort_range tiles,
                   strake_items to, bool stream) {
  gather(pieces, bucket, tiles, to, stream, false);
}

bool strake_gather_and_check(const strake_pieces *pieces, size_t bucket, strake_items to,
                             bool stream) {
  return gather(pieces, bucket, (strake_sort_range){0, pieces->tiles}, to, stream, true);
}
