/* Helpers that are in scope in `source` on every backend. Include this to call them on the host.
 * T is any built-in arithmetic type, and I a 32- or 64-bit integer.
 *
 *   size_t strake_lower_bound(const T *sorted, size_t n, T x)    how many items are < x
 *   size_t strake_upper_bound(const T *sorted, size_t n, T x)    how many are not > x
 *   I strake_atomic_add(I *, I), and _min, _max, _and, _or, _xor, _exchange; _add for reals too
 *   I strake_atomic_cas(I *, I expected, I desired), strake_atomic_load(const I *)
 *   int strake_popcount(I), strake_leading_zeros(I), strake_trailing_zeros(I)    0 has 32 or 64
 *   uint64_t strake_random(uint64_t seed, uint64_t i)
 *   double strake_uniform(uint64_t seed, uint64_t i)                  in [0, 1)
 *   uint64_t strake_shuffled(uint64_t seed, uint64_t i, uint64_t n)   a fair shuffle of [0, n)
 *
 * Atomics are relaxed, and return the old value. The last three never change their results.
 * Other names here are private. The macros expand among the source's names, so they use none. */
#ifndef STRAKE_SOURCE_H
#define STRAKE_SOURCE_H

#ifndef STRAKE_IN_SOURCE
#include <stddef.h>
#include <stdint.h>
#endif

#if defined(__CUDACC__) && !defined(STRAKE_IN_SOURCE)
#define STRAKE_HELPER static inline __host__ __device__
#else
#define STRAKE_HELPER static inline __attribute__((__unused__))
#endif

/* ---- Random numbers ---- */

/* The first two words of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). */
STRAKE_HELPER uint64_t strake_random(uint64_t seed, uint64_t i) {
  uint32_t key0 = (uint32_t)seed, key1 = (uint32_t)(seed >> 32);
  uint32_t x0 = (uint32_t)i, x1 = (uint32_t)(i >> 32), x2 = 0, x3 = 0;
  for (int turn = 0; turn < 10; turn++, key0 += 0x9E3779B9u, key1 += 0xBB67AE85u) {
    const uint64_t first = (uint64_t)0xD2511F53u * x0, second = (uint64_t)0xCD9E8D57u * x2;
    x0 = (uint32_t)(second >> 32) ^ x1 ^ key0;
    x1 = (uint32_t)second;
    x2 = (uint32_t)(first >> 32) ^ x3 ^ key1;
    x3 = (uint32_t)first;
  }
  return (uint64_t)x1 << 32 | x0;
}

STRAKE_HELPER double strake_uniform(uint64_t seed, uint64_t i) {
  return (double)(int64_t)(strake_random(seed, i) >> 11) / 9007199254740992.0;
}

/* ---- Bit counts ---- */

#ifdef __CUDA_ARCH__
STRAKE_HELPER int strake_count_ones(uint64_t x) { return __popcll(x); }
STRAKE_HELPER int strake_count_leading(uint64_t x) { return __clzll((long long)x); }
STRAKE_HELPER int strake_count_trailing(uint64_t x) { return __clzll((long long)__brevll(x)); }
#else
STRAKE_HELPER int strake_count_ones(uint64_t x) { return __builtin_popcountll(x); }
STRAKE_HELPER int strake_count_leading(uint64_t x) { return x ? __builtin_clzll(x) : 64; }
STRAKE_HELPER int strake_count_trailing(uint64_t x) { return x ? __builtin_ctzll(x) : 64; }
#endif

#define STRAKE_IS_WIDE(x) (sizeof(x) > 4)
#define STRAKE_OWN_BITS(x) ((unsigned long long)(x) & (STRAKE_IS_WIDE(x) ? ~0ull : 0xFFFFFFFFull))
#define strake_popcount(x) strake_count_ones(STRAKE_OWN_BITS(x))
#define strake_leading_zeros(x) \
  (strake_count_leading(STRAKE_OWN_BITS(x)) - (STRAKE_IS_WIDE(x) ? 0 : 32))
#define strake_trailing_zeros(x) \
  strake_count_trailing((unsigned long long)(x) | (STRAKE_IS_WIDE(x) ? 0 : 1ull << 32))

/* ---- Shuffling ---- */

/* SplitMix64's output function. */
STRAKE_HELPER uint64_t strake_mixed(uint64_t z) {
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
  z = (z ^ z >> 27) * 0x94D049BB133111EBu;
  return z ^ z >> 31;
}

/* A Feistel network, repeated until it lands below n. It adds, since with XOR it could give only
 * even permutations. An i that is not below n stays as it is. */
