/* Fills, copies and transforms. */
#ifndef STRAKE_THRUST_TRANSFORMS_HPP
#define STRAKE_THRUST_TRANSFORMS_HPP

#include <strake/thrust/functors.hpp>

namespace strake::adapter::taken {

template <class Out>
constexpr bool is_filled = are_numbers<output_t<Out>> || std::is_same_v<output_t<Out>, bool>;

template <class Out, class Size, class T>
when<is_filled<Out> && std::is_integral_v<Size> && std::is_arithmetic_v<T>, Out> fill_n(
    const call &c, Out first, Size count, T value) {
  const std::size_t n = count > 0 ? static_cast<std::size_t>(count) : 0;
  const auto item = static_cast<output_t<Out>>(value);
  c.finish(strake_fill_n(c.policy, c.view(first, n).data, n, &item, sizeof item));
  return first + n;
}

template <class Out, class T>
when<is_filled<Out> && std::is_arithmetic_v<T>> fill(const call &c, Out first, Out last, T value) {
  taken::fill_n(c, first, last - first, value);
}

template <class In, class Out>
constexpr bool is_copied = (are_numbers<input_t<In>> && are_numbers<output_t<Out>>) ||
                           (std::is_same_v<input_t<In>, bool> && is_filled<Out>);

template <class In, class Size, class Out>
when<is_copied<In, Out> && std::is_integral_v<Size>, Out> copy_n(const call &c, In first,
                                                                 Size count, Out out) {
  const std::size_t n = count > 0 ? static_cast<std::size_t>(count) : 0;
  const strake_view from = c.view(first, n), to = c.view(out, n);
  /* Thrust lets the output start before the input and run into it. */
  const auto start = reinterpret_cast<std::uintptr_t>(from.data),
             end = reinterpret_cast<std::uintptr_t>(to.data) + n * sizeof(output_t<Out>);
  if (start > reinterpret_cast<std::uintptr_t>(to.data) && start < end) {
    const temporary<input_t<In>> saved(c.policy, n);
    check(c.copy(from, saved.view(), n));
    c.finish(c.copy(saved.view(), to, n));
  } else {
    c.finish(c.copy(from, to, n));
  }
  return out + n;
}

template <class In, class Out>
when<is_copied<In, Out>, Out> copy(const call &c, In first, In last, Out out) {
  return taken::copy_n(c, first, last - first, out);
}

template <class Functor, class Out, class... In>
Out run_transform(const call &c, std::size_t n, Out out, In... in) {
  strake_transform_args args = {};
  args.n = n;
  args.source = source_of<Functor, input_t<In>...>();
  args.fn = "f";
  strake_view *view = args.in;
  ((*view++ = c.view(in, n)), ...);
  args.out[0] = c.view(out, n);
  c.finish(strake_transform(c.policy, &args));
  return out + n;
}

template <class In, class Out, class Functor>
when<maps<Functor, output_t<Out>, input_t<In>>(), Out> transform(const call &c, In first, In last,
                                                                 Out out, Functor) {
  return run_transform<Functor>(c, length(first, last), out, first);
}

template <class A, class B, class Out, class Functor>
when<maps<Functor, output_t<Out>, input_t<A>, input_t<B>>(), Out> transform(const call &c, A first,
                                                                            A last, B second,
                                                                            Out out, Functor) {
  return run_transform<Functor>(c, length(first, last), out, first, second);
}

}  // namespace strake::adapter::taken

#endif
