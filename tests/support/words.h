// Arrays of u32 as vectors, so that the standard library's algorithms can be oracles.
#ifndef STRAKE_TESTS_SUPPORT_WORDS_H
#define STRAKE_TESTS_SUPPORT_WORDS_H

#include "support/items.h"

namespace strake_test {

using Words = std::vector<uint32_t>;

constexpr uint32_t kPoisonWord = kPoisonByte * 0x01010101U;

inline Items items_of(const Words &words) { return {STRAKE_U32, words.size(), words.data()}; }

inline Words random_words(size_t count, uint64_t seed) {
  Random random(seed);
  Words words(count);
  for (uint32_t &word : words) word = uint32_t(random.next());
  return words;
}

}  // namespace strake_test

#endif
