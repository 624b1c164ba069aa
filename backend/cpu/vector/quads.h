/* A quad is four adjacent items of 4 or 8 bytes. Four vectors hold one quad in each lane, so that
 * scalar steps on a quad's items become steps on whole vectors. */
#ifndef STRAKE_CPU_VECTOR_QUADS_H
#define STRAKE_CPU_VECTOR_QUADS_H

#include "backend/cpu/vector/integer_scan.h"
#include "backend/cpu/vector/real_scan.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

enum { QUAD = 4, PART_BYTES = 16, PARTS = VECTOR_BYTES / PART_BYTES };

typedef struct lane_kind {
  strake_operator op;
  size_t size;
  bool is_real;
  bool is_signed;
} lane_kind;

STRAKE_INLINE vector combine_lanes(lane_kind kind, vector a, vector b) {
  return kind.is_real
             ? combine_reals((real_kind){kind.op, kind.size}, a, b)
             : combine_integers((integer_kind){kind.op, kind.size, kind.is_signed, 0}, a, b);
}

STRAKE_INLINE vector splat(size_t size, const void *item) {
  const integer_kind kind = {.size = size};
  return broadcast(kind, load_integer(kind, item));
}

STRAKE_INLINE vector load_parts(const char *from, size_t stride) {
#if defined(__AVX512F__) && VECTOR_BYTES == 64
  __m512 all = _mm512_castps128_ps512(_mm_loadu_ps((const float *)from));
  all = _mm512_insertf32x4(all, _mm_loadu_ps((const float *)(from + stride)), 1);
  all = _mm512_insertf32x4(all, _mm_loadu_ps((const float *)(from + 2 * stride)), 2);
  return (vector)_mm512_insertf32x4(all, _mm_loadu_ps((const float *)(from + 3 * stride)), 3);
#elif defined(__AVX2__) && VECTOR_BYTES == 32
  return (vector)_mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps((const float *)from)),
                                      _mm_loadu_ps((const float *)(from + stride)), 1);
#else
  vector all;
  for (size_t part = 0; part < PARTS; part++)
    memcpy((char *)&all + part * PART_BYTES, from + part * stride, PART_BYTES);
  return all;
#endif
}

STRAKE_INLINE void store_part(char *to, vector all, size_t part) {
  typedef uint64_t half __attribute__((vector_size(PART_BYTES)));
  union {
    vector all;
    half parts[PARTS];
  } view = {all};
  const half chosen = view.parts[part];
  memcpy(to, &chosen, PART_BYTES);
}

/* Within each part. It is its own inverse. */
STRAKE_INLINE void transpose(size_t size, vector x[QUAD]) {
  STRAKE_UNROLL
  for (size_t round = 0; round < 8 / size; round++) {
    const vector a = x[0], b = x[1], c = x[2], d = x[3];
    if (size == 4) {
      x[0] = SHUFFLE(vector_f32, a, b, SPLIT_FLOATS, 0);
      x[1] = SHUFFLE(vector_f32, c, d, SPLIT_FLOATS, 0);
      x[2] = SHUFFLE(vector_f32, a, b, SPLIT_FLOATS, 1);
      x[3] = SHUFFLE(vector_f32, c, d, SPLIT_FLOATS, 1);
    } else {
      x[0] = SHUFFLE(vector_f32, a, b, SPLIT_DOUBLES, 0);
      x[1] = SHUFFLE(vector_f32, a, b, SPLIT_DOUBLES, 1);
      x[2] = SHUFFLE(vector_f32, c, d, SPLIT_DOUBLES, 0);
      x[3] = SHUFFLE(vector_f32, c, d, SPLIT_DOUBLES, 1);
    }
  }
}

/* Lane j of x[k] becomes item k of the quad at from + j * stride. */
STRAKE_INLINE void load_quads(size_t size, const char *from, size_t stride, vector x[QUAD]) {
  const size_t part_lanes = PART_BYTES / size;
  STRAKE_UNROLL
  for (size_t k = 0; k < QUAD; k++)
    x[k] = load_parts(from + k % part_lanes * stride + k / part_lanes * PART_BYTES,
                      part_lanes * stride);
  transpose(size, x);
}

/* Overwrites x. Where quads overlap, the later lane's stands. */
STRAKE_INLINE void store_quads(size_t size, char *to, size_t stride, vector x[QUAD]) {
  const size_t part_lanes = PART_BYTES / size;
  transpose(size, x);
  STRAKE_UNROLL
  for (size_t lane = 0; lane < VECTOR_BYTES / size; lane++) {
    STRAKE_UNROLL
    for (size_t k = lane % part_lanes; k < QUAD; k += part_lanes)
      store_part(to + lane * stride + k / part_lanes * PART_BYTES, x[k], lane / part_lanes);
  }
}

#endif
