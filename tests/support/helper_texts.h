// Sources that use <strake/source.h>, for tests that run them and tests that only compile them.
#ifndef STRAKE_TESTS_SUPPORT_HELPER_TEXTS_H
#define STRAKE_TESTS_SUPPORT_HELPER_TEXTS_H

#include <string>

namespace strake_test {

// f(i, cells) applies one atomic to each of eight cells.
inline std::string atomics_source(const std::string &type) {
  return "typedef " + type + R"( T;
      void f(uint64_t i, T *cells) {
        strake_atomic_add(cells, i);
        strake_atomic_min(cells + 1, (T)(i - 5));
        strake_atomic_max(cells + 2, (T)(i - 5));
        strake_atomic_and(cells + 3, ~((T)1 << i % 7));
        strake_atomic_or(cells + 4, (T)1 << i % 7);
        strake_atomic_xor(cells + 5, i);
        if (strake_atomic_exchange(cells + 6, 1) == 0) strake_atomic_add(cells, 1000);
        for (T seen = strake_atomic_load(cells + 7), old;
             (old = strake_atomic_cas(cells + 7, seen, seen + 3)) != seen;)
          seen = old;
      })";
}

inline std::string real_atomics_source(const std::string &type) {
  return "void f(uint64_t i, volatile " + type + " *sum) { strake_atomic_add(sum, 0.5); }";
}

inline std::string bounds_source(const std::string &type) {
  return "typedef " + type + R"( T;
      int f(T x) {
        const T sorted[] = {1, 3, 3, 3, 8};
        return 10 * strake_lower_bound(sorted, 5, x) + strake_upper_bound(sorted, 5, x) +
               strake_upper_bound(sorted, 0, x);
      })";
}

constexpr const char *kBitsSource = R"(
    #include <strake/source.h>
    __host__ __device__ int64_t f(int64_t x) {
      const int32_t y = (int32_t)x;
      const int counts[] = {strake_popcount(x), strake_leading_zeros(x), strake_trailing_zeros(x),
                            strake_popcount(y), strake_leading_zeros(y), strake_trailing_zeros(y)};
      int64_t digits = 0;
      for (int k = 0; k < 6; k++) digits = 100 * digits + counts[k];
      return digits;
    })";

constexpr const char *kRandomSource = R"(
    void f(uint64_t i, uint64_t *word, double *real, uint64_t *place) {
      *word = strake_random(i % 3 << 40, i << i % 60);
      *real = strake_uniform(7, i);
      *place = strake_shuffled(i % 2, i, (1000 + i) << i % 50);
    })";

constexpr const char *kPrintingSource = R"(
    #include <stdio.h>
    int f(int x) { assert(x > 0); printf("item %d\n", x); return x; })";

// The names that the helpers use inside.
constexpr const char *kOwnNamesSource = R"(
    enum { i, u, l, ul, ll, c, s, b, f32, x, n, T, to, item, sorted, types };
    int strake_popcount(int value) { return 50; }
    int f(int value) { return strake_popcount(value) + ul + strake_lower_bound(&value, 1, 99); })";

}  // namespace strake_test

#endif
