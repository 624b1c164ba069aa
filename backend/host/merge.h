/* A merge or a set operation, tile by tile, for seq and cpu. */
#ifndef STRAKE_HOST_MERGE_H
#define STRAKE_HOST_MERGE_H

#include "backend/host/order.h"

typedef struct strake_host_merge {
  const strake_merge_job *job;
  strake_host_order order;
  unsigned keeps;
  strake_merge_loop *loop;
  /* Optional: copies to memory that will not be read again soon. */
  void (*stream_copy)(char *to, const char *from, size_t bytes);
} strake_host_merge;

/* A tile's items that are kept. */
typedef struct strake_kept_items {
  strake_merge_tile tile;
  uint64_t count;
  uint32_t *entries; /* the caller's room, for one more than the items in a tile */
} strake_kept_items;

/* Compiles only a `less`. */
strake_status strake_merge_prepare(const strake_policy *policy, const strake_merge_job *job,
                                   strake_host_merge *merge);

/* For the tile that has `count` items of both arrays together, from item `first` on. */
void strake_merge_list(const strake_host_merge *merge, size_t first, size_t count,
                       strake_kept_items *kept);

/* Stores them from item `place` of the outputs, as far as there is room. */
void strake_merge_store(const strake_host_merge *merge, const strake_kept_items *kept,
                        size_t place);

void strake_merge_store_count(const strake_merge_job *job, uint64_t kept);

#endif
