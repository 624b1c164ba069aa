/* A histogram's vector loops. Each gives `count` items their bins, or `bins` to an item in none. */
#ifndef STRAKE_CPU_VECTOR_BIN_LOOPS_H
#define STRAKE_CPU_VECTOR_BIN_LOOPS_H

#include <stddef.h>
#include <stdint.h>

/* Bins are computed as int32_t, with room for an estimate to overshoot. */
enum { STRAKE_CPU_MAX_BINS = 1 << 30 };

typedef struct strake_cpu_range {
  double low, high;
  /* Multiplying x - low by these two brackets the formula's quotient. 0 where they might not. */
  double under, over;
  double beyond; /* an x - low whose quotient is clear of any item's: about bins + 1.5 */
  int32_t bins;
} strake_cpu_range;

typedef struct strake_cpu_bin_loops {
  void (*of_floats)(const strake_cpu_range *range, const void *items, size_t count, uint32_t *to);
  void (*of_doubles)(const strake_cpu_range *range, const void *items, size_t count, uint32_t *to);
  /* For integers that are their own bins. */
  void (*of_words)(uint32_t bins, const uint32_t *items, size_t count, uint32_t *to);
  void (*of_longs)(uint32_t bins, const uint64_t *items, size_t count, uint32_t *to);
} strake_cpu_bin_loops;

#endif
