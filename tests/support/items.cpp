#include "support/items.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace strake_test {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "integers are read by their low bytes");

bool is_signed_integer(strake_type type) { return type >= STRAKE_I8 && type <= STRAKE_I64; }

// A 16-bit IEEE format: a sign, an exponent, and `fraction_bits`.
class ShortFloat {
 public:
  explicit ShortFloat(strake_type type)
      : fraction_bits_(type == STRAKE_F16 ? 10 : 7), bias_(type == STRAKE_F16 ? 15 : 127) {}

  Number decode(uint16_t bits) const {
    const int magnitude = bits & 0x7FFF;
    if (magnitude > infinity()) return kNan;
    const int exponent = std::max(magnitude >> fraction_bits_, 1);
    const int units = magnitude - ((exponent - 1) << fraction_bits_);
    const Number value = magnitude == infinity()
                             ? kInfinity
                             : std::ldexp(Number(units), exponent - bias_ - fraction_bits_);
    return bits == magnitude ? value : -value;
  }

  uint16_t encode(Number value) const {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return 0x7FFF;
    const Number magnitude = std::fabs(value);
    if (magnitude >= std::ldexp(Number(2), bias_)) return static_cast<uint16_t>(sign | infinity());
    const int exponent = std::max(std::ilogb(magnitude), 1 - bias_);
    // Ties go to even. Rounding up carries into the exponent, as far as infinity.
    const int units = static_cast<int>(std::rint(std::ldexp(magnitude, fraction_bits_ - exponent)));
    return static_cast<uint16_t>(sign | (((exponent + bias_ - 1) << fraction_bits_) + units));
  }

 private:
  int infinity() const { return (2 * bias_ + 1) << fraction_bits_; }

  int fraction_bits_;
  int bias_;
};

template <typename T>
T load(const void *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void store(void *to, T value) {
  std::memcpy(to, &value, sizeof value);
}

Number load_number(strake_type type, const uint8_t *item) {
  switch (type) {
    case STRAKE_I8: return load<int8_t>(item);
    case STRAKE_I16: return load<int16_t>(item);
    case STRAKE_I32: return load<int32_t>(item);
    case STRAKE_I64: return load<int64_t>(item);
    case STRAKE_U8: return load<uint8_t>(item);
    case STRAKE_U16: return load<uint16_t>(item);
    case STRAKE_U32: return load<uint32_t>(item);
    case STRAKE_U64: return load<uint64_t>(item);
    case STRAKE_F32: return load<float>(item);
    case STRAKE_F64: return load<double>(item);
    case STRAKE_F16:
    case STRAKE_BF16: return ShortFloat(type).decode(load<uint16_t>(item));
    default: throw std::logic_error("not a built-in type");
  }
}

std::string describe(strake_type type, const uint8_t *item) {
  char text[64];
  std::string description;
  if (is_integer(type) || is_float(type)) {
    std::snprintf(text, sizeof text, "%.20Lg ", load_number(type, item));
    description = text;
  }
  description += "(bytes";
  for (size_t i = 0; i < std::min<size_t>(strake_type_size(type), 32); i++) {
    std::snprintf(text, sizeof text, " %02x", item[i]);
    description += text;
  }
  return description + ")";
}

}  // namespace

uint64_t Random::next() {  // SplitMix64
  uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

double Random::signed_unit() { return static_cast<double>(next() >> 11) * 0x1p-52 - 1; }

Items::Items(strake_type type, size_t count)
    : type_(type), item_size_(strake_type_size(type)), bytes_(count * item_size_, kPoisonByte) {}

Items::Items(strake_type type, size_t count, const void *from)
    : type_(type),
      item_size_(strake_type_size(type)),
      bytes_(static_cast<const uint8_t *>(from),
             static_cast<const uint8_t *>(from) + count * item_size_) {}

Number Items::get(size_t index) const { return load_number(type_, at(index)); }

void Items::set(size_t index, Number value) {
  if (type_ == STRAKE_F32) {
    store(at(index), static_cast<float>(value));
  } else if (type_ == STRAKE_F64) {
    store(at(index), static_cast<double>(value));
  } else if (is_float(type_)) {
    store(at(index), ShortFloat(type_).encode(value));
  } else {
    const uint64_t bits = value < 0 ? -static_cast<uint64_t>(-value) : static_cast<uint64_t>(value);
    std::memcpy(at(index), &bits, std::min(item_size_, sizeof bits));
  }
}

Items poison(strake_type type, size_t count) { return {type, count}; }

Items numbers(strake_type type, std::initializer_list<Number> values) {
  return tabulate(type, values.size(), [&](size_t i) { return values.begin()[i]; });
}

Items random_bits(strake_type type, size_t count, uint64_t seed) {
  Items items(type, count);
  Random random(seed);
  const size_t size = items.bytes().size();
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    const uint64_t bits = random.next();
    std::memcpy(items.at(0) + at, &bits, std::min(sizeof bits, size - at));
  }
  return items;
}

strake_type define_type(const char *name, size_t size, size_t align) {
  strake_type type = 0;
  if (strake_type_define(name, size, align, &type) != STRAKE_OK)
    throw std::runtime_error(strake_last_error());
  return type;
}

bool is_integer(strake_type type) { return type >= STRAKE_I8 && type <= STRAKE_U64; }

bool is_float(strake_type type) { return type >= STRAKE_F32 && type <= STRAKE_BF16; }

Number highest(strake_type type) {
  if (is_float(type)) return kInfinity;
  const int bits = static_cast<int>(8 * strake_type_size(type));
  return std::ldexp(Number(1), is_signed_integer(type) ? bits - 1 : bits) - 1;
}

Number lowest(strake_type type) {
  return is_float(type) || is_signed_integer(type) ? -highest(type) - 1 : 0;
}

Items convert(const Items &from, strake_type to) {
  if (from.type() == to) return from;
  const bool saturates = is_float(from.type()) && is_integer(to);
  const Number least = lowest(to);
  const Number most = highest(to);
  return tabulate(to, from.count(), [&](size_t i) {
    const Number value = from.get(i);
    if (!saturates) return value;
    return std::isnan(value) ? 0 : std::clamp(std::trunc(value), least, most);
  });
}

std::string difference(const uint8_t *actual, const Items &expected) {
  if (std::equal(expected.bytes().begin(), expected.bytes().end(), actual)) return "";
  const strake_type type = expected.type();
  for (size_t i = 0; i < expected.count(); i++) {
    const uint8_t *item = actual + i * expected.item_size();
    if (std::memcmp(item, expected.at(i), expected.item_size()) == 0) continue;
    if (is_float(type) && std::isnan(expected.get(i)) && std::isnan(load_number(type, item)))
      continue;
    return std::string(strake_type_name(type)) + " item " + std::to_string(i) + " of " +
           std::to_string(expected.count()) + " is " + describe(type, item) + ", not " +
           describe(type, expected.at(i));
  }
  return "";
}

}  // namespace strake_test
