// A sum whose operator raises an alarm if it is given an item from outside [begin, end).
#ifndef STRAKE_TESTS_SUPPORT_TRIPWIRE_H
#define STRAKE_TESTS_SUPPORT_TRIPWIRE_H

#include "support/fixture.h"

namespace strake_test {

class Tripwire {
 public:
  struct Item {
    uint64_t alarm;  // an address to write to, or 0
    uint64_t sum;
  };

  static strake_type type() { return define_type("wired", sizeof(Item), alignof(Item)); }

  // Each of the items inside is 1.
  Tripwire(Target target, size_t n, size_t begin, size_t end)
      : n_(n), alarm_(target, poison(STRAKE_U32, 1)), in_(target, poison(type(), n)) {
    std::vector<Item> items(n, {reinterpret_cast<uintptr_t>(alarm_.data()), 0});
    for (size_t i = begin; i < end; i++) items[i] = {0, 1};
    in_.write({type(), n, items.data()});
  }

  // A scan from 0 that has no output yet.
  strake_scan_args args() const {
    static const Item zero = {0, 0};
    strake_scan_args args = scan_args(n_, {in_.view()}, {});
    args.source = R"(
        typedef struct { uint64_t alarm, sum; } wired;
        wired add(wired a, wired b) {
          if (a.alarm) *(uint32_t *)a.alarm = 1;
          if (b.alarm) *(uint32_t *)b.alarm = 1;
          b.sum += a.sum;
          return b;
        })";
    args.op = "add";
    args.accumulator = type();
    args.init = strake_value(type(), &zero);
    return args;
  }

  static Items sums(const std::vector<size_t> &values) {
    std::vector<Item> items;
    for (const size_t value : values) items.push_back({0, value});
    return {type(), items.size(), items.data()};
  }

  AssertionResult is_quiet() const { return alarm_.is_poison(); }

 private:
  size_t n_;
  Buffer alarm_;
  Buffer in_;
};

}  // namespace strake_test

#endif
