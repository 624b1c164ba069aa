#include "backend/cpu/sort/leaf.h"

#include "backend/cpu/sort/passes.h"
#include "backend/cpu/vector/by_size.h"
#include "policy/arithmetic.h"

enum { LONGEST_INSERTION = 24 };

typedef struct leaf {
  strake_item_kind kind;
  strake_items items;
  size_t count;
  strake_rank_window window; /* by which the items are already sorted */
  strake_items spare;
} leaf;

/* Moves item `from` back to `to`. So few move that a call to memmove would cost more. */
STRAKE_INLINE void rotate(char *column, size_t to, size_t from, size_t size) {
  char held[STRAKE_MAX_MOVED_VALUE];
  memcpy(held, column + from * size, size);
  for (size_t i = from; i > to; i--) {
    memcpy(column + i * size, column + (i - 1) * size, size);
    STRAKE_KEEP_SCALAR;
  }
  memcpy(column + to * size, held, size);
}

static uint64_t window_at(const leaf *self, size_t i) {
  const uint64_t rank = strake_rank_64(self->kind.order, self->items.keys, i);
  return (rank - self->window.low) >> self->window.shift;
}

/* Sorts all the items that tie with item i in the window, and returns where they end. */
static size_t sort_ties(const leaf *self, size_t i) {
  const uint64_t shared = window_at(self, i);
  size_t first = i, end = i + 1;
  while (first > 0 && window_at(self, first - 1) == shared) first--;
  while (end < self->count && window_at(self, end) == shared) end++;
  strake_sort_leaf(&self->kind, strake_items_from(&self->kind, self->items, first), end - first,
                   self->spare);
  return end;
}

/* The items before *next are sorted. Inserts those from there on, until one is already in place. */
STRAKE_INLINE void insert_with(strake_sort_order order, const leaf *self, size_t *next) {
  char *keys = self->items.keys;
  size_t i = *next;
  for (; i < self->count; i++) {
    const uint64_t rank = strake_rank_64(order, keys, i);
    if (strake_rank_64(order, keys, i - 1) <= rank) break;
    if (i > LONGEST_INSERTION && strake_rank_64(order, keys, i - 1 - LONGEST_INSERTION) > rank) {
      *next = sort_ties(self, i);
      return;
    }
    size_t place = i - 1;
    while (place > 0 && strake_rank_64(order, keys, place - 1) > rank) place--;
    rotate(keys, place, i, order.key_size);
    if (self->kind.value_size)
      STRAKE_BY_SIZE(self->kind.value_size, rotate, self->items.values, place, i)
  }
  *next = i;
}

static void insert_descents(const leaf *self) {
  const strake_sort_order *order = &self->kind.order;
  uint8_t flags[STRAKE_SORT_BATCH];
  for (size_t next = 1; next < self->count;) {
    const size_t first = next, end = strake_min(first + STRAKE_SORT_BATCH, self->count);
    self->kind.loops->sort.descents(order, self->items.keys + (first - 1) * order->key_size,
                                    end - first, flags);
    while (next < end) {
      const uint8_t *flag = memchr(flags + (next - first), 1, end - next);
      next = flag ? first + (size_t)(flag - flags) : end;
      if (flag) STRAKE_BY_KEY(order, insert_with, insert_with, self, &next)
    }
  }
}

void strake_sort_leaf(const strake_item_kind *kind, strake_items items, size_t count,
                      strake_items spare) {
  leaf self = {.kind = *kind, .items = items, .count = count, .spare = spare};
  if (count > LONGEST_INSERTION) {
    const strake_rank_bounds bounds = kind->loops->sort.bounds(&kind->order, items.keys, count);
    if (!bounds.differing) return;
    self.kind.order = strake_order_within(kind->order, bounds);
    self.window = strake_sort_by_high_bits(&self.kind, items, count, bounds, spare);
    if (self.window.shift == (unsigned)__builtin_ctzll(bounds.differing)) return;
  }
  insert_descents(&self);
}

STRAKE_INLINE void permute(char *column, const uint8_t *places, size_t count, size_t size) {
  char sorted[STRAKE_FEW_KEYS * STRAKE_MAX_MOVED_VALUE];
  for (size_t i = 0; i < count; i++) memcpy(sorted + places[i] * size, column + i * size, size);
  memcpy(column, sorted, count * size);
}

void strake_sort_few(const strake_item_kind *kind, strake_items items, size_t count) {
  uint8_t places[STRAKE_FEW_KEYS];
  kind->loops->sort.places(&kind->order, items.keys, count, places);
  STRAKE_BY_SIZE(kind->order.key_size, permute, items.keys, places, count)
  if (kind->value_size) STRAKE_BY_SIZE(kind->value_size, permute, items.values, places, count)
}
