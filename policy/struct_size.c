#include "policy/struct_size.h"

#include <string.h>

#include "policy/error.h"

strake_status strake_read_struct(const char *name, const void *given, size_t size, void *known,
                                 size_t first_size, size_t known_size) {
  if (!given) return STRAKE_INVALID("%s is NULL", name);
  if (size < first_size)
    return STRAKE_INVALID("size: %zu is less than the %zu bytes of %s", size, first_size, name);
  if (size < known_size && size % sizeof(void *) != 0)
    return STRAKE_INVALID("size: %zu ends inside a field of %s", size, name);
  for (size_t at = known_size; at < size; at++)
    if (((const char *)given)[at] != 0)
      return STRAKE_UNSUPPORTED("%s: the field at byte %zu needs a newer Strake", name, at);
  if (size < known_size) memset((char *)known + size, 0, known_size - size);
  memcpy(known, given, size < known_size ? size : known_size);
  return STRAKE_OK;
}
