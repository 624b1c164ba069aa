/* Scans and reductions, each in the accumulator that Thrust gives it. */
#ifndef STRAKE_THRUST_SCANS_HPP
#define STRAKE_THRUST_SCANS_HPP

#include <strake/thrust/functors.hpp>

namespace strake::adapter::taken {

template <class In, class Out, class Op, class Accumulator>
constexpr bool is_scanned = folds<Op, input_t<In>, Accumulator>() && are_numbers<output_t<Out>>;

template <class Op, class Accumulator, class In, class Out>
strake_scan_args scan_args(const call &c, std::size_t n, In first, Out out, const Accumulator *init,
                           bool exclusive) {
  strake_scan_args args = {};
  args.n = n;
  args.op = functor<Op>::op;
  args.in[0] = c.view(first, n);
  args.out = c.view(out, n);
  if (init) args.init = value_view(*init);
  args.accumulator = type_of<Accumulator>();
  args.exclusive = exclusive;
  return args;
}

template <class Op, class Accumulator, class In, class Out>
Out run_scan(const call &c, In first, In last, Out out, const Accumulator *init, bool exclusive) {
  const strake_scan_args args = scan_args<Op>(c, length(first, last), first, out, init, exclusive);
  c.finish(strake_scan(c.policy, &args));
  return out + args.n;
}

template <class In, class Out, class Op = cuda::std::plus<>>
when<is_scanned<In, Out, Op, input_t<In>>, Out> inclusive_scan(const call &c, In first, In last,
                                                               Out out, Op = {}) {
  return run_scan<Op, input_t<In>>(c, first, last, out, nullptr, false);
}

template <class In, class Out, class T, class Op, class Accumulator = result_t<Op, T, input_t<In>>>
when<is_scanned<In, Out, Op, Accumulator>, Out> inclusive_scan(const call &c, In first, In last,
                                                               Out out, T init, Op) {
  const auto start = static_cast<Accumulator>(init);
  return run_scan<Op>(c, first, last, out, &start, false);
}

template <class In, class Out, class T = input_t<In>, class Op = cuda::std::plus<>>
when<is_scanned<In, Out, Op, T>, Out> exclusive_scan(const call &c, In first, In last, Out out,
                                                     T init = {}, Op = {}) {
  return run_scan<Op>(c, first, last, out, &init, true);
}

/* Thrust lets the output be the keys. */
template <class Op, class Accumulator, class Keys, class In, class Out>
Out run_scan_by_key(const call &c, Keys keys, Keys keys_end, In first, Out out,
                    const Accumulator *init) {
  strake_scan_args args = scan_args<Op>(c, length(keys, keys_end), first, out, init, init);
  args.keys = c.view(keys, args.n);
  set_equality<input_t<Keys>>(args);
  if (args.n && args.keys.data == args.out.data) {
    const temporary<input_t<Keys>> saved(c.policy, args.n);
    check(c.copy(args.keys, saved.view(), args.n));
    args.keys = saved.view();
    c.finish(strake_scan(c.policy, &args));
  } else {
    c.finish(strake_scan(c.policy, &args));
  }
  return out + args.n;
}

template <class Keys, class In, class Out, class Equal = cuda::std::equal_to<>,
          class Op = cuda::std::plus<>>
when<equates<Equal, input_t<Keys>> && is_scanned<In, Out, Op, input_t<In>>, Out>
inclusive_scan_by_key(const call &c, Keys keys, Keys keys_end, In first, Out out, Equal = {},
                      Op = {}) {
  return run_scan_by_key<Op, input_t<In>>(c, keys, keys_end, first, out, nullptr);
}

template <class Keys, class In, class Out, class T = input_t<In>,
          class Equal = cuda::std::equal_to<>, class Op = cuda::std::plus<>>
when<equates<Equal, input_t<Keys>> && is_scanned<In, Out, Op, T>, Out> exclusive_scan_by_key(
    const call &c, Keys keys, Keys keys_end, In first, Out out, T init = {}, Equal = {}, Op = {}) {
  return run_scan_by_key<Op>(c, keys, keys_end, first, out, &init);
}

template <class In, class T = input_t<In>, class Op = cuda::std::plus<T>>
when<folds<Op, input_t<In>, T>(), T> reduce(const call &c, In first, In last, T init = {},
                                            Op = {}) {
  T total = init;
  strake_reduce_args args = {};
  args.n = length(first, last);
  args.op = functor<Op>::op;
  args.in[0] = c.view(first, args.n);
  args.init = value_view(init);
  args.out = result_view(total);
  check(strake_reduce(c.policy, &args));
  return total;
}

/* Thrust's systems differ on the accumulator where the output has another type. */
template <class Keys, class In, class OutKeys, class Out, class Equal = cuda::std::equal_to<>,
          class Op = cuda::std::plus<>>
when<equates<Equal, input_t<Keys>> && is_scanned<In, Out, Op, input_t<In>> &&
         std::is_same_v<input_t<Keys>, output_t<OutKeys>> &&
         std::is_same_v<input_t<In>, output_t<Out>>,
     cuda::std::pair<OutKeys, Out>>
reduce_by_key(const call &c, Keys keys, Keys keys_end, In first, OutKeys out_keys, Out out,
              Equal = {}, Op = {}) {
  std::uint64_t runs = 0;
  strake_reduce_by_key_args args = {};
  args.n = length(keys, keys_end);
  args.op = functor<Op>::op;
  args.keys[0] = c.view(keys, args.n);
  args.in[0] = c.view(first, args.n);
  args.count = result_view(runs);
  set_equality<input_t<Keys>>(args);
  c.keep_some(args.n, out_keys, out, [&](strake_view to_keys, strake_view totals) {
    args.out_keys[0] = to_keys;
    args.out = totals;
    check(strake_reduce_by_key(c.policy, &args));
    return runs;
  });
  return {out_keys + runs, out + runs};
}

/* To Thrust the zeros are equal, and a NaN wins only as the first item. */
template <class T, bool is_max>
const char *comparable_source() {
  static const std::string source = c_name<T>() + " f(" + c_name<T>() +
                                    " x, uint64_t i) { return x != x && i ? " +
                                    (is_max ? "-" : "") + "INFINITY : x + 0; }";
  return source.c_str();
}

template <bool is_max, class In>
In find_extreme(const call &c, In first, In last) {
  std::uint64_t at = 0;
  strake_reduce_args args = {};
  args.n = length(first, last);
  args.op = is_max ? "max" : "min";
  args.in[0] = c.view(first, args.n);
  args.accumulator = args.in[0].type;
  args.at = result_view(at);
  if constexpr (is_real<input_t<In>>) {
    args.source = comparable_source<input_t<In>, is_max>();
    args.map = "f";
    args.in[1] = strake_index();
  }
  check(strake_reduce(c.policy, &args));
  return first + at;
}

template <class In, class Compare = cuda::std::less<>>
when<orders<Compare, input_t<In>>, In> min_element(const call &c, In first, In last, Compare = {}) {
  return find_extreme<descends<Compare>>(c, first, last);
}

template <class In, class Compare = cuda::std::less<>>
when<orders<Compare, input_t<In>>, In> max_element(const call &c, In first, In last, Compare = {}) {
  return find_extreme<!descends<Compare>>(c, first, last);
}

}  // namespace strake::adapter::taken

#endif
