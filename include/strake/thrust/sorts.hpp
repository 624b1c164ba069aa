/* Sorts, and the calls on sorted ranges. */
#ifndef STRAKE_THRUST_SORTS_HPP
#define STRAKE_THRUST_SORTS_HPP

#include <algorithm>
#include <strake/thrust/functors.hpp>

namespace strake::adapter::taken {

/* Items that only move: from any of `In` to `Out`, with no conversion. */
template <class Out, class... In>
constexpr bool are_moved = are_numbers<output_t<Out>> &&
                           (std::is_same_v<input_t<In>, output_t<Out>> && ...);

template <class Compare, class Keys, class Values>
void run_sort(const call &c, Keys first, Keys last, Values values) {
  strake_sort_args args = {};
  args.n = length(first, last);
  args.keys = c.view(first, args.n);
  args.values = c.optional_view(values, args.n);
  args.descending = descends<Compare>;
  c.finish(strake_sort(c.policy, &args));
}

#define STRAKE_THRUST_SORTS(name)                                                                  \
  template <class Keys, class Compare = cuda::std::less<>>                                         \
  when<orders<Compare, output_t<Keys>>> name(const call &c, Keys first, Keys last, Compare = {}) { \
    run_sort<Compare>(c, first, last, nullptr);                                                    \
  }                                                                                                \
  template <class Keys, class Values, class Compare = cuda::std::less<>>                           \
  when<orders<Compare, output_t<Keys>> && are_moved<Values>> name##_by_key(                        \
      const call &c, Keys first, Keys last, Values values, Compare = {}) {                         \
    run_sort<Compare>(c, first, last, values);                                                     \
  }
STRAKE_THRUST_SORTS(sort)
STRAKE_THRUST_SORTS(stable_sort)
#undef STRAKE_THRUST_SORTS

template <class Keys, class Values, class OutKeys, class OutValues>
std::size_t run_unique(const call &c, Keys first, Keys last, Values values, OutKeys out_keys,
                       OutValues out_values) {
  std::uint64_t kept = 0;
  strake_unique_args args = {};
  args.n = length(first, last);
  args.in[0] = c.view(first, args.n);
  args.in[1] = c.optional_view(values, args.n);
  args.key_inputs = 1;
  args.count = result_view(kept);
  set_equality<input_t<Keys>>(args);
  return c.keep_some(args.n, out_keys, out_values, [&](strake_view to_keys, strake_view to_values) {
    args.out[0] = to_keys;
    args.out[1] = to_values;
    check(strake_unique(c.policy, &args));
    return kept;
  });
}

template <class In, class Out, class Equal = cuda::std::equal_to<>>
when<equates<Equal, input_t<In>> && are_moved<Out, In>, Out> unique_copy(const call &c, In first,
                                                                         In last, Out out,
                                                                         Equal = {}) {
  return out + run_unique(c, first, last, nullptr, out, nullptr);
}

template <class Keys, class Equal = cuda::std::equal_to<>>
when<equates<Equal, output_t<Keys>>, Keys> unique(const call &c, Keys first, Keys last,
                                                  Equal = {}) {
  return taken::unique_copy(c, first, last, first);
}

template <class Keys, class Values, class OutKeys, class OutValues,
          class Equal = cuda::std::equal_to<>>
when<equates<Equal, input_t<Keys>> && are_moved<OutKeys, Keys> && are_moved<OutValues, Values>,
     cuda::std::pair<OutKeys, OutValues>>
unique_by_key_copy(const call &c, Keys first, Keys last, Values values, OutKeys out_keys,
                   OutValues out_values, Equal = {}) {
  const std::size_t kept = run_unique(c, first, last, values, out_keys, out_values);
  return {out_keys + kept, out_values + kept};
}

template <class Keys, class Values, class Equal = cuda::std::equal_to<>>
when<equates<Equal, output_t<Keys>> && are_moved<Values>, cuda::std::pair<Keys, Values>>
unique_by_key(const call &c, Keys first, Keys last, Values values, Equal = {}) {
  return taken::unique_by_key_copy(c, first, last, values, first, values);
}

