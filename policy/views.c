#include <strake/view.h>

strake_view strake_array(strake_type type, const void *data) {
  return (strake_view){(void *)data, (int64_t)strake_type_size(type), type, STRAKE_VIEW_ARRAY};
}

strake_view strake_strided(strake_type type, const void *data, int64_t stride) {
  return (strake_view){(void *)data, stride, type, STRAKE_VIEW_STRIDED};
}

strake_view strake_value(strake_type type, const void *value) {
  return (strake_view){(void *)value, 0, type, STRAKE_VIEW_VALUE};
}

strake_view strake_result(strake_type type, void *value) {
  return (strake_view){value, 0, type, STRAKE_VIEW_RESULT};
}

strake_view strake_index(void) { return (strake_view){NULL, 0, STRAKE_U64, STRAKE_VIEW_INDEX}; }

strake_view strake_segment(void) { return (strake_view){NULL, 0, STRAKE_U64, STRAKE_VIEW_SEGMENT}; }

strake_view strake_position(void) {
  return (strake_view){NULL, 0, STRAKE_U64, STRAKE_VIEW_POSITION};
}

strake_view strake_pointer(strake_type type, const void *data) {
  return (strake_view){(void *)data, 0, type, STRAKE_VIEW_POINTER};
}

strake_view strake_discard(void) { return (strake_view){.kind = STRAKE_VIEW_DISCARD}; }
