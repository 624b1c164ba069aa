// Calls that read n items and give one answer. Each problem has its items, as a function of an
// index and n, and the answer that they give.
#pragma once

#include <utility>

#include "harness/library.h"
#include "problems/scans.h"

namespace bench {

template <class In, class Out>
strake_reduce_args whole_reduction(const In *in, size_t n, Out *out) {
  strake_reduce_args args = {};
  args.n = n;
  args.in[0] = array_view(in);
  args.out = array_view(out);
  return args;
}

struct CountBytes {
  using In = uint8_t;
  using Out = uint64_t;
  static constexpr char name[] = "count_if/u8";

  // One of each pair of items counts.
  HOST_DEVICE static In item(size_t i, size_t) { return random_value<In>(i / 2) ^ (i % 2 * 128); }
  static Out answer(size_t n) { return n / 2; }
  HOST_DEVICE Out operator()(In x) const { return x > 127; }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    strake_reduce_args args = whole_reduction(in, n, out);
    args.source = "bool is_high(uint8_t x) { return x > 127; }";
    args.map = "is_high";
    check(strake_reduce(policy, &args));
  }
};

struct WideSum {
  using In = float;
  using Out = double;
  static constexpr char name[] = "reduce/f32-in-f64";

  // Each pair of items adds up to 1024.
  HOST_DEVICE static In item(size_t i, size_t) {
    return i % 2 ? 1024 - random_value<In>(i / 2) : random_value<In>(i / 2);
  }
  static Out answer(size_t n) { return 512 * Out(n); }
  HOST_DEVICE Out operator()(In x) const { return x; }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    const strake_reduce_args args = whole_reduction(in, n, out);
    check(strake_reduce(policy, &args));
  }
};

// The last prefix of a scan's problem.
template <class Scan>
struct TotalOf {
  using In = typename Scan::In;
  using Out = typename Scan::Out;

  HOST_DEVICE static In item(size_t i, size_t) { return Scan::item(i); }
  static Out answer(size_t n) { return Scan::prefix(n); }
  HOST_DEVICE Out operator()(In x) const { return x; }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    strake_reduce_args args = whole_reduction(in, n, out);
    args.source = Scan::source;
    args.op = Scan::op;
    check(strake_reduce(policy, &args));
  }
};

struct WideningTotal : TotalOf<WideningSum> {
  static constexpr char name[] = "reduce/i32-in-i64";
};

struct TotalOfTallies : TotalOf<SumOfTallies> {
  static constexpr char name[] = "reduce/struct64";
};

// The squares are 0 and 1 in turn, so that their sum is exact.
struct SumOfSquares {
  using In = float;
  using Out = double;
  static constexpr char name[] = "reduce/f32-squares";

  HOST_DEVICE static In item(size_t i, size_t) {
    return i % 2 ? random_bits(i, 0) % 2 ? 1 : -1 : 0;
  }
  static Out answer(size_t n) { return Out(n) / 2; }
  HOST_DEVICE Out operator()(In x) const { return x * x; }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    strake_reduce_args args = whole_reduction(in, n, out);
    args.source = "float square(float x) { return x * x; }";
    args.map = "square";
    check(strake_reduce(policy, &args));
  }
};

struct Argmin {
  using In = float;
  using Out = int64_t;
  static constexpr char name[] = "argmin/f32";

  HOST_DEVICE static In item(size_t i, size_t n) { return i == n / 3 ? -1 : random_value<In>(i); }
  static Out answer(size_t n) { return Out(n / 3); }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    strake_reduce_args args = whole_reduction(in, n, out);
    args.op = "min";
    args.at = std::exchange(args.out, {});
    check(strake_reduce(policy, &args));
  }
};

// The match is a hundredth of the way in, or else there is none.
template <bool is_early>
struct Find {
  using In = uint32_t;
  using Out = int64_t;
  static constexpr const char *name = is_early ? "find/u32-early" : "find/u32-none";

  HOST_DEVICE static Out answer(size_t n) { return Out(is_early ? n / 100 : n); }
  HOST_DEVICE static In item(size_t i, size_t n) {
    return Out(i) == answer(n) ? 42 : random_value<In>(i) | 1;
  }
  HOST_DEVICE bool operator()(In x) const { return x == 42; }

  static void run(strake_policy *policy, const In *in, size_t n, Out *out) {
    strake_find_args args = {};
    args.n = n;
    args.source = "bool is_42(uint32_t x) { return x == 42; }";
    args.when = "is_42";
    args.in[0] = array_view(in);
    args.at = array_view(out);
    check(strake_find(policy, &args));
  }
};

template <class Problem>
constexpr bool is_find =
    std::is_same_v<Problem, Find<true>> || std::is_same_v<Problem, Find<false>>;

// The bytes that a call has to read.
template <class Problem>
size_t bytes_needed(size_t n) {
  return (std::is_same_v<Problem, Find<true>> ? n / 100 + 1 : n) * sizeof(typename Problem::In);
}

}  // namespace bench
