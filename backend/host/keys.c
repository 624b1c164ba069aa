#include "backend/host/keys.h"

#include <string.h>

#include "policy/types.h"

/* `zero_bits` are those that a zero lacks. The compiler makes a vector loop for arrays. */
#define DEFINE_LOOP(bits)                                                                      \
  static inline void mark_##bits##_by(const char *restrict key, int64_t stride, int64_t count, \
                                      uint##bits##_t zero_bits, uint8_t *restrict heads) {     \
    for (int64_t i = 0; i < count; i++) {                                                      \
      uint##bits##_t earlier, later;                                                           \
      memcpy(&earlier, key + (i - 1) * stride, sizeof earlier);                                \
      memcpy(&later, key + i * stride, sizeof later);                                          \
      heads[i] |= (earlier != later) & (((earlier | later) & zero_bits) != 0);                 \
    }                                                                                          \
  }                                                                                            \
  static void mark_##bits(const char *key, int64_t stride, size_t count, bool is_real,         \
                          uint8_t *heads) {                                                    \
    const uint##bits##_t zero_bits = UINT##bits##_MAX >> is_real;                              \
    if (stride == sizeof zero_bits)                                                            \
      mark_##bits##_by(key, sizeof zero_bits, (int64_t)count, zero_bits, heads);               \
    else                                                                                       \
      mark_##bits##_by(key, stride, (int64_t)count, zero_bits, heads);                         \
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
