/* search_splitters replaces each of SEARCHED_TOGETHER numbers by its bucket. They go down the tree
 * side by side, since each step waits for the one before. */
#include "backend/cpu/vector/vector.h"

#if VECTOR_BYTES > 16
#include <immintrin.h>
#endif

#if VECTOR_BYTES == 64
enum { SEARCHED_VECTORS = 4, SEARCHED_TOGETHER = SEARCHED_VECTORS * WORDS };

/* Picks from a level of the tree by the low bits of each node. A permute picks from 32 splitters,
 * and up to eight of them cost less than a gather. */
STRAKE_INLINE __m512i splitters_at(const uint32_t *tree, unsigned level, __m512i nodes) {
  if (level < 4) return _mm512_permutexvar_epi32(nodes, _mm512_loadu_si512(tree));
  const uint32_t *row = tree + (1u << level);
  if (level == 4) return _mm512_permutexvar_epi32(nodes, _mm512_loadu_si512(row));
  if (level > 8) return _mm512_i32gather_epi32(nodes, tree, sizeof *tree);
  __m512i picks[8];
  const size_t count = (size_t)1 << (level - 5);
  STRAKE_UNROLL
  for (size_t k = 0; k < count; k++)
    picks[k] = _mm512_permutex2var_epi32(_mm512_loadu_si512(row + 32 * k), nodes,
                                         _mm512_loadu_si512(row + 32 * k + 16));
  STRAKE_UNROLL
  for (unsigned bit = 5; bit < level; bit++) {
    const __mmask16 is_set = _mm512_test_epi32_mask(nodes, _mm512_set1_epi32(1 << bit));
    STRAKE_UNROLL
    for (size_t k = 0; k < count >> (bit - 4); k++)
      picks[k] = _mm512_mask_blend_epi32(is_set, picks[2 * k], picks[2 * k + 1]);
  }
  return picks[0];
}

STRAKE_INLINE void search_splitters(const strake_bucket_map *map, uint32_t *numbers) {
  const __m512i one = _mm512_set1_epi32(1);
  __m512i nodes[SEARCHED_VECTORS];
  for (size_t k = 0; k < SEARCHED_VECTORS; k++) nodes[k] = one;
  STRAKE_UNROLL
  for (unsigned level = 0; level < STRAKE_MAX_BUCKET_BITS; level++) {
    if (level == map->bits) break;
    STRAKE_UNROLL
    for (size_t k = 0; k < SEARCHED_VECTORS; k++) {
      const __mmask16 reaches = _mm512_cmpge_epu32_mask(
          _mm512_loadu_si512(numbers + k * WORDS), splitters_at(map->splitters, level, nodes[k]));
      const __m512i left = _mm512_add_epi32(nodes[k], nodes[k]);
      nodes[k] = _mm512_mask_add_epi32(left, reaches, left, one);
    }
  }
  const __m512i first_leaf = _mm512_set1_epi32(1 << map->bits);
  for (size_t k = 0; k < SEARCHED_VECTORS; k++)
    _mm512_storeu_si512(numbers + k * WORDS, _mm512_sub_epi32(nodes[k], first_leaf));
}
#else
enum { SEARCHED_TOGETHER = 32, SCALAR_LANES = 8 };

#if VECTOR_BYTES == 32
/* Permutes reach too few splitters for lower levels, and many processors gather slowly. */
enum { VECTOR_LEVELS = 7, SEARCHED_VECTORS = SEARCHED_TOGETHER / WORDS };

STRAKE_INLINE vector_u32 splitters_at(const uint32_t *tree, unsigned level, vector_u32 nodes) {
  const uint32_t *row = level < 3 ? tree : tree + (1u << level);
  const size_t count = level < 3 ? 1 : (size_t)1 << (level - 3);
  __m256 picks[1 << (VECTOR_LEVELS - 4)];
  STRAKE_UNROLL
  for (size_t k = 0; k < count; k++)
    picks[k] = _mm256_permutevar8x32_ps((__m256)load(row + WORDS * k), (__m256i)nodes);
  STRAKE_UNROLL
  for (unsigned bit = 3; bit < level; bit++) {
    STRAKE_UNROLL
    for (size_t k = 0; k < count >> (bit - 2); k++)
      picks[k] = _mm256_blendv_ps(picks[2 * k], picks[2 * k + 1], (__m256)(nodes << (31 - bit)));
  }
  return (vector_u32)picks[0];
}

/* Finds each number's node some levels down, and returns how many. */
STRAKE_INLINE unsigned search_top(const strake_bucket_map *map, const uint32_t *numbers,
                                  uint32_t *reached) {
  vector_u32 nodes[SEARCHED_VECTORS];
  for (size_t k = 0; k < SEARCHED_VECTORS; k++) nodes[k] = (vector_u32){0} + 1;
  STRAKE_UNROLL
  for (unsigned level = 0; level < VECTOR_LEVELS; level++) {
    if (level == map->bits) break;
    STRAKE_UNROLL
    for (size_t k = 0; k < SEARCHED_VECTORS; k++) {
      const vector_u32 own = (vector_u32)load(numbers + k * WORDS);
      nodes[k] += nodes[k] - (vector_u32)(own >= splitters_at(map->splitters, level, nodes[k]));
    }
  }
  for (size_t k = 0; k < SEARCHED_VECTORS; k++) store(reached + k * WORDS, (vector)nodes[k], false);
  return map->bits < VECTOR_LEVELS ? map->bits : VECTOR_LEVELS;
}
#else
STRAKE_INLINE unsigned search_top(const strake_bucket_map *map, const uint32_t *numbers,
                                  uint32_t *reached) {
  (void)map;
  (void)numbers;
  for (size_t k = 0; k < SEARCHED_TOGETHER; k++) reached[k] = 1;
  return 0;
}
#endif

STRAKE_INLINE void search_bottom(const strake_bucket_map *map, unsigned level, uint32_t *numbers,
                                 const uint32_t *reached) {
  size_t nodes[SCALAR_LANES];
  for (size_t k = 0; k < SCALAR_LANES; k++) nodes[k] = reached[k];
  for (; level < map->bits; level++) {
    STRAKE_UNROLL
    for (size_t k = 0; k < SCALAR_LANES; k++) {
      /* Without the barrier, gcc would fold these and not subtract the carry. */
      size_t right = 2 * nodes[k] + 1;
      __asm__("" : "+r"(right));
      nodes[k] = right - (numbers[k] < map->splitters[nodes[k]]);
    }
  }
  const size_t first_leaf = (size_t)1 << map->bits;
  for (size_t k = 0; k < SCALAR_LANES; k++) numbers[k] = (uint32_t)(nodes[k] - first_leaf);
}

STRAKE_INLINE void search_splitters(const strake_bucket_map *map, uint32_t *numbers) {
  uint32_t reached[SEARCHED_TOGETHER];
  const unsigned level = search_top(map, numbers, reached);
  for (size_t k = 0; k < SEARCHED_TOGETHER; k += SCALAR_LANES)
    search_bottom(map, level, numbers + k, reached + k);
}
#endif
