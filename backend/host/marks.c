#include "backend/host/marks.h"

#include <string.h>

#include "backend/host/keys.h"
#include "policy/types.h"

/* A real's sign alone does not make it non-zero. The compiler makes a vector loop for arrays. */
#define DEFINE_LOOP(bits)                                                                        \
  static inline void mark_##bits##_by(const char *restrict flags, int64_t stride, int64_t count, \
                                      uint##bits##_t magnitude, uint8_t *restrict marks) {       \
    for (int64_t i = 0; i < count; i++) {                                                        \
      uint##bits##_t flag;                                                                       \
      memcpy(&flag, flags + i * stride, sizeof flag);                                            \
      marks[i] = (flag & magnitude) != 0;                                                        \
    }                                                                                            \
  }                                                                                              \
  static void mark_##bits(strake_view flags, size_t first, size_t count, uint8_t *marks) {       \
    const uint##bits##_t magnitude = UINT##bits##_MAX >> !strake_type_is_integer(flags.type);    \
    const char *flag = strake_view_item(flags, first);                                           \
    if (flags.stride == sizeof magnitude)                                                        \
      mark_##bits##_by(flag, sizeof magnitude, (int64_t)count, magnitude, marks);                \
    else                                                                                         \
      mark_##bits##_by(flag, flags.stride, (int64_t)count, magnitude, marks);                    \
  }
DEFINE_LOOP(8)
DEFINE_LOOP(16)
DEFINE_LOOP(32)
DEFINE_LOOP(64)

static void mark_nonzero(strake_view flags, size_t first, size_t count, uint8_t *marks) {
  if (flags.kind == STRAKE_VIEW_INDEX) {
    for (size_t i = 0; i < count; i++) marks[i] = first + i != 0;
    return;
  }
  switch (strake_type_size(flags.type)) {
    case 1: mark_8(flags, first, count, marks); break;
    case 2: mark_16(flags, first, count, marks); break;
    case 4: mark_32(flags, first, count, marks); break;
    default: mark_64(flags, first, count, marks);
  }
}

void strake_mark_kept(const strake_select_job *job, size_t first, size_t count, uint8_t *marks) {
  if (job->keys)
    strake_mark_heads(job->items.in, job->keys, first, count, marks);
  else
    mark_nonzero(job->items.in[job->items.inputs - 1], first, count, marks);
}
