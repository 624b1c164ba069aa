/* Finds the keys that may be among a top-k's best. Few are, so vector loops test whole groups. */
#ifndef STRAKE_CPU_VECTOR_CONTENDERS_H
#define STRAKE_CPU_VECTOR_CONTENDERS_H

#include "backend/cpu/vector/vector.h"

enum { CONTENDER_GROUP = 64, CONTENDERS_AHEAD = 2048 /* bytes */ };

/* Appends the numbers of a group's flags that are 1. */
STRAKE_INLINE size_t list_flags(const uint8_t *flags, size_t first, uint16_t *list, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < CONTENDER_GROUP; i += 8) {
    uint64_t eight;
    memcpy(&eight, flags + i, sizeof eight);
    bits |= eight * 0x0102040810204080 >> 56 << i;
  }
  for (; bits; bits &= bits - 1) list[count++] = (uint16_t)(first + (size_t)__builtin_ctzll(bits));
  return count;
}

/* Codes are compared as signed numbers, which every instruction set can do. */
#define DEFINE_CONTENDERS(bits)                                                                  \
  STRAKE_INLINE int##bits##_t signed_code_##bits(strake_key_codes codes, const char *keys,       \
                                                 size_t i) {                                     \
    typedef uint##bits##_t word;                                                                 \
    int##bits##_t key;                                                                           \
    memcpy(&key, keys + i * sizeof key, sizeof key);                                             \
    const word inverted = (word)(-(key < 0)) & (word)(codes.magnitude >> (64 - (bits)));         \
    const word flipped = (word)key ^ inverted ^ (word)(codes.flip >> (64 - (bits)));             \
    return (int##bits##_t)(flipped + (word)((codes.rotation ^ 1ULL << 63) >> (64 - (bits))));    \
  }                                                                                              \
                                                                                                 \
  static size_t contenders_##bits(const strake_key_codes *given, const char *keys, size_t count, \
                                  uint64_t cutoff, uint16_t *list) {                             \
    const strake_key_codes codes = *given;                                                       \
    const int##bits##_t most = (int##bits##_t)((cutoff ^ 1ULL << 63) >> (64 - (bits)));          \
    size_t found = 0, first = 0;                                                                 \
    for (; first + CONTENDER_GROUP <= count; first += CONTENDER_GROUP) {                         \
      const char *group = keys + first * sizeof most;                                            \
      for (size_t i = 0; i < CONTENDER_GROUP * sizeof most; i += STRAKE_LINE)                    \
        __builtin_prefetch((const void *)((uintptr_t)group + i + CONTENDERS_AHEAD));             \
      int##bits##_t all_worse = -1;                                                              \
      for (size_t i = 0; i < CONTENDER_GROUP; i++)                                               \
        all_worse &= (int##bits##_t)(-(signed_code_##bits(codes, group, i) > most));             \
      if (all_worse) continue;                                                                   \
      uint8_t flags[CONTENDER_GROUP];                                                            \
      for (size_t i = 0; i < CONTENDER_GROUP; i++)                                               \
        flags[i] = signed_code_##bits(codes, group, i) <= most;                                  \
      found = list_flags(flags, first, list, found);                                             \
    }                                                                                            \
    for (; first < count; first++) {                                                             \
      list[found] = (uint16_t)first;                                                             \
      found += signed_code_##bits(codes, keys, first) <= most;                                   \
    }                                                                                            \
    return found;                                                                                \
  }

/* Deals the keys into lanes, and takes the k-th least of the lanes' least codes. */
#define DEFINE_TOP_K_LOOPS(bits)                                                                   \
  DEFINE_CONTENDERS(bits)                                                                          \
  static uint64_t lane_bound_##bits(const strake_key_codes *given, const char *keys, size_t count, \
                                    size_t k) {                                                    \
    const strake_key_codes codes = *given;                                                         \
    int##bits##_t least[STRAKE_TOP_K_LANES], beaten_by[STRAKE_TOP_K_LANES] = {0};                  \
    for (size_t i = 0; i < STRAKE_TOP_K_LANES; i++) least[i] = INT##bits##_MAX;                    \
    for (; count >= STRAKE_TOP_K_LANES; count -= STRAKE_TOP_K_LANES, keys += sizeof least)         \
      for (size_t i = 0; i < STRAKE_TOP_K_LANES; i++) {                                            \
        const int##bits##_t code = signed_code_##bits(codes, keys, i);                             \
        least[i] = (int##bits##_t)(code < least[i] ? code : least[i]);                             \
      }                                                                                            \
    for (size_t j = 0; j < STRAKE_TOP_K_LANES; j++)                                                \
      for (size_t i = 0; i < STRAKE_TOP_K_LANES; i++)                                              \
        beaten_by[i] = (int##bits##_t)(beaten_by[i] + (least[j] < least[i]));                      \
    uint##bits##_t bound = 0;                                                                      \
    for (size_t i = 0; i < STRAKE_TOP_K_LANES; i++) {                                              \
      const uint##bits##_t code = ((uint##bits##_t)least[i] ^ (uint##bits##_t)INT##bits##_MIN) &   \
                                  (uint##bits##_t)(-(beaten_by[i] < (int##bits##_t)k));            \
      bound = code > bound ? code : bound;                                                         \
    }                                                                                              \
    return (uint64_t)bound << (64 - (bits));                                                       \
  }
DEFINE_TOP_K_LOOPS(8)
DEFINE_TOP_K_LOOPS(16)
DEFINE_TOP_K_LOOPS(32)
DEFINE_TOP_K_LOOPS(64)

#define TOP_K_ENTRY(bits) \
  { contenders_##bits, lane_bound_##bits }

#endif
