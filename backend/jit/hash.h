/* A fast hash for lookups and checksums. It guards against accidents, and not against forgery. */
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
  const char *at = (const char *)data;
  uint64_t word, tail = 0;
  for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    state = strake_hash_word(state, word);
  }
  memcpy(&tail, at, size);
  return strake_hash_word(state, tail | (uint64_t)size << 56);
}

/* Wide enough to stand for a text that is not kept. */
typedef struct strake_digest {
  uint64_t words[2];
} strake_digest;

static inline strake_digest strake_digest_of(strake_digest before, const void *data, size_t size) {
  before.words[0] = strake_hash(before.words[0], data, size);
  before.words[1] = strake_hash(~before.words[1] * 0xD6E8FEB86659FD93u, data, size);
  return before;
}

static inline int strake_digest_compare(strake_digest a, strake_digest b) {
  const size_t i = a.words[0] == b.words[0];
  return (a.words[i] > b.words[i]) - (a.words[i] < b.words[i]);
}

#endif
