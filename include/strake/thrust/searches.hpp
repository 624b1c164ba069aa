/* The vectorised searches. */
#ifndef STRAKE_THRUST_SEARCHES_HPP
#define STRAKE_THRUST_SEARCHES_HPP

#include <strake/thrust/functors.hpp>

namespace strake::adapter::taken {

template <class Compare, class Sorted, class Needles>
constexpr bool is_searched =
    orders<Compare, input_t<Sorted>> &&std::is_same_v<input_t<Sorted>, input_t<Needles>>;

/* Thrust would wrap the places in a narrower integer, which Strake refuses. */
template <class Out>
constexpr bool holds_places() {
  if constexpr (is_integer<output_t<Out>>) return sizeof(output_t<Out>) >= 4;
  return false;
}

template <class Compare, class Sorted, class Needles>
strake_search_args search_args(const call &c, Sorted first, Sorted last, Needles needles,
                               Needles needles_end) {
  strake_search_args args = {};
  args.n = length(needles, needles_end);
  args.needles = c.view(needles, args.n);
  args.sorted_n = length(first, last);
  args.sorted = c.view(first, args.sorted_n);
  args.descending = descends<Compare>;
  return args;
}

/* A NaN comes neither before nor after any item, so to Thrust its range is the whole array. */
inline strake_status place_nans(const call &c, const strake_search_args &search, strake_view bounds,
                                std::uint64_t place) {
  strake_transform_args args = {};
  args.n = search.n;
  args.source =
      "bool is_nan(double x, uint64_t place) { return x != x; }"
      "uint64_t f(double x, uint64_t place) { return place; }";
  args.when = "is_nan";
  args.fn = "f";
  args.in[0] = search.needles;
  args.in[1] = value_view(place);
  args.out[0] = bounds;
  return strake_transform(c.policy, &args);
}

inline strake_status run_search(const call &c, const strake_search_args &args) {
  strake_status status = strake_search(c.policy, &args);
  if (args.needles.type != STRAKE_F32 && args.needles.type != STRAKE_F64) return status;
  if (status == STRAKE_OK && args.lower.kind) status = place_nans(c, args, args.lower, 0);
  if (status == STRAKE_OK && args.upper.kind)
    status = place_nans(c, args, args.upper, args.sorted_n);
  return status;
}

template <class Sorted, class Needles, class Out, class Compare = cuda::std::less<>>
when<is_searched<Compare, Sorted, Needles> && holds_places<Out>(), Out> lower_bound(
    const call &c, Sorted first, Sorted last, Needles needles, Needles needles_end, Out out,
    Compare = {}) {
  strake_search_args args = search_args<Compare>(c, first, last, needles, needles_end);
  args.lower = c.view(out, args.n);
  c.finish(run_search(c, args));
  return out + args.n;
}

template <class Sorted, class Needles, class Out, class Compare = cuda::std::less<>>
when<is_searched<Compare, Sorted, Needles> && holds_places<Out>(), Out> upper_bound(
    const call &c, Sorted first, Sorted last, Needles needles, Needles needles_end, Out out,
    Compare = {}) {
  strake_search_args args = search_args<Compare>(c, first, last, needles, needles_end);
  args.upper = c.view(out, args.n);
  c.finish(run_search(c, args));
  return out + args.n;
}

template <class Sorted, class Needles, class Out, class Compare = cuda::std::less<>>
when<is_searched<Compare, Sorted, Needles> &&
         (are_numbers<output_t<Out>> || std::is_same_v<output_t<Out>, bool>),
     Out>
binary_search(const call &c, Sorted first, Sorted last, Needles needles, Needles needles_end,
              Out out, Compare = {}) {
  strake_search_args search = search_args<Compare>(c, first, last, needles, needles_end);
  const temporary<std::uint64_t> lower(c.policy, search.n), upper(c.policy, search.n);
  strake_transform_args args = {};
  args.n = search.n;
  args.source = source_of<cuda::std::not_equal_to<>, std::uint64_t, std::uint64_t>();
  args.fn = "f";
  args.in[0] = search.lower = lower.view();
  args.in[1] = search.upper = upper.view();
  args.out[0] = c.view(out, args.n);
  check(run_search(c, search));
  c.finish(strake_transform(c.policy, &args));
  return out + args.n;
}

}  // namespace strake::adapter::taken

#endif
