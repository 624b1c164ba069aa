/* Keys and their values, in a column each. */
#ifndef STRAKE_CPU_SORT_ITEMS_H
#define STRAKE_CPU_SORT_ITEMS_H

#include "backend/cpu/vector/loops.h"

enum { STRAKE_MAX_MOVED_VALUE = 16 }; /* bytes */

typedef struct strake_item_kind {
  const strake_cpu_loops *loops;
  strake_sort_order order;
  size_t value_size; /* up to STRAKE_MAX_MOVED_VALUE */
} strake_item_kind;

/* Without values, `values` is still an address. */
typedef struct strake_items {
  char *keys;
  char *values;
} strake_items;

static inline size_t strake_item_size(const strake_item_kind *kind) {
  return kind->order.key_size + kind->value_size;
}

static inline strake_items strake_items_from(const strake_item_kind *kind, strake_items items,
                                             size_t first) {
  return (strake_items){items.keys + first * kind->order.key_size,
                        items.values + first * kind->value_size};
}

/* Lays out `count` items at `memory`. */
static inline strake_items strake_items_at(const strake_item_kind *kind, char *memory,
                                           size_t count) {
  return (strake_items){memory, memory + count * kind->order.key_size};
}

/* Each column of `to` is that of `from`, or is apart from it. */
static inline void strake_copy_items(const strake_item_kind *kind, strake_items to,
                                     strake_items from, size_t count) {
  if (to.keys != from.keys) memcpy(to.keys, from.keys, count * kind->order.key_size);
  if (kind->value_size && to.values != from.values)
    memcpy(to.values, from.values, count * kind->value_size);
}

/* To columns that are apart from `from`. */
static inline void strake_write_items(const strake_item_kind *kind, strake_items to,
                                      strake_items from, size_t count, bool stream) {
  if (!stream) {
    strake_copy_items(kind, to, from, count);
    return;
  }
  kind->loops->stream_copy(to.keys, from.keys, count * kind->order.key_size);
  if (kind->value_size) kind->loops->stream_copy(to.values, from.values, count * kind->value_size);
}

/* Into the second-level cache. */
STRAKE_INLINE void strake_prefetch_lines(const char *first, size_t bytes) {
  for (size_t at = 0; at < bytes; at += STRAKE_LINE) __builtin_prefetch(first + at, 0, 2);
}

STRAKE_INLINE void strake_prefetch_items(const strake_item_kind *kind, strake_items items,
                                         size_t count) {
  strake_prefetch_lines(items.keys, count * kind->order.key_size);
  strake_prefetch_lines(items.values, count * kind->value_size);
}

/* A line that is prefetched only to be read stays in other cores' caches, and a store to it then
 * waits for them. Compilers use this instruction only when told the processor, but those that lack
 * it skip it. */
STRAKE_INLINE void strake_claim_lines(const char *first, size_t bytes) {
  for (size_t at = 0; at < bytes; at += STRAKE_LINE) {
#if defined(__x86_64__)
    __asm__ volatile("prefetchw (%0)" : : "r"(first + at));
#else
    __builtin_prefetch(first + at, 1);
#endif
  }
}

/* For items that this thread will soon write. */
STRAKE_INLINE void strake_claim_items(const strake_item_kind *kind, strake_items items,
                                      size_t count) {
  strake_claim_lines(items.keys, count * kind->order.key_size);
  strake_claim_lines(items.values, count * kind->value_size);
}

/* Whether no key ranks below the one before. */
bool strake_is_sorted(const strake_item_kind *kind, const char *keys, size_t count);

#endif
