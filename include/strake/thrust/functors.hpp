/* The standard functors, and which uses of them mean the same to Strake as to Thrust. */
#ifndef STRAKE_THRUST_FUNCTORS_HPP
#define STRAKE_THRUST_FUNCTORS_HPP

#include <thrust/functional.h>

#include <cuda/functional>
#include <cuda/std/functional>
#include <functional>
#include <strake/thrust/call.hpp>

namespace strake::adapter {

enum class role { none, map, wraps, picks, ascends, descends, equals };

/* `operand` is void where the functor takes its arguments as they come. `expression` is in C, over
 * a and b. `op` is a scan's built-in operator. */
template <class Functor>
struct functor {
  static constexpr role kind = role::none;
};

#define STRAKE_THRUST_FUNCTOR(name, its_kind, its_expression, its_op)       \
  template <class T>                                                        \
  struct functor<name<T>> {                                                 \
    using operand = T;                                                      \
    static constexpr role kind = role::its_kind;                            \
    static constexpr const char *expression = its_expression, *op = its_op; \
  };
#define STRAKE_THRUST_STANDARD(name, ...)       \
  STRAKE_THRUST_FUNCTOR(std::name, __VA_ARGS__) \
  STRAKE_THRUST_FUNCTOR(cuda::std::name, __VA_ARGS__)

STRAKE_THRUST_STANDARD(plus, wraps, "a + b", "+")
STRAKE_THRUST_STANDARD(multiplies, wraps, "a * b", "*")
STRAKE_THRUST_STANDARD(bit_and, wraps, "a & b", "&")
STRAKE_THRUST_STANDARD(bit_or, wraps, "a | b", "|")
STRAKE_THRUST_STANDARD(bit_xor, wraps, "a ^ b", "^")
STRAKE_THRUST_FUNCTOR(cuda::minimum, picks, "b < a ? b : a", "min")
STRAKE_THRUST_FUNCTOR(cuda::maximum, picks, "a < b ? b : a", "max")
STRAKE_THRUST_STANDARD(less, ascends, "a < b", nullptr)
STRAKE_THRUST_STANDARD(greater, descends, "a > b", nullptr)
STRAKE_THRUST_STANDARD(equal_to, equals, "a == b", nullptr)
STRAKE_THRUST_STANDARD(not_equal_to, map, "a != b", nullptr)
STRAKE_THRUST_STANDARD(less_equal, map, "a <= b", nullptr)
STRAKE_THRUST_STANDARD(greater_equal, map, "a >= b", nullptr)
STRAKE_THRUST_STANDARD(minus, map, "a - b", nullptr)
STRAKE_THRUST_STANDARD(divides, map, "a / b", nullptr)
STRAKE_THRUST_STANDARD(modulus, map, "a % b", nullptr)
STRAKE_THRUST_STANDARD(logical_and, map, "a && b", nullptr)
STRAKE_THRUST_STANDARD(logical_or, map, "a || b", nullptr)
STRAKE_THRUST_STANDARD(logical_not, map, "!a", nullptr)
STRAKE_THRUST_STANDARD(bit_not, map, "~a", nullptr)
STRAKE_THRUST_STANDARD(negate, map, "-a", nullptr)
STRAKE_THRUST_FUNCTOR(thrust::square, map, "a * a", nullptr)

#undef STRAKE_THRUST_STANDARD
#undef STRAKE_THRUST_FUNCTOR

/* The type in which the functor sees a T. */
template <class Functor, class T>
using operand_t = std::conditional_t<std::is_void_v<typename functor<Functor>::operand>, T,
                                     typename functor<Functor>::operand>;

/* void for other functors, since nvcc refuses to tell the host what a device lambda returns. */
template <class Functor, class... Items>
auto result_of() {
  if constexpr (functor<Functor>::kind != role::none && are_numbers<Items...>)
    if constexpr (std::is_invocable_v<Functor, const Items &...>)
      return std::decay_t<std::invoke_result_t<Functor, const Items &...>>{};
}
template <class Functor, class... Items>
using result_t = decltype(result_of<Functor, Items...>());

/* The least or greatest of two reals is left out: releases of Thrust differ on NaN. */
template <class Functor, class Out, class... Items>
constexpr bool maps() {
  using Result = result_t<Functor, Items...>;
  if constexpr (std::is_void_v<Result>)
    return false;
  else
    return are_numbers<operand_t<Functor, Items>...> &&
           (are_numbers<Out> || (std::is_same_v<Out, bool> && std::is_same_v<Result, bool>)) &&
           (functor<Functor>::kind != role::picks || is_integer<Result>);
}

/* Whether each of Thrust's steps gives what converting the item to `Accumulator` and combining it
 * there would. Integers wrap alike in any type that is at least as wide. */
template <class Op, class Item, class Accumulator>
constexpr bool folds() {
  constexpr role kind = functor<Op>::kind;
  if constexpr ((kind != role::wraps && kind != role::picks) || !are_numbers<Item, Accumulator>) {
    return false;
  } else {
    using Work = operand_t<Op, std::common_type_t<Item, Accumulator>>;
    if constexpr (kind == role::picks)
      return is_integer<Item> && std::is_same_v<Item, Accumulator> && std::is_same_v<Item, Work>;
    else if constexpr (is_integer<Accumulator>)
      return is_integer<Item> && is_integer<Work> && sizeof(Work) >= sizeof(Accumulator);
    else
      return std::is_same_v<Work, Accumulator>;
  }
}

template <class Functor, class Key>
constexpr bool compares_as(role kind) {
  if constexpr (functor<Functor>::kind == role::none || !are_numbers<Key>)
    return false;
  else
    return functor<Functor>::kind == kind && std::is_same_v<operand_t<Functor, Key>, Key>;
}

template <class Compare, class Key>
constexpr bool orders =
    compares_as<Compare, Key>(role::ascends) || compares_as<Compare, Key>(role::descends);
template <class Compare>
constexpr bool descends = functor<Compare>::kind == role::descends;
template <class Equal, class Key>
constexpr bool equates = compares_as<Equal, Key>(role::equals);

template <class T>
std::string c_name() {
  if (is_real<T>) return sizeof(T) == 4 ? "float" : "double";
  if (std::is_same_v<T, bool>) return "bool";
  return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
}

/* The functor as a C function `f`. */
template <class Functor, class A, class... B>
const char *source_of() {
  static const std::string source =
      c_name<result_t<Functor, A, B...>>() + " f(" + c_name<operand_t<Functor, A>>() + " a" +
      (std::string() + ... + (", " + c_name<operand_t<Functor, B>>() + " b")) + ") { return " +
      functor<Functor>::expression + "; }";
  return source.c_str();
}

/* Strake's own rule would put equal NaNs in one run. */
template <class Key, class Args>
void set_equality([[maybe_unused]] Args &args) {
  if constexpr (is_real<Key>) {
    args.source = source_of<cuda::std::equal_to<>, Key, Key>();
    args.equal = "f";
  }
}

}  // namespace strake::adapter

#endif