STRAKE_HELPER uint64_t strake_shuffled(uint64_t seed, uint64_t i, uint64_t n) {
  if (i >= n) return i;
  const int bits = 64 - strake_count_leading((n - 1) | 255), low_bits = bits / 2;
  const uint64_t low_mask = ~0ull >> (64 - low_bits), high_mask = ~0ull >> (64 - bits + low_bits);
  const uint64_t key = strake_random(seed, n), step = 0x9E3779B97F4A7C15u;
  do {
    uint64_t low = i & low_mask, high = i >> low_bits;
    for (uint64_t turn = 0; turn < 12; turn += 2) {
      high = (high + strake_mixed(key + step * (16 * low + turn))) & high_mask;
      low = (low + strake_mixed(key + step * (16 * high + turn + 1))) & low_mask;
    }
    i = high << low_bits | low;
  } while (i >= n);
  return i;
}

/* ---- Functions of several types: overloads in C++, and a _Generic in C ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */
/* clang-format off */
#define STRAKE_WIDE_INTEGERS(X, f)                                     \
  X(int, i, f) X(unsigned, u, f) X(long, l, f) X(unsigned long, ul, f) \
  X(long long, ll, f) X(unsigned long long, ull, f)
#define STRAKE_REALS(X, f) X(float, f32, f) X(double, f64, f)
#define STRAKE_ADDENDS(X, f) STRAKE_WIDE_INTEGERS(X, f) STRAKE_REALS(X, f)
#define STRAKE_NUMBERS(X, f)                                                     \
  STRAKE_ADDENDS(X, f) X(char, c, f) X(signed char, sc, f) X(unsigned char, uc, f) \
  X(short, s, f) X(unsigned short, us, f) X(STRAKE_BOOL, b, f) STRAKE_LONG_DOUBLE(X, f)
/* clang-format on */

#ifdef __CUDACC__
#define STRAKE_LONG_DOUBLE(X, f)
#else
#define STRAKE_LONG_DOUBLE(X, f) X(long double, ld, f)
#endif

