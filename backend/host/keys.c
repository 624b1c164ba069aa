#include "backend/host/keys.h"

#include <string.h>

#include "policy/types.h"

/* The compiler makes vector loops for arrays. */
#define DEFINE_LOOP(bits)                                                                      \
  static inline void mark_##bits##_by(const char *restrict key, int64_t stride, int64_t count, \
                                      bool is_real, uint8_t *restrict heads) {                 \
    for (int64_t i = 0; i < count; i++) {                                                      \
      uint##bits##_t earlier, later;                                                           \
      memcpy(&earlier, key + (i - 1) * stride, sizeof earlier);                                \
      memcpy(&later, key + i * stride, sizeof later);                                          \
      const bool are_zeros = is_real & !((earlier | later) & UINT##bits##_MAX >> 1);           \
      heads[i] |= (earlier != later) & !are_zeros;                                             \
    }                                                                                          \
  }                                                                                            \
  static void mark_##bits(const char *key, int64_t stride, size_t count, bool is_real,         \
                          uint8_t *heads) {                                                    \
    if (stride != (bits) / 8)                                                                  \
      mark_##bits##_by(key, stride, (int64_t)count, is_real, heads);                           \
    else if (is_real)                                                                          \
      mark_##bits##_by(key, (bits) / 8, (int64_t)count, true, heads);                          \
    else                                                                                       \
      mark_##bits##_by(key, (bits) / 8, (int64_t)count, false, heads);                         \
  }
DEFINE_LOOP(8)
DEFINE_LOOP(16)
DEFINE_LOOP(32)
DEFINE_LOOP(64)

static void mark_changes(strake_view keys, size_t first, size_t count, uint8_t *heads) {
  const size_t size = strake_type_size(keys.type);
  const bool is_real = strake_type_is_builtin(keys.type) && !strake_type_is_integer(keys.type);
  const char *key = strake_view_item(keys, first);
  switch (size) {
    case 1: mark_8(key, keys.stride, count, is_real, heads); break;
    case 2: mark_16(key, keys.stride, count, is_real, heads); break;
    case 4: mark_32(key, keys.stride, count, is_real, heads); break;
    case 8: mark_64(key, keys.stride, count, is_real, heads); break;
    default:
      for (int64_t i = 0; i < (int64_t)count; i++)
        heads[i] |= memcmp(key + (i - 1) * keys.stride, key + i * keys.stride, size) != 0;
  }
}

void strake_mark_heads(const strake_view *keys, size_t key_count, size_t first, size_t count,
                       uint8_t *heads) {
  if (count == 0) return;
  const size_t skipped = first == 0;
  memset(heads, 0, count);
  heads[0] = (uint8_t)skipped;
  for (size_t k = 0; k < key_count; k++) {
    if (keys[k].kind == STRAKE_VIEW_INDEX)
      memset(heads, 1, count);
    else
      mark_changes(keys[k], first + skipped, count - skipped, heads + skipped);
  }
}
