#include "support/prefix_oracle.h"

#include <cstring>
#include <utility>

namespace strake_test {
namespace {

// Item j of level k is the balanced tree over the items from j * 2^k up to (j + 1) * 2^k.
std::vector<Items> tree_levels(const Items &items, const Combine &combine) {
  std::vector<Items> levels = {items};
  while (levels.back().count() > 1) {
    const Items &below = levels.back();
    Items level(items.type(), below.count() / 2);
    for (size_t j = 0, count = level.count(); j < count; j++)
      combine(below.at(2 * j), below.at(2 * j + 1), level.at(j));
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace

Items prefixes(const Items &items, const Combine &combine, const void *init) {
  const std::vector<Items> levels = tree_levels(items, combine);
  const size_t n = items.count();
  Items prefix(items.type(), n + 1);
  if (init) std::memcpy(prefix.at(0), init, items.item_size());
  for (size_t i = 1; i <= n; i++) {
    // The last block is as long as the lowest set bit of i; those before it make up P(start).
    const int level = __builtin_ctzll(i);
    const size_t start = i - (size_t{1} << level);
    const uint8_t *block = levels[level].at(start >> level);
    if (start == 0 && !init) {
      std::memcpy(prefix.at(i), block, items.item_size());
    } else {
      combine(prefix.at(start), block, prefix.at(i));
    }
  }
  return prefix;
}

}  // namespace strake_test