#ifdef __cplusplus
#define STRAKE_BOOL bool
#define STRAKE_TYPED(f, suffix) strake_##f
extern "C++" {
#else
#define STRAKE_BOOL _Bool
#define STRAKE_TYPED(f, suffix) strake_##f##_##suffix
#endif

#define STRAKE_DEFINE_BOUND(T, suffix, f, goes_before)                           \
  STRAKE_HELPER size_t STRAKE_TYPED(f, suffix)(const T *sorted, size_t n, T x) { \
    size_t first = 0;                                                            \
    for (; n > 0; n /= 2) {                                                      \
      const T item = sorted[first + n / 2];                                      \
      first += (goes_before) ? n - n / 2 : 0;                                    \
    }                                                                            \
    return first;                                                                \
  }
#define STRAKE_DEFINE_BOUNDS(T, suffix, unused)         \
  STRAKE_DEFINE_BOUND(T, suffix, lower_bound, item < x) \
  STRAKE_DEFINE_BOUND(T, suffix, upper_bound, !(x < item))
STRAKE_NUMBERS(STRAKE_DEFINE_BOUNDS, )

#ifdef __CUDA_ARCH__
/* CUDA's atomics have no long, and only min and max take a long long. */
STRAKE_HELPER unsigned strake_as_word(int x) { return x; }
STRAKE_HELPER unsigned strake_as_word(unsigned x) { return x; }
template <class T>
STRAKE_HELPER unsigned long long strake_as_word(T x) {
  return x;
}
STRAKE_HELPER long long strake_as_ordered(long x) { return x; }
STRAKE_HELPER unsigned long long strake_as_ordered(unsigned long x) { return x; }
template <class T>
STRAKE_HELPER T strake_as_ordered(T x) {
  return x;
}

/* They fault on a thread's own memory, which needs none. */
#define STRAKE_IF_LOCAL(T, updated)  \
  if (__isLocal((const void *)to)) { \
    const T old = *to;               \
    *to = (T)(updated);              \
    return old;                      \
  }
#define STRAKE_ON_GPU(function, as) return function((decltype(as(x)) *)to, as(x));
#define STRAKE_FETCH(T, updated, on_host, on_gpu) \
  STRAKE_IF_LOCAL(T, updated) STRAKE_ON_GPU(on_gpu, strake_as_word)
#define STRAKE_UPDATE(T, updated, on_gpu) \
  STRAKE_IF_LOCAL(T, updated) STRAKE_ON_GPU(on_gpu, strake_as_ordered)
#define STRAKE_CAS(T)                           \
  STRAKE_IF_LOCAL(T, old == expected ? x : old) \
  return atomicCAS((decltype(strake_as_word(x)) *)to, strake_as_word(expected), strake_as_word(x));
#define STRAKE_LOAD(T) return *from;
#else
#define STRAKE_FETCH(T, updated, on_host, on_gpu) return on_host(to, x, __ATOMIC_RELAXED);
#define STRAKE_UPDATE(T, updated, on_gpu)                                                     \
  T old, next;                                                                                \
  __atomic_load(to, &old, __ATOMIC_RELAXED);                                                  \
  do next = (updated);                                                                        \
  while (!__atomic_compare_exchange(to, &old, &next, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
  return old;
#define STRAKE_CAS(T)                                                                   \
  __atomic_compare_exchange_n(to, &expected, x, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
  return expected;
#define STRAKE_LOAD(T) return __atomic_load_n(from, __ATOMIC_RELAXED);
#endif

#define STRAKE_DEFINE_ATOMIC(T, suffix, f, body) \
  STRAKE_HELPER T STRAKE_TYPED(atomic_##f, suffix)(volatile T * to, T x) { body }
/* clang-format off */
#define STRAKE_DEFINE_ATOMICS(T, suffix, unused)                                                   \
  STRAKE_DEFINE_ATOMIC(T, suffix, add,                                                             \
                       STRAKE_FETCH(T, strake_as_word(old) + x, __atomic_fetch_add, atomicAdd))    \
  STRAKE_DEFINE_ATOMIC(T, suffix, and, STRAKE_FETCH(T, old & x, __atomic_fetch_and, atomicAnd))    \
  STRAKE_DEFINE_ATOMIC(T, suffix, or, STRAKE_FETCH(T, old | x, __atomic_fetch_or, atomicOr))       \
  STRAKE_DEFINE_ATOMIC(T, suffix, xor, STRAKE_FETCH(T, old ^ x, __atomic_fetch_xor, atomicXor))    \
  STRAKE_DEFINE_ATOMIC(T, suffix, exchange, STRAKE_FETCH(T, x, __atomic_exchange_n, atomicExch))   \
  STRAKE_DEFINE_ATOMIC(T, suffix, min, STRAKE_UPDATE(T, x < old ? x : old, atomicMin))             \
  STRAKE_DEFINE_ATOMIC(T, suffix, max, STRAKE_UPDATE(T, x > old ? x : old, atomicMax))             \
  STRAKE_HELPER T STRAKE_TYPED(atomic_cas, suffix)(volatile T *to, T expected, T x) {              \
    STRAKE_CAS(T)                                                                                  \
  }                                                                                                \
  STRAKE_HELPER T STRAKE_TYPED(atomic_load, suffix)(const volatile T *from) { STRAKE_LOAD(T) }
/* clang-format on */
#define STRAKE_DEFINE_REAL_ATOMIC(T, suffix, unused) \
  STRAKE_DEFINE_ATOMIC(T, suffix, add, STRAKE_UPDATE(T, old + x, atomicAdd))
STRAKE_WIDE_INTEGERS(STRAKE_DEFINE_ATOMICS, )
STRAKE_REALS(STRAKE_DEFINE_REAL_ATOMIC, )

#ifdef __cplusplus
}
#else
/* `suffix` is only pasted, so that no macro of the source's can replace it. */
#define STRAKE_CASE(T, suffix, f) , T : f##suffix
#define STRAKE_FOR_ITEM(types, f, pointer) (__extension__ _Generic(*(pointer)types(STRAKE_CASE, f)))
#define strake_lower_bound(sorted, n, x) \
  STRAKE_FOR_ITEM(STRAKE_NUMBERS, strake_lower_bound_, sorted)(sorted, n, x)
#define strake_upper_bound(sorted, n, x) \
  STRAKE_FOR_ITEM(STRAKE_NUMBERS, strake_upper_bound_, sorted)(sorted, n, x)
#define strake_atomic_add(to, x) STRAKE_FOR_ITEM(STRAKE_ADDENDS, strake_atomic_add_, to)(to, x)
#define strake_atomic_and(to, x) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_and_, to)(to, x)
#define strake_atomic_or(to, x) STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_or_, to)(to, x)
#define strake_atomic_xor(to, x) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_xor_, to)(to, x)
#define strake_atomic_min(to, x) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_min_, to)(to, x)
#define strake_atomic_max(to, x) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_max_, to)(to, x)
#define strake_atomic_exchange(to, x) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_exchange_, to)(to, x)
#define strake_atomic_cas(to, expected, desired) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_cas_, to)(to, expected, desired)
#define strake_atomic_load(from) \
  STRAKE_FOR_ITEM(STRAKE_WIDE_INTEGERS, strake_atomic_load_, from)(from)
#endif
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

#endif
