/* Keeps the best k of the items that it is offered, in any order. */
#ifndef STRAKE_HOST_BEST_ITEMS_H
#define STRAKE_HOST_BEST_ITEMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The lesser rank is better, and then the lesser position. */
typedef struct strake_ranked {
  uint64_t rank, position;
} strake_ranked;

typedef struct strake_best_items {
  size_t k, count;
  strake_ranked bound; /* only a better item can be among the best */
  strake_ranked *items;
} strake_best_items;

/* Up to this k the items stay sorted. Above it they pile up, and are pruned when room runs out. */
enum { STRAKE_FEW_BEST = 16 };

static inline size_t strake_best_room(size_t k) { return 2 * k; }

/* `room` holds strake_best_room(k) items. */
static inline strake_best_items strake_no_best_items(size_t k, strake_ranked *room) {
  return (strake_best_items){k, 0, {UINT64_MAX, UINT64_MAX}, room};
}

static inline bool strake_is_better(strake_ranked a, strake_ranked b) {
  return (a.rank < b.rank) | ((a.rank == b.rank) & (a.position < b.position));
}

/* Puts an item in its place among `count` sorted ones. */
static inline void strake_insert_ranked(strake_ranked *items, size_t count, strake_ranked item) {
  for (; count && strake_is_better(item, items[count - 1]); count--)
    items[count] = items[count - 1];
  items[count] = item;
}

/* Gives items[nth] its place in the order, with the better ones before it. */
void strake_select_ranked(strake_ranked *items, size_t count, size_t nth);

/* Leaves at most k items. */
void strake_best_prune(strake_best_items *best);

static inline void strake_best_offer(strake_best_items *best, strake_ranked item) {
  if (!strake_is_better(item, best->bound)) return;
  if (best->k > STRAKE_FEW_BEST) {
    best->items[best->count++] = item;
    if (best->count == strake_best_room(best->k)) strake_best_prune(best);
    return;
  }
  best->count += best->count < best->k;
  strake_insert_ranked(best->items, best->count - 1, item);
  if (best->count == best->k) best->bound = best->items[best->k - 1];
}

/* Prunes and sorts the items. No more may be offered. */
void strake_best_sort(strake_best_items *best, bool by_position);

#endif
