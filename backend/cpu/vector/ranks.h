/* The entries of a strake_cpu_sort_loops. Narrow keys get 32-bit ranks, to fill more lanes. */
#include "backend/cpu/vector/splitters.h"

#define RANK uint32_t
#define OF_WIDTH(name) name##_32
#include "backend/cpu/vector/ranks_of_width.h"

#define RANK uint64_t
#define OF_WIDTH(name) name##_64
#include "backend/cpu/vector/ranks_of_width.h"

static strake_rank_bounds find_bounds(const strake_sort_order *order, const char *keys,
                                      size_t count) {
  strake_rank_bounds bounds;
  STRAKE_BY_KEY(order, bounds_32, bounds_64, keys, count, &bounds)
  return bounds;
}

static void find_digits(const strake_sort_order *order, const char *keys, size_t count,
                        strake_rank_window window, unsigned bits, uint16_t *digits) {
  STRAKE_BY_KEY(order, digits_32, digits_64, keys, count, window, (1u << bits) - 1, digits)
}

static void find_buckets(const strake_sort_order *order, const char *keys, size_t count,
                         const strake_bucket_map *map, uint16_t *buckets) {
  _Alignas(STRAKE_LINE) uint32_t mapped[STRAKE_SORT_BATCH];
  STRAKE_BY_KEY(order, clamp_32, clamp_64, keys, count, map->window, mapped)
  if (map->has_splitters) {
    for (size_t i = count; i % SEARCHED_TOGETHER; i++) mapped[i] = 0;
    for (size_t i = 0; i < count; i += SEARCHED_TOGETHER) search_splitters(map, mapped + i);
  }
  for (size_t i = 0; i < count; i++) buckets[i] = (uint16_t)mapped[i];
}

static bool find_descents(const strake_sort_order *order, const char *keys, size_t count,
                          uint8_t *flags) {
  bool found;
  STRAKE_BY_KEY(order, descents_32, descents_64, keys, count, flags, &found)
  return found;
}

static void find_places(const strake_sort_order *order, const char *keys, size_t count,
                        uint8_t *places) {
  STRAKE_BY_KEY(order, places_32, places_64, keys, count, places)
}
