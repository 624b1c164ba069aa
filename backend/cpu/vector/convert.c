/* Gather, widen, convert, scatter. A batch takes only the stages that it needs, and stays in the
 * first-level cache between them. */
#include "backend/cpu/vector/convert.h"

#include <stdalign.h>
#include <string.h>

#include "backend/cpu/vector/by_size.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum { BATCH = 256 };

STRAKE_INLINE void move_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             size_t count, size_t size) {
  for (int64_t i = 0; i < (int64_t)count; i++)
    memmove(to + i * to_stride, from + i * from_stride, size);
}

void strake_cpu_move(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                     size_t count, size_t size) {
  if (to_stride == (int64_t)size && from_stride == to_stride)
    memmove(to, from, count * size);
  else
    STRAKE_BY_SIZE(size, move_each, to, to_stride, from, from_stride, count)
}

STRAKE_INLINE void pick_each(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             const uint32_t *places, size_t count, size_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < (int64_t)count; i++)
    memcpy(to + i * to_stride, from + places[i] * from_stride, size);
}

STRAKE_INLINE void number_each(char *to, int64_t to_stride, uint64_t first, const uint32_t *places,
                               size_t count, size_t size) {
  for (int64_t i = 0; i < (int64_t)count; i++)
    memcpy(to + i * to_stride, &(uint64_t){first + places[i]}, strake_min(size, sizeof first));
}

void strake_cpu_pick(strake_view to, size_t to_first, strake_view from, size_t from_first,
                     const uint32_t *places, size_t count) {
  char *first = strake_view_item(to, to_first);
  const size_t size = strake_type_size(to.type);
  if (from.kind == STRAKE_VIEW_INDEX)
    STRAKE_BY_SIZE(size, number_each, first, to.stride, from_first, places, count)
  else
    STRAKE_BY_SIZE(size, pick_each, first, to.stride, strake_view_item(from, from_first),
                   from.stride, places, count)
}

static const void *gather(strake_view from, size_t first, size_t count, uint64_t *batch) {
  if (from.kind == STRAKE_VIEW_ARRAY) return strake_view_item(from, first);
  const size_t size = strake_type_size(from.type);
  if (from.kind == STRAKE_VIEW_INDEX)
    for (size_t i = 0; i < count; i++) batch[i] = first + i;
  else
    strake_cpu_move((char *)batch, (int64_t)size, strake_view_item(from, first), from.stride, count,
                    size);
  return batch;
}

static void scatter(const strake_cpu_loops *loops, strake_view to, size_t first, const char *items,
                    size_t count, bool stream) {
  const size_t size = strake_type_size(to.type);
  char *place = strake_view_item(to, first);
  if (to.kind == STRAKE_VIEW_STRIDED)
    strake_cpu_move(place, to.stride, items, (int64_t)size, count, size);
  else if (stream && place != items)
    loops->stream_copy(place, items, count * size);
  else if (place != items)
    memcpy(place, items, count * size);
}

/* The type that `from` must first widen to, which may be itself. */
static strake_type middle_type(const strake_cpu_loops *loops, strake_type from, strake_type to) {
  if (from == to || loops->convert[from][to]) return from;
  strake_type middle = STRAKE_I8;
  while (!loops->convert[from][middle]) middle++;
  return middle;
}

void strake_cpu_convert(const strake_cpu_loops *loops, strake_view to, size_t to_first,
                        strake_view from, size_t from_first, size_t count, bool stream) {
  const strake_type middle = middle_type(loops, from.type, to.type);
  const bool converts_into_place = middle != to.type && to.kind == STRAKE_VIEW_ARRAY && !stream;
  const bool needs_batches = from.kind != STRAKE_VIEW_ARRAY || middle != from.type ||
                             (middle != to.type && !converts_into_place);
  /* A short first batch makes the others stream whole lines. */
  const size_t lead =
      strake_bytes_to_line(strake_view_item(to, to_first)) / strake_type_size(to.type);
  size_t length = !needs_batches ? count : stream && lead ? lead : BATCH;
  for (size_t done = 0; done < count; done += length, length = BATCH) {
    alignas(STRAKE_LINE) uint64_t gathered[BATCH], widened[BATCH], converted[BATCH];
    length = strake_min(length, count - done);
    const void *items = gather(from, from_first + done, length, gathered);
    if (middle != from.type) {
      loops->convert[from.type][middle](widened, items, length);
      items = widened;
    }
    if (middle != to.type) {
      void *place = converts_into_place ? (void *)strake_view_item(to, to_first + done) : converted;
      loops->convert[middle][to.type](place, items, length);
      items = place;
    }
    scatter(loops, to, to_first + done, items, length, stream);
  }
  if (stream) strake_end_streaming();
}
