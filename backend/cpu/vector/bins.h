/* The loops of bin_loops.h, written for the compiler to vectorise. */
#include "backend/cpu/vector/vector.h"

STRAKE_INLINE double real_item(const void *items, size_t i, bool is_float) {
  return is_float ? ((const float *)items)[i] : ((const double *)items)[i];
}

/* False if an item is too near an edge for two multiplications to settle its bin. */
STRAKE_INLINE bool estimate_bins(strake_cpu_range range, const void *restrict items, size_t count,
                                 uint32_t *restrict to, bool is_float) {
  int32_t doubts = 0;
  for (size_t i = 0; i < count; i++) {
    const double x = real_item(items, i, is_float);
    const bool is_inside = (range.low <= x) & (x < range.high);
    const double from_low = x - range.low, distance = is_inside ? from_low : range.beyond;
    const int32_t under = (int32_t)(distance * range.under),
                  over = (int32_t)(distance * range.over);
    doubts |= (under ^ over) | (under == range.bins);
    to[i] = (uint32_t)(under < range.bins ? under : range.bins);
  }
  return doubts == 0;
}

STRAKE_INLINE void bin_reals(strake_cpu_range range, const void *restrict items, size_t count,
                             uint32_t *restrict to, bool is_float) {
  if (range.over > 0 && estimate_bins(range, items, count, to, is_float)) return;
  const double width = range.high - range.low, last = range.bins - 1;
  for (size_t i = 0; i < count; i++) {
    const double x = real_item(items, i, is_float);
    const bool is_inside = (range.low <= x) & (x < range.high);
    const double place = (x - range.low) * range.bins / width;
    to[i] = (uint32_t)(int32_t)(is_inside ? (place < last ? place : last) : range.bins);
  }
}

static void bin_floats(const strake_cpu_range *range, const void *items, size_t count,
                       uint32_t *to) {
  bin_reals(*range, items, count, to, true);
}

static void bin_doubles(const strake_cpu_range *range, const void *items, size_t count,
                        uint32_t *to) {
  bin_reals(*range, items, count, to, false);
}

static void bin_words(uint32_t bins, const uint32_t *restrict items, size_t count,
                      uint32_t *restrict to) {
  for (size_t i = 0; i < count; i++) to[i] = items[i] < bins ? items[i] : bins;
}

static void bin_longs(uint32_t bins, const uint64_t *restrict items, size_t count,
                      uint32_t *restrict to) {
  for (size_t i = 0; i < count; i++) to[i] = items[i] < bins ? (uint32_t)items[i] : bins;
}
