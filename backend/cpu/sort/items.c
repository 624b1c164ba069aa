#include "backend/cpu/sort/items.h"

#include "policy/arithmetic.h"

/* The processor's own prefetch stops at the end of each page. */
enum { BYTES_AHEAD = 4 << 10 };

bool strake_is_sorted(const strake_item_kind *kind, const char *keys, size_t count) {
  const size_t size = kind->order.key_size;
  uint8_t flags[STRAKE_SORT_BATCH];
  for (size_t done = 0; done + 1 < count; done += STRAKE_SORT_BATCH) {
    if (done * size + BYTES_AHEAD < count * size)
      strake_prefetch_lines(keys + done * size + BYTES_AHEAD, STRAKE_SORT_BATCH * size);
    if (kind->loops->sort.descents(&kind->order, keys + done * size,
                                   strake_min(STRAKE_SORT_BATCH, count - 1 - done), flags))
      return false;
  }
  return true;
}