/* A plain merge knows its count, and so need not wait. */
template <class Compare, class A, class B, class AValues, class BValues, class Keys, class Values>
std::size_t run_merge(const call &c, std::uint32_t keep, A a, A a_end, B b, B b_end,
                      AValues a_values, BValues b_values, Keys keys, Values values) {
  strake_merge_args args = {};
  args.a_n = length(a, a_end);
  args.b_n = length(b, b_end);
  args.a_keys = c.view(a, args.a_n);
  args.b_keys = c.view(b, args.b_n);
  args.a_values = c.optional_view(a_values, args.a_n);
  args.b_values = c.optional_view(b_values, args.b_n);
  args.keep = keep;
  args.descending = descends<Compare>;
  std::uint64_t kept = keep == STRAKE_INTERSECTION ? std::min(args.a_n, args.b_n)
                       : keep == STRAKE_DIFFERENCE ? args.a_n
                                                   : args.a_n + args.b_n;
  if (keep == STRAKE_MERGE_ALL) {
    args.keys = c.view(keys, kept);
    args.values = c.optional_view(values, kept);
    c.finish(strake_merge(c.policy, &args));
    return kept;
  }
  args.count = result_view(kept);
  return c.keep_some(kept, keys, values, [&](strake_view to_keys, strake_view to_values) {
    args.keys = to_keys;
    args.values = to_values;
    check(strake_merge(c.policy, &args));
    return kept;
  });
}

template <class Compare, class A, class B, class Keys>
constexpr bool is_merged = orders<Compare, input_t<A>> &&are_moved<Keys, A, B>;

#define STRAKE_THRUST_MERGE(name, keep)                                                      \
  template <class A, class B, class Keys, class Compare = cuda::std::less<>>                 \
  when<is_merged<Compare, A, B, Keys>, Keys> name(const call &c, A a, A a_end, B b, B b_end, \
                                                  Keys keys, Compare = {}) {                 \
    return keys +                                                                            \
           run_merge<Compare>(c, keep, a, a_end, b, b_end, nullptr, nullptr, keys, nullptr); \
  }
#define STRAKE_THRUST_MERGES(name, keep)                                                           \
  STRAKE_THRUST_MERGE(name, keep)                                                                  \
  template <class A, class B, class AValues, class BValues, class Keys, class Values,              \
            class Compare = cuda::std::less<>>                                                     \
  when<is_merged<Compare, A, B, Keys> && are_moved<Values, AValues, BValues>,                      \
       cuda::std::pair<Keys, Values>>                                                              \
      name##_by_key(const call &c, A a, A a_end, B b, B b_end, AValues a_values, BValues b_values, \
                    Keys keys, Values values, Compare = {}) {                                      \
    const std::size_t kept =                                                                       \
        run_merge<Compare>(c, keep, a, a_end, b, b_end, a_values, b_values, keys, values);         \
    return {keys + kept, values + kept};                                                           \
  }
STRAKE_THRUST_MERGES(merge, STRAKE_MERGE_ALL)
STRAKE_THRUST_MERGES(set_union, STRAKE_UNION)
STRAKE_THRUST_MERGES(set_difference, STRAKE_DIFFERENCE)
STRAKE_THRUST_MERGES(set_symmetric_difference, STRAKE_SYMMETRIC_DIFFERENCE)
STRAKE_THRUST_MERGE(set_intersection, STRAKE_INTERSECTION)
#undef STRAKE_THRUST_MERGES
#undef STRAKE_THRUST_MERGE

template <class A, class B, class AValues, class Keys, class Values,
          class Compare = cuda::std::less<>>
when<is_merged<Compare, A, B, Keys> && are_moved<Values, AValues>, cuda::std::pair<Keys, Values>>
set_intersection_by_key(const call &c, A a, A a_end, B b, B b_end, AValues a_values, Keys keys,
                        Values values, Compare = {}) {
  const std::size_t kept = run_merge<Compare>(c, STRAKE_INTERSECTION, a, a_end, b, b_end, a_values,
                                              nullptr, keys, values);
  return {keys + kept, values + kept};
}

}  // namespace strake::adapter::taken

#endif
