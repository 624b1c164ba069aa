#include "backend/cpu/scan/keys.h"

#include <string.h>

#include "backend/cpu/vector/by_size.h"
#include "backend/cpu/vector/loops.h"
#include "policy/types.h"

/* Unlike memcmp, these comparisons vectorise. */
STRAKE_INLINE bool differs(const char *a, const char *b, size_t size) {
  typedef uint16_t __attribute__((may_alias, aligned(1))) any_u16;
  typedef uint32_t __attribute__((may_alias, aligned(1))) any_u32;
  typedef uint64_t __attribute__((may_alias, aligned(1))) any_u64;
  switch (size) {
    case 1: return *a != *b;
    case 2: return *(const any_u16 *)a != *(const any_u16 *)b;
    case 4: return *(const any_u32 *)a != *(const any_u32 *)b;
    case 8: return *(const any_u64 *)a != *(const any_u64 *)b;
    default: return memcmp(a, b, size) != 0;
  }
}

STRAKE_INLINE void compare_strided(const char *keys, int64_t stride, size_t count,
                                   uint8_t *restrict heads, size_t size) {
  for (int64_t i = 0; i < (int64_t)count; i++)
    heads[i] = differs(keys + i * stride, keys + (i + 1) * stride, size);
}

STRAKE_INLINE void compare_neighbours(const char *keys, int64_t stride, size_t count,
                                      uint8_t *heads, size_t size) {
  if (stride == (int64_t)size)
    compare_strided(keys, (int64_t)size, count, heads, size);
  else
    compare_strided(keys, stride, count, heads, size);
}

void strake_heads_from_keys(strake_view keys, size_t first, size_t count, uint8_t *heads) {
  const size_t size = strake_type_size(keys.type), known = first == 0;
  heads[0] = 1;
  STRAKE_BY_SIZE(size, compare_neighbours, strake_view_item(keys, first + known - 1), keys.stride,
                 count - known, heads + known)
}
