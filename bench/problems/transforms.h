// A transform problem is a function of `inputs` items. Input k holds RandomItems{k}.
#pragma once

#include "harness/library.h"
#include "problems/structs.h"

namespace bench {

struct Saxpy {
  using Item = float;
  static constexpr size_t inputs = 2;
  float a = 3;

  HOST_DEVICE float operator()(float x, float y) const { return a * x + y; }

  void with_strake(strake_policy *policy, size_t n, float *out, const float *x,
                   const float *y) const {
    strake_transform_args args = {};
    args.n = n;
    args.source = "float saxpy(float a, float x, float y) { return a * x + y; }";
    args.fn = "saxpy";
    args.in[0] = strake_value(STRAKE_F32, &a);
    args.in[1] = array_view(x);
    args.in[2] = array_view(y);
    args.out[0] = array_view(out);
    check(strake_transform(policy, &args));
  }
};

// Moves 12-byte structs.
struct Advance {
  using Item = Point;
  static constexpr size_t inputs = 2;

  HOST_DEVICE Point operator()(Point p, Point v) const { return {p.x + v.x, p.y + v.y, p.z + v.z}; }

  static void with_strake(strake_policy *policy, size_t n, Point *out, const Point *p,
                          const Point *v) {
    strake_transform_args args = {};
    args.n = n;
    args.source = R"(
        typedef struct { float x, y, z; } point;
        point advance(point p, point v) { return (point){p.x + v.x, p.y + v.y, p.z + v.z}; })";
    args.fn = "advance";
    args.in[0] = array_view(p);
    args.in[1] = array_view(v);
    args.out[0] = array_view(out);
    check(strake_transform(policy, &args));
  }
};

// Next to no arithmetic, on unsigned integers.
template <class T, size_t count>
struct Mix {
  using Item = T;
  static constexpr size_t inputs = count;

  HOST_DEVICE T operator()(T a) const { return static_cast<T>(3 * a + 1); }
  HOST_DEVICE T operator()(T a, T b) const { return static_cast<T>(a - b); }
  HOST_DEVICE T operator()(T a, T b, T c) const { return static_cast<T>((a - b) ^ c); }

  template <class... Pointers>
  void with_strake(strake_policy *policy, size_t n, T *out, Pointers... in) const {
    static const std::string source = "typedef uint" + std::to_string(8 * sizeof(T)) + R"(_t T;
        T mix1(T a) { return 3 * a + 1; }
        T mix2(T a, T b) { return a - b; }
        T mix3(T a, T b, T c) { return (a - b) ^ c; })";
    static const std::string name = "mix" + std::to_string(count);
    strake_transform_args args = {};
    args.n = n;
    args.source = source.c_str();
    args.fn = name.c_str();
    strake_view *view = args.in;
    for (const T *items : {in...}) *view++ = array_view(items);
    args.out[0] = array_view(out);
    check(strake_transform(policy, &args));
  }
};

template <class Problem>
struct TransformOutput {
  using T = typename Problem::Item;
  Problem function;

  HOST_DEVICE T operator()(size_t i) const {
    if constexpr (Problem::inputs == 1) {
      return function(random_value<T>(i, 0));
    } else if constexpr (Problem::inputs == 2) {
      return function(random_value<T>(i, 0), random_value<T>(i, 1));
    } else {
      return function(random_value<T>(i, 0), random_value<T>(i, 1), random_value<T>(i, 2));
    }
  }
};

}  // namespace bench
