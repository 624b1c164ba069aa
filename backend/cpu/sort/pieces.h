/* A range that is cut into tiles. Each tile is dealt into its own place in the spare items, as one
 * piece for each bucket. */
#ifndef STRAKE_CPU_SORT_PIECES_H
#define STRAKE_CPU_SORT_PIECES_H

#include "backend/cpu/sort/sorter.h"

typedef struct strake_pieces {
  const strake_item_kind *kind;
  size_t tiles;
  size_t tile_length;
  size_t long_tiles; /* the first so many have one item more */
  size_t buckets;
  strake_items items;
  uint32_t *starts; /* for each tile, where each piece starts in it, and where the last ends */
} strake_pieces;

/* The workspace has room for a uint16_t for each item, and with `stage` for the items too. */
void strake_deal_tile(const strake_pieces *pieces, size_t tile, strake_items given,
                      const strake_bucket_map *map, char *workspace, bool stage);

/* Where the bucket starts in the sorted range, and its length in the tiles before `end`. */
strake_sort_range strake_measure_bucket(const strake_pieces *pieces, size_t bucket, size_t end);

/* Copies the bucket's pieces from some tiles, end to end. */
void strake_gather(const strake_pieces *pieces, size_t bucket, strake_sort_range tiles,
                   strake_items to, bool stream);

/* The same for all tiles, and returns whether the keys were already in order. */
bool strake_gather_and_check(const strake_pieces *pieces, size_t bucket, strake_items to,
                             bool stream);

#endif
