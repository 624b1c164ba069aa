/* Fill and copy. */
#include "backend/cpu/vector/vector.h"

STRAKE_INLINE void move_line(char *to, const char *from, bool stream) {
  for (size_t at = 0; at < STRAKE_LINE; at += VECTOR_BYTES) store(to + at, load(from + at), stream);
}

STRAKE_INLINE size_t advance(size_t phase, size_t bytes, size_t period) {
  return phase + bytes < period ? phase + bytes : phase + bytes - period;
}

/* Returns the phase after them. */
STRAKE_INLINE size_t repeat_lines(char *to, size_t lines, strake_cpu_pattern pattern, size_t phase,
                                  bool stream) {
  if (pattern.period == STRAKE_LINE) {
    vector line[LINE_VECTORS];
    for (size_t k = 0; k < LINE_VECTORS; k++)
      line[k] = load(pattern.bytes + phase + k * VECTOR_BYTES);
    for (size_t i = 0; i < lines; i++, to += STRAKE_LINE)
      for (size_t k = 0; k < LINE_VECTORS; k++) store(to + k * VECTOR_BYTES, line[k], stream);
    return phase;
  }
  for (size_t i = 0; i < lines; i++) {
    move_line(to + i * STRAKE_LINE, pattern.bytes + phase, stream);
    phase = advance(phase, STRAKE_LINE, pattern.period);
  }
  return phase;
}

static void repeat(char *to, size_t bytes, strake_cpu_pattern pattern, size_t phase, bool stream) {
  const size_t head = strake_bytes_to_line(to) < bytes ? strake_bytes_to_line(to) : bytes;
  const size_t lines = (bytes - head) / STRAKE_LINE, tail = (bytes - head) % STRAKE_LINE;
  if (head) memcpy(to, pattern.bytes + phase, head);
  phase = advance(phase, head, pattern.period);
  phase = stream ? repeat_lines(to + head, lines, pattern, phase, true)
                 : repeat_lines(to + head, lines, pattern, phase, false);
  if (tail) memcpy(to + bytes - tail, pattern.bytes + phase, tail);
}

static void stream_copy(char *to, const char *from, size_t bytes) {
  size_t at = strake_bytes_to_line(to) < bytes ? strake_bytes_to_line(to) : bytes;
  memcpy(to, from, at);
  for (; bytes - at >= STRAKE_LINE; at += STRAKE_LINE) move_line(to + at, from + at, true);
  memcpy(to + at, from + at, bytes - at);
}
