// Host arrays whose type is known only at run time, and the conversion rules as an oracle.
#ifndef STRAKE_TESTS_SUPPORT_ITEMS_H
#define STRAKE_TESTS_SUPPORT_ITEMS_H

#include <strake/strake.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

namespace strake_test {

using Bytes = std::vector<uint8_t>;

// Holds every value of every built-in type exactly, so the oracle rounds only once.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

constexpr Number kInfinity = std::numeric_limits<Number>::infinity();
constexpr Number kNan = std::numeric_limits<Number>::quiet_NaN();
constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;
constexpr uint8_t kPoisonByte = 0xA5;

// The same sequence with every standard library, unlike <random>'s distributions.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  uint64_t next();
  size_t below(size_t limit) { return next() % limit; }
  bool coin() { return below(2) != 0; }
  double signed_unit();  // in [-1, 1)

 private:
  uint64_t state_;
};

class Items {
 public:
  Items(strake_type type, size_t count);  // poisoned
  Items(strake_type type, size_t count, const void *from);

  strake_type type() const { return type_; }
  size_t item_size() const { return item_size_; }
  size_t count() const { return bytes_.size() / item_size_; }
  const Bytes &bytes() const { return bytes_; }
  uint8_t *at(size_t index) { return bytes_.data() + index * item_size_; }
  const uint8_t *at(size_t index) const { return bytes_.data() + index * item_size_; }
  Items slice(size_t first, size_t count) const { return {type_, count, at(first)}; }

  // For built-in types. An integer type wraps the value, and a float type rounds it.
  Number get(size_t index) const;
  void set(size_t index, Number value);

 private:
  strake_type type_;
  size_t item_size_;
  Bytes bytes_;
};

Items poison(strake_type type, size_t count);
Items numbers(strake_type type, std::initializer_list<Number> values);
Items random_bits(strake_type type, size_t count, uint64_t seed);

template <typename Function>
Items tabulate(strake_type type, size_t count, Function value_at) {
  Items items(type, count);
  for (size_t i = 0; i < count; i++) items.set(i, static_cast<Number>(value_at(i)));
  return items;
}

strake_type define_type(const char *name, size_t size, size_t align);
bool is_integer(strake_type type);
bool is_float(strake_type type);
Number lowest(strake_type type);  // an infinity for a float type
Number highest(strake_type type);

// As C assignment, except that float to integer saturates and turns NaN into 0.
Items convert(const Items &from, strake_type to);

// Describes the first item whose bits differ, or is empty. One NaN is as good as another.
std::string difference(const uint8_t *actual, const Items &expected);

}  // namespace strake_test

#endif
