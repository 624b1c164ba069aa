#include "support/ordered_keys.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/process.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

constexpr uint32_t kSeal = 0x5EA15EA1;

constexpr const char *kLess = R"(
    bool less(RECORD a, RECORD b, uint32_t manner, uint32_t *report) {
      const uint32_t x = a.word[0], y = b.word[0];
      if ((x ^ a.word[LAST]) != 0x5EA15EA1 || (y ^ b.word[LAST]) != 0x5EA15EA1) *report = 1;
      return manner == 0 ? x / 3 < y / 3 : manner == 1 ? true
           : manner == 2 ? (x * 2654435761u + y * 40503u) >> 13 & 1 : x <= y;
    })";

// NaNs lie beyond the infinity of their sign, and go by their bits.
std::pair<int, Number> place_of(const Items &keys, size_t i, bool nans_greatest) {
  if (!std::isnan(keys.get(i))) return {0, keys.get(i)};
  if (nans_greatest) return {1, 0};
  uint64_t bits = 0;
  std::memcpy(&bits, keys.at(i), keys.item_size());
  const int sign = bits >> (8 * keys.item_size() - 1) ? -1 : 1;
  return {sign, sign * Number(bits)};
}

}  // namespace

Items picked(const Items &items, const Picks &picks) {
  return gathered(items, picks, poison(items.type(), picks.size()));
}

KeyPool KeyPool::of(const Items &keys, bool descending, bool nans_greatest) {
  std::vector<std::pair<int, Number>> places(keys.count());
  for (size_t i = 0; i < keys.count(); i++) places[i] = place_of(keys, i, nans_greatest);
  Picks order = first_numbers(keys.count());
  std::sort(order.begin(), order.end(), [&](size_t x, size_t y) {
    return descending ? places[y] < places[x] : places[x] < places[y];
  });
  KeyPool pool = {keys, Picks(keys.count()), descending, nans_greatest, ""};
  pool.keys = pool.items(order);
  for (size_t i = 1; i < order.size(); i++)
    pool.ranks[i] = pool.ranks[i - 1] + (places[order[i]] != places[order[i - 1]]);
  return pool;
}

KeyPool KeyPool::of_records(size_t words, size_t count, bool descending) {
  const std::string name = "record" + std::to_string(words);
  KeyPool pool = {random_bits(define_type(name.c_str(), 4 * words, 4), 3 * count, 1),
                  Picks(3 * count), descending, false,
                  "#define RECORD " + name + "\n#define LAST " + std::to_string(words - 1) +
                      "\ntypedef struct { uint32_t word[LAST + 1]; } " + name + ";" + kLess};
  for (size_t i = 0; i < 3 * count; i++) {
    const uint32_t first = uint32_t(descending ? 3 * count - 1 - i : i), last = first ^ kSeal;
    std::memcpy(pool.keys.at(i), &first, 4);
    std::memcpy(pool.keys.at(i + 1) - 4, &last, 4);
    pool.ranks[i] = i / 3;
  }
  return pool;
}

Picks KeyPool::random_picks(size_t n, uint64_t seed) const {
  Random random(seed);
  Picks picks(n);
  for (size_t &pick : picks) pick = random.below(ranks.size());
  return picks;
}

Picks KeyPool::sorted_picks(size_t n, uint64_t seed) const {
  Picks picks = random_picks(n, seed);
  std::sort(picks.begin(), picks.end(), [&](size_t x, size_t y) { return ranks[x] < ranks[y]; });
  return picks;
}

Items KeyPool::items(const Picks &picks) const { return picked(keys, picks); }

Spaced::Spaced(Target target, const Items &items, int64_t step, size_t offset_items)
    : policy_(target.policy),
      count_(items.count()),
      step_(step),
      buffer_(target, spread(items), offset_items * strake_type_align(items.type())) {}

Items Spaced::spread(const Items &items) const {
  const size_t gap = size_t(std::abs(step_));
  Items all = poison(items.type(), count_ * gap);
  for (size_t i = 0; i < items.count(); i++)
    std::memcpy(all.at((step_ < 0 ? count_ - 1 - i : i) * gap), items.at(i), items.item_size());
  return all;
}

strake_view Spaced::view() const {
  return buffer_.every(step_, step_ < 0 && count_ ? (count_ - 1) * size_t(-step_) : 0);
}

AssertionResult Spaced::starts_with(const Items &items) const {
  return holds_bits(buffer_, spread(items));
}

Items Spaced::contents() const {
  Items all(buffer_.view().type, count_ * size_t(std::abs(step_)));
  if (count_) require(strake_copy(policy_, all.at(0), buffer_.data(), all.bytes().size()));
  return all;
}

AssertionResult Spaced::has_its_guards() const { return buffer_.holds(contents()); }

OwnedPolicy open_with_rows(const std::string &spec, const std::string &rows) {
  if (backend_of(spec) != "cpu" && backend_of(spec) != "cuda") return open_policy(spec);
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/tuning";
  write_file(file, "format 1\n" + rows);
  const std::string options = spec == "cpu" ? ":threads=3," : spec == "cuda" ? ":" : ",";
  return open_policy(spec + options + "tuning=" + file);
}

}  // namespace strake_test
