/* Counts marks, and packs the items that have one. */
#ifndef STRAKE_CPU_VECTOR_COMPRESS_H
#define STRAKE_CPU_VECTOR_COMPRESS_H

#include "backend/cpu/vector/vector.h"
#include "policy/types.h"

#if VECTOR_BYTES == 64
#include <immintrin.h>
#endif

enum { MARKS_AT_ONCE = 64, SPARSE_RATIO = 32 };

static size_t count_marks(const uint8_t *marks, size_t count) {
  size_t total = 0, i = 0;
  for (; i + 128 <= count; i += 128) {
    uint8_t sum = 0;
    for (size_t j = 0; j < 128; j++) sum += marks[i + j];
    total += sum;
  }
  for (; i < count; i++) total += marks[i];
  return total;
}

#if VECTOR_BYTES == 64
/* Packs MARKS_AT_ONCE items, and returns how many had the mark. It may store over as many places.
 */
STRAKE_INLINE size_t compress_vectors(char *to, const char *from, const uint8_t *marks,
                                      uint8_t mark, size_t size) {
  uint64_t bits = _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(marks), _mm512_set1_epi8((char)mark));
  const size_t lanes = size == 8 ? 8 : 16;
  size_t stored = 0;
  for (size_t i = 0; i < MARKS_AT_ONCE; i += lanes, bits >>= lanes) {
    const void *items = from + i * size;
    void *place = to + stored * size;
    const __mmask16 mask = (__mmask16)(bits & ((1u << lanes) - 1));
    if (size == 8) {
      _mm512_storeu_si512(place,
                          _mm512_maskz_compress_epi64((__mmask8)mask, _mm512_loadu_si512(items)));
    } else {
      /* Narrow items are widened, since packing them as they are needs a later extension. */
      const __m512i words = _mm512_maskz_compress_epi32(
          mask, size == 4   ? _mm512_loadu_si512(items)
                : size == 2 ? _mm512_cvtepu16_epi32(_mm256_loadu_si256(items))
                            : _mm512_cvtepu8_epi32(_mm_loadu_si128(items)));
      if (size == 4) _mm512_storeu_si512(place, words);
      if (size == 2) _mm256_storeu_si256(place, _mm512_cvtepi32_epi16(words));
      if (size == 1) _mm_storeu_si128(place, _mm512_cvtepi32_epi8(words));
    }
    stored += (size_t)__builtin_popcount(mask);
  }
  return stored;
}
#endif

/* Each item is stored, and the next overwrites it unless it has the mark. That ends with the last
 * one to be taken, so no later place is touched. */
STRAKE_INLINE void compress_dense(strake_view to, strake_view from, strake_cpu_marks marks,
                                  uint8_t mark, size_t size) {
  size_t i = 0, stored = 0;
#if VECTOR_BYTES == 64
  if (size <= 8 && to.stride == (int64_t)size && from.stride == to.stride)
    for (; stored + MARKS_AT_ONCE <= marks.taken; i += MARKS_AT_ONCE)
      stored += compress_vectors(strake_view_item(to, stored), strake_view_item(from, i),
                                 marks.of + i, mark, size);
#endif
  while (stored < marks.taken) {
#pragma GCC unroll 4
    for (const size_t end = i + (marks.taken - stored); i < end; i++) {
      memcpy(strake_view_item(to, stored), strake_view_item(from, i), size);
      stored += marks.of[i] == mark;
    }
  }
}

STRAKE_INLINE void compress_sized(strake_view to, strake_view from, strake_cpu_marks marks,
                                  uint8_t mark, size_t size) {
  const bool is_sparse = marks.taken * SPARSE_RATIO < marks.count;
  if (!is_sparse && __builtin_constant_p(size)) {
    compress_dense(to, from, marks, mark, size);
    return;
  }
  const uint8_t *next = marks.of, *end = marks.of + marks.count;
  for (size_t stored = 0; stored < marks.taken; stored++, next++) {
    if (is_sparse)
      next = memchr(next, mark, (size_t)(end - next));
    else
      while (*next != mark) next++;
    memcpy(strake_view_item(to, stored), strake_view_item(from, (size_t)(next - marks.of)), size);
  }
}

static void compress(strake_view to, strake_view from, strake_cpu_marks marks, uint8_t mark) {
  const size_t size = strake_type_size(to.type);
  switch (size) {
    case 1: compress_sized(to, from, marks, mark, 1); break;
    case 2: compress_sized(to, from, marks, mark, 2); break;
    case 4: compress_sized(to, from, marks, mark, 4); break;
    case 8: compress_sized(to, from, marks, mark, 8); break;
    case 12: compress_sized(to, from, marks, mark, 12); break;
    case 16: compress_sized(to, from, marks, mark, 16); break;
    default: compress_sized(to, from, marks, mark, size);
  }
}

#endif
