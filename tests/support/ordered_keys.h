// Keys with known ranks, for tests of the calls that take sorted input.
#ifndef STRAKE_TESTS_SUPPORT_ORDERED_KEYS_H
#define STRAKE_TESTS_SUPPORT_ORDERED_KEYS_H

#include "support/fixture.h"

namespace strake_test {

// Places in a KeyPool.
using Picks = std::vector<size_t>;

Items picked(const Items &items, const Picks &picks);

// Keys that ascend by rank in some order. Keys of one rank may have different bits.
struct KeyPool {
  Items keys;
  std::vector<size_t> ranks;
  bool descending = false, nans_greatest = false;
  std::string source;  // which defines `less`, unless it is empty

  // Of a built-in type, in the sort's order.
  static KeyPool of(const Items &keys, bool descending = false, bool nans_greatest = false);
  // Structs of `words` words, three to a rank. Their `less` takes a Judge's context.
  static KeyPool of_records(size_t words, size_t count, bool descending = false);

  Picks random_picks(size_t n, uint64_t seed) const;
  Picks sorted_picks(size_t n, uint64_t seed) const;
  Items items(const Picks &picks) const;

  template <class Args>
  void set_order(Args &args) const {
    args.descending = descending;
    args.nans_greatest = nans_greatest;
    args.source = source.empty() ? nullptr : source.c_str();
    args.less = source.empty() ? nullptr : "less";
  }
};

// The context of the records' `less`: how it answers, and where it reports a key that is not real.
class Judge {
 public:
  enum Manner : uint32_t { kFair, kAlwaysTrue, kAtRandom, kOrEqual };

  Judge(Target target, Manner manner)
      : manner_(manner), report_(target, numbers(STRAKE_U32, {0})) {}

  template <class Args>
  void set_context(Args &args) const {
    if (!args.less) return;
    args.context[0] = strake_value(STRAKE_U32, &manner_);
    args.context[1] = strake_pointer(STRAKE_U32, report_.data());
  }

  AssertionResult saw_only_real_keys() const { return report_.holds(numbers(STRAKE_U32, {0})); }

 private:
  Manner manner_;
  Buffer report_;
};

// Items at every `step` items of a buffer, which may run backwards, with poison between.
class Spaced {
 public:
  Spaced(Target target, const Items &items, int64_t step, size_t offset_items);

  strake_view view() const;
  // Whether it starts with these bits, and is poison from there on.
  AssertionResult starts_with(const Items &items) const;
  AssertionResult has_its_guards() const;
  Items contents() const;  // with the gaps

 private:
  Items spread(const Items &items) const;

  strake_policy *policy_;
  size_t count_;
  int64_t step_;
  Buffer buffer_;
};

// `spec` with these tuning rows, or for a backend that takes none, as it is.
OwnedPolicy open_with_rows(const std::string &spec, const std::string &rows);

}  // namespace strake_test

#endif
