#include "algorithms/keys.h"

#include "policy/error.h"
#include "policy/types.h"

strake_status strake_check_keys(const char *const *names, const strake_view *keys, size_t count,
                                const char *equal, const char *source) {
  if (count == 0) return STRAKE_INVALID("%s is not set", names[0]);
  size_t bytes = 0;
  for (size_t k = 0; k < count; k++) {
    bytes += strake_type_size(keys[k].type);
    if (bytes > STRAKE_MAX_KEY_BYTES)
      return STRAKE_UNSUPPORTED("%s: the keys of one item are past the limit of %d bytes", names[k],
                                STRAKE_MAX_KEY_BYTES);
  }
  return strake_check_function("equal", equal, source);
}

strake_status strake_check_moved(const char *from_name, strake_view from, const char *to_name,
                                 strake_view to, size_t n) {
  if (!to.kind) return STRAKE_OK;
  if (!from.kind) return STRAKE_INVALID("%s is set, but %s is not", to_name, from_name);
  if (!strake_view_in_memory(to)) return STRAKE_OK;
  if (from.kind == STRAKE_VIEW_INDEX) return strake_check_holds_index(to_name, to.type, n);
  STRAKE_TRY(strake_check_conversion(from_name, from, to_name, to.type));
  if (to.type == from.type) return STRAKE_OK;
  return STRAKE_INVALID("%s: its type, %s, is not that of %s, %s", to_name,
                        strake_type_name(to.type), from_name, strake_type_name(from.type));
}
