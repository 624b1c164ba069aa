#include "support/operators.h"

#include <array>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace strake_test {
namespace {

template <typename T, T (*Function)(T, T)>
void erased(const void *earlier, const void *later, void *result) {
  T a;
  T b;
  std::memcpy(&a, earlier, sizeof a);
  std::memcpy(&b, later, sizeof b);
  const T combined = Function(a, b);
  std::memcpy(result, &combined, sizeof combined);
}

template <typename T>
struct Builtins {
  // Unsigned arithmetic wraps.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

  static T add(T a, T b) { return static_cast<T>(Wide(a) + Wide(b)); }
  static T multiply(T a, T b) { return static_cast<T>(Wide(a) * Wide(b)); }
  static bool below(T a, T b) { return a < b || (a == b && std::signbit(a) && !std::signbit(b)); }
  static T min(T a, T b) { return std::isnan(b) || below(b, a) ? b : a; }
  static T max(T a, T b) { return std::isnan(b) || below(a, b) ? b : a; }
  static T bit_and(T a, T b) { return static_cast<T>(a & b); }
  static T bit_or(T a, T b) { return static_cast<T>(a | b); }
  static T bit_xor(T a, T b) { return static_cast<T>(a ^ b); }

  static Combine named(const std::string &name) {
    if (name == "+") return erased<T, add>;
    if (name == "*") return erased<T, multiply>;
    if (name == "min") return erased<T, min>;
    if (name == "max") return erased<T, max>;
    if constexpr (std::is_integral_v<T>) {
      if (name == "&") return erased<T, bit_and>;
      if (name == "|") return erased<T, bit_or>;
      if (name == "^") return erased<T, bit_xor>;
    }
    throw std::logic_error("no built-in operator " + name);
  }
};

Combine builtin_combine(strake_type type, const std::string &name) {
  switch (type) {
    case STRAKE_I8: return Builtins<int8_t>::named(name);
    case STRAKE_I16: return Builtins<int16_t>::named(name);
    case STRAKE_I32: return Builtins<int32_t>::named(name);
    case STRAKE_I64: return Builtins<int64_t>::named(name);
    case STRAKE_U8: return Builtins<uint8_t>::named(name);
    case STRAKE_U16: return Builtins<uint16_t>::named(name);
    case STRAKE_U32: return Builtins<uint32_t>::named(name);
    case STRAKE_U64: return Builtins<uint64_t>::named(name);
    case STRAKE_F32: return Builtins<float>::named(name);
    case STRAKE_F64: return Builtins<double>::named(name);
    default: throw std::logic_error("not an accumulator type");
  }
}

// Uniform inputs would soon settle most operators on one value, and hide any later fault. Each
// of these keeps its operator's prefix changing to the end.

Items terms(strake_type type, size_t count, uint64_t seed) {
  if (is_integer(type)) return random_bits(type, count, seed);
  Random random(seed);
  return tabulate(type, count, [&](size_t) {
    const double scale = 1 << random.below(8);
    return random.signed_unit() * scale / 3;
  });
}

Items factors(strake_type type, size_t count, uint64_t seed) {
  Random random(seed);
  if (is_integer(type)) return tabulate(type, count, [&](size_t) { return random.next() | 1; });
  return tabulate(type, count, [&](size_t) { return 1 + random.signed_unit() / 100; });
}

template <bool Rising>
Items drifting(strake_type type, size_t count, uint64_t seed) {
  Random random(seed);
  const Number least = is_integer(type) ? lowest(type) : -1000;
  const Number range = (is_integer(type) ? highest(type) : 1000) - least;
  return tabulate(type, count, [&](size_t i) {
    const Number reached = std::fabs(random.signed_unit()) * Number(i + 1) / Number(count);
    return least + range * (Rising ? reached : 1 - reached);
  });
}

template <bool Set>
Items rare_bits(strake_type type, size_t count, uint64_t seed) {
  Random random(seed);
  const size_t width = 8 * strake_type_size(type);
  return tabulate(type, count, [&](size_t) {
    const uint64_t bit = random.below(count) < width ? uint64_t{1} << random.below(width) : 0;
    return Set ? bit : ~bit;
  });
}

template <typename T>
std::array<T, 2> compose(std::array<T, 2> f, std::array<T, 2> g) {
  return {f[0] * g[0], f[1] * g[0] + g[1]};
}

// An even slope would forget all earlier items within 32 steps.
Items odd_slopes(strake_type type, size_t count, uint64_t seed) {
  Items items = random_bits(type, count, seed);
  for (size_t i = 0; i < count; i++) *items.at(i) |= 1;
  return items;
}

Items slopes_near_one(strake_type type, size_t count, uint64_t seed) {
  Random random(seed);
  const Items fields = tabulate(STRAKE_F32, 2 * count, [&](size_t i) {
    return i % 2 == 0 ? 1 + random.signed_unit() / 1000 : random.signed_unit();
  });
  return {type, count, fields.at(0)};
}

std::string affine_source(const std::string &field) {
  return "typedef struct { " + field + R"( a, b; } affine;
      affine compose(affine f, affine g) { return (affine){f.a * g.a, f.b * g.a + g.b}; })";
}

