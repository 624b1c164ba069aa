/* Quickselect and quicksort. No two items are equal. */
#include "backend/host/best_items.h"

enum { FEW_TO_PARTITION = 8 };

static void swap(strake_ranked *a, strake_ranked *b) {
  const strake_ranked first = *a;
  *a = *b;
  *b = first;
}

/* Returns where the pivot ends up. It is picked by a hash, so that no plain order is slow. */
static size_t partition(strake_ranked *items, size_t count) {
  const uint64_t hash = (items[0].position + count) * 0x9E3779B97F4A7C15 >> 32;
  swap(&items[hash * count >> 32], &items[count - 1]);
  const strake_ranked pivot = items[count - 1];
  size_t better = 0;
  for (size_t i = 0; i + 1 < count; i++) {
    const bool is_better = strake_is_better(items[i], pivot);
    swap(&items[i], &items[better]);
    better += is_better;
  }
  swap(&items[better], &items[count - 1]);
  return better;
}

static void sort(strake_ranked *items, size_t count) {
  while (count > FEW_TO_PARTITION) {
    const size_t left = partition(items, count), right = count - left - 1;
    /* Recursing into the smaller part bounds the stack. */
    sort(left < right ? items : items + left + 1, left < right ? left : right);
    if (left < right) items += left + 1;
    count = left < right ? right : left;
  }
  for (size_t i = 1; i < count; i++) strake_insert_ranked(items, i, items[i]);
}

void strake_select_ranked(strake_ranked *items, size_t count, size_t nth) {
  for (size_t first = 0, end = count; end - first > 1;) {
    const size_t pivot = first + partition(items + first, end - first);
    if (pivot == nth) break;
    if (pivot < nth)
      first = pivot + 1;
    else
      end = pivot;
  }
}

void strake_best_prune(strake_best_items *best) {
  if (best->count <= best->k) return;
  strake_select_ranked(best->items, best->count, best->k - 1);
  best->count = best->k;
  best->bound = best->items[best->k - 1];
}

void strake_best_sort(strake_best_items *best, bool by_position) {
  strake_best_prune(best);
  for (size_t i = 0; by_position && i < best->count; i++) best->items[i].rank = 0;
  if (by_position || best->k > STRAKE_FEW_BEST) sort(best->items, best->count);
}
