/* Small arithmetic on sizes. */
#ifndef STRAKE_POLICY_ARITHMETIC_H
#define STRAKE_POLICY_ARITHMETIC_H

#include <stddef.h>
#include <stdint.h>

#define STRAKE_COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static inline size_t strake_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t strake_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t strake_divide_up(size_t a, size_t b) { return a / b + (a % b != 0); }
static inline size_t strake_round_up(size_t a, size_t b) { return strake_divide_up(a, b) * b; }
static inline size_t strake_magnitude(int64_t a) { return a < 0 ? 0 - (size_t)a : (size_t)a; }

/* The largest power of two that is at most `a`, and 1 for 0. */
static inline size_t strake_floor_power_of_two(size_t a) {
  return (size_t)1 << (63 - __builtin_clzll(a | 1));
}

/* The largest power of two that divides `a`, and 0 for 0. */
static inline size_t strake_lowest_bit(size_t a) { return a & (0 - a); }

/* The widest access, of up to 16 bytes, that suits sizes and addresses with these bits. */
static inline size_t strake_widest_unit(size_t bits) { return strake_lowest_bit(bits | 16); }

static inline size_t strake_gcd(size_t a, size_t b) {
  while (b) {
    const size_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

#endif