template <typename Word, size_t Count>
std::array<Word, Count> scrambled(std::array<Word, Count> a, std::array<Word, Count> b) {
  for (size_t i = 0; i < Count; i++) a[i] = static_cast<Word>(a[i] * 3U + b[Count - 1 - i] * 5U);
  return a;
}

template <typename Word, size_t Count>
Operator scramble_of() {
  const std::string source = "typedef uint" + std::to_string(8 * sizeof(Word)) +
                             "_t word; enum { COUNT = " + std::to_string(Count) + R"( };
      typedef struct { word w[COUNT]; } blob;
      blob scramble(blob a, blob b) {
        for (int i = 0; i < COUNT; i++) a.w[i] = (word)(a.w[i] * 3u + b.w[COUNT - 1 - i] * 5u);
        return a;
      })";
  return {define_type("blob", Count * sizeof(Word), alignof(Word)), "scramble",  source,
          erased<std::array<Word, Count>, scrambled<Word, Count>>,  random_bits, std::nullopt};
}

template <typename Real, size_t Count>
std::array<Real, Count> blended(std::array<Real, Count> a, std::array<Real, Count> b) {
  for (size_t i = 0; i < Count; i++) a[i] = a[i] * Real{0.75} + b[Count - 1 - i];
  return a;
}

template <strake_type Field>
Items real_fields(strake_type type, size_t count, uint64_t seed) {
  const size_t fields = count * strake_type_size(type) / strake_type_size(Field);
  return {type, count, terms(Field, fields, seed).at(0)};
}

template <typename Real, size_t Count>
Operator blend_of() {
  constexpr bool kIsFloat = std::is_same_v<Real, float>;
  const std::string source = std::string("typedef ") + (kIsFloat ? "float" : "double") +
                             " real; enum { COUNT = " + std::to_string(Count) + R"( };
      typedef struct { real field[COUNT]; } reals;
      reals blend(reals a, reals b) {
        for (int i = 0; i < COUNT; i++) a.field[i] = a.field[i] * 0.75f + b.field[COUNT - 1 - i];
        return a;
      })";
  return {define_type("reals", Count * sizeof(Real), alignof(Real)),
          "blend",
          source,
          erased<std::array<Real, Count>, blended<Real, Count>>,
          real_fields<(kIsFloat ? STRAKE_F32 : STRAKE_F64)>,
          std::nullopt};
}

}  // namespace

Operator builtin(strake_type type, const std::string &name) {
  const auto with = [&](decltype(Operator::make_input) make_input, Number identity) {
    return Operator{type, name, "", builtin_combine(type, name), make_input, identity};
  };
  if (name == "*") return with(factors, 1);
  if (name == "min") return with(drifting<false>, highest(type));
  if (name == "max") return with(drifting<true>, lowest(type));
  if (name == "&") return with(rare_bits<false>, -1);
  if (name == "|") return with(rare_bits<true>, 0);
  return with(terms, 0);
}

Operator sum(strake_type type) { return builtin(type, "+"); }

Operator affine_u32() {
  const Combine combine = erased<std::array<uint32_t, 2>, compose<uint32_t>>;
  return {
      define_type("affine", 8, 4), "compose", affine_source("uint32_t"), combine, odd_slopes, {}};
}

Operator affine_f32() {
  const Combine combine = erased<std::array<float, 2>, compose<float>>;
  return {
      define_type("affine", 8, 4), "compose", affine_source("float"), combine, slopes_near_one, {}};
}

Operator scramble(size_t size) {
  switch (size) {
    case 3: return scramble_of<uint8_t, 3>();
    case 12: return scramble_of<uint32_t, 3>();
    case 16: return scramble_of<uint64_t, 2>();
    case 20: return scramble_of<uint32_t, 5>();
    case 24: return scramble_of<uint64_t, 3>();
    case 32: return scramble_of<uint64_t, 4>();
    case 64: return scramble_of<uint32_t, 16>();
    case 96: return scramble_of<uint64_t, 12>();
    case 100: return scramble_of<uint32_t, 25>();
    case 128: return scramble_of<uint32_t, 32>();
    case 255: return scramble_of<uint8_t, 255>();
    case 256: return scramble_of<uint32_t, 64>();
    case 500: return scramble_of<uint8_t, 500>();
    case 512: return scramble_of<uint64_t, 64>();
    default: throw std::logic_error("no struct of that size");
  }
}

std::vector<Operator> blends() {
  return {blend_of<float, 1>(),  blend_of<float, 2>(),  blend_of<float, 3>(),
          blend_of<float, 4>(),  blend_of<double, 1>(), blend_of<double, 2>(),
          blend_of<double, 3>(), blend_of<double, 4>()};
}

}  // namespace strake_test
