/* A fast 64-bit hash for cache lookups and checksums. Caches also compare whole keys, so nothing
 * rests on it resisting collisions. */
#ifndef STRAKE_JIT_HASH_H
#define STRAKE_JIT_HASH_H

#include <stdint.h>
#include <string.h>

/* Each step is a bijection of the state, so a change within one word always shows. */
static inline uint64_t strake_hash_word(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9E3779B97F4A7C15u;
  return state ^ state >> 32;
}

static inline uint64_t strake_hash(uint64_t state, const void *data, size_t size) {
  const char *at = data;
  uint64_t word, tail = 0;
  for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    state = strake_hash_word(state, word);
  }
  memcpy(&tail, at, size);
  return strake_hash_word(state, tail | (uint64_t)size << 56);
}

#endif
