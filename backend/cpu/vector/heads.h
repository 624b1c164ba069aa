/* The loop that finds segments' heads, where wide vectors gain. */
#include "backend/cpu/vector/loops.h"
#include "policy/types.h"

#define MARK_CHANGES(T)                 \
  for (size_t i = from; i < count; i++) \
  heads[i] = ((const T *)key)[i] != ((const T *)key)[(ptrdiff_t)i - 1]

static void mark_integer_heads(const strake_view *keys, size_t key_count, size_t first,
                               size_t count, uint8_t *restrict heads) {
  (void)key_count;
  const char *key = strake_view_item(*keys, first);
  const size_t from = first == 0;
  if (from) heads[0] = 1;
  switch (keys->stride) {
    case 1: MARK_CHANGES(uint8_t); break;
    case 2: MARK_CHANGES(uint16_t); break;
    case 4: MARK_CHANGES(uint32_t); break;
    default: MARK_CHANGES(uint64_t);
  }
}
