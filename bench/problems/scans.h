// Scan problems are built backwards: prefix(i), the first i items combined, is drawn at random,
// and item(i) is whatever leads from prefix(i) to prefix(i + 1).
#pragma once

#include "harness/library.h"
#include "problems/structs.h"

namespace bench {

template <class Input, class Output = Input>
struct ScanProblem {
  using In = Input;
  using Out = Output;
  static constexpr const char *source = nullptr, *op = nullptr, *map = nullptr;
  static constexpr bool is_sum = true, has_map = false, exclusive = false;
};

template <class T>
struct Sum : ScanProblem<T> {
  HOST_DEVICE static T prefix(size_t i) { return i ? random_value<T>(i) : T{0}; }
  HOST_DEVICE static T item(size_t i) { return static_cast<T>(prefix(i + 1) - prefix(i)); }
};

template <class T>
struct ExclusiveSum : Sum<T> {
  static constexpr bool exclusive = true;
};

// Offsets from counts. The prefixes outgrow 32 bits within a few items.
struct WideningSum : ScanProblem<int32_t, int64_t> {
  static constexpr bool exclusive = true;
  HOST_DEVICE static int64_t prefix(size_t i) {
    return static_cast<int64_t>(i << 30) + (Sum<uint32_t>::prefix(i) >> 2);
  }
  HOST_DEVICE static int32_t item(size_t i) {
    return static_cast<int32_t>(prefix(i + 1) - prefix(i));
  }
};

struct MappedSum : Sum<float> {
  static constexpr const char *source = "float rescale(float x) { return 2 * x + 1; }";
  static constexpr const char *map = "rescale";
  static constexpr bool has_map = true;
  struct Map {
    HOST_DEVICE float operator()(float x) const { return 2 * x + 1; }
  };
  HOST_DEVICE static float item(size_t i) { return (Sum<float>::item(i) - 1) / 2; }
};

// The function x -> a * x + b.
template <class Real>
struct alignas(2 * sizeof(Real)) Affine {
  static constexpr const char *type_name = sizeof(Real) == 4 ? "affine32" : "affine64";
  Real a, b;
  HOST_DEVICE bool operator==(const Affine &other) const { return a == other.a && b == other.b; }
};

// Slopes of 1 and -1 keep it exact, and it still does not commute.
template <class Real>
struct Composition : ScanProblem<Affine<Real>> {
  using T = Affine<Real>;
  static constexpr const char *source = STRAKE_SOURCE(
      typedef struct { float a, b; } __attribute__((aligned(8))) affine32;
      typedef struct { double a, b; } __attribute__((aligned(16))) affine64;
      affine32 compose32(affine32 f, affine32 g) {
        return (affine32){f.a * g.a, f.b * g.a + g.b};
      } affine64 compose64(affine64 f, affine64 g) {
        return (affine64){f.a * g.a, f.b * g.a + g.b};
      });
  static constexpr const char *op = sizeof(Real) == 4 ? "compose32" : "compose64";
  static constexpr bool is_sum = false;
  struct Op {
    HOST_DEVICE T operator()(T f, T g) const { return {f.a * g.a, f.b * g.a + g.b}; }
  };
  HOST_DEVICE static T prefix(size_t i) {
    return {static_cast<Real>(1 - 2 * (Sum<uint8_t>::prefix(i) & 1)), Sum<Real>::prefix(i)};
  }
  HOST_DEVICE static T item(size_t i) {
    const T before = prefix(i), after = prefix(i + 1);
    const Real a = before.a * after.a;
    return {a, after.b - before.b * a};
  }
};

struct Walk : ScanProblem<Point> {
  static constexpr const char *source = STRAKE_SOURCE(
      typedef struct { float x, y, z; } point; point advance(point p, point q) {
        return (point){p.x + q.x, p.y + q.y, p.z + q.z};
      });
  static constexpr const char *op = "advance";
  static constexpr bool is_sum = false;
  struct Op {
    HOST_DEVICE Point operator()(Point p, Point q) const {
      return {p.x + q.x, p.y + q.y, p.z + q.z};
    }
  };
  HOST_DEVICE static Point prefix(size_t i) {
    if (i == 0) return {0, 0, 0};
    return {random_value<float>(i, 0), random_value<float>(i, 1), random_value<float>(i, 2)};
  }
  HOST_DEVICE static Point item(size_t i) {
    const Point before = prefix(i), after = prefix(i + 1);
    return {after.x - before.x, after.y - before.y, after.z - before.z};
  }
};

// Sixteen sums at once.
struct SumOfTallies : ScanProblem<Tallies> {
  static constexpr const char *source = Tallies::source, *op = "add_tallies";
  HOST_DEVICE static Tallies prefix(size_t i) {
    Tallies all;
    for (size_t k = 0; k < Tallies::count; k++) all.of[k] = i ? random_value<uint32_t>(i, k) : 0;
    return all;
  }
  HOST_DEVICE static Tallies item(size_t i) {
    Tallies step = prefix(i + 1);
    const Tallies before = prefix(i);
    for (size_t k = 0; k < Tallies::count; k++) step.of[k] -= before.of[k];
    return step;
  }
};

template <class Problem>
struct ScanInput {
  HOST_DEVICE typename Problem::In operator()(size_t i) const { return Problem::item(i); }
};

template <class Problem>
struct ScanOutput {
  HOST_DEVICE typename Problem::Out operator()(size_t i) const {
    return Problem::prefix(Problem::exclusive ? i : i + 1);
  }
};

template <class Problem>
void scan_with_strake(strake_policy *policy, const typename Problem::In *in,
                      typename Problem::Out *out, size_t n) {
  strake_scan_args args = {};
  args.n = n;
  args.source = Problem::source;
  args.map = Problem::map;
  args.op = Problem::op;
  args.exclusive = Problem::exclusive;
  args.in[0] = array_view(in);
  args.out = array_view(out);
  check(strake_scan(policy, &args));
}

}  // namespace bench
